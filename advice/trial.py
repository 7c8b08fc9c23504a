"""One cross-validation of one method on one sample."""

import math
import time
from dataclasses import dataclass
from functools import partial
from statistics import median

import numpy as np

from fsparity.evaluation.agreement import agreement
from fsparity.evaluation.splits import Entrant, try_out
from fsparity.measures.svm_error import count_mistakes, kept_by_ranker, stratified_folds
from fsparity.model.method import Method
from fsparity.native.paths import taking
from fsparity.native.runtime.jit import compiler_clock
from fsparity.plumbing.arrays import Indices
from fsparity.plumbing.errors import TimeLimitError
from fsparity.tabular.table import Table

# The SVM's time is quadratic in its rows, and the budget is for the selection.
_MOST_SVM_ROWS = 2000
# A tenth of a very wide table is nearly all noise, under which every ranker looks equally bad.
_MOST_RANKED = 100


@dataclass(frozen=True)
class Trial:
    n_samples: int
    n_trained: float
    """The rows of one fit."""
    n_tested: int
    error: float
    stability: float
    n_selected: float
    fit_seconds: float
    selected: tuple[str, ...] = ()

    @property
    def standard_error(self) -> float:
        """Binomial, with one more mistake and one more success so that an error of 0 is not taken as certain."""
        smoothed = (self.error * self.n_tested + 1) / (self.n_tested + 2)
        return math.sqrt(smoothed * (1 - smoothed) / self.n_tested)


class Allowance:
    """Seconds for one trial. Compilation extends them, but never beyond the end of the whole budget."""

    def __init__(self, seconds: float, budget_end: float) -> None:
        self._started = time.monotonic()
        self.seconds, self._budget_end = seconds, budget_end
        self._compiled_before = compiler_clock.seconds

    @property
    def compiling(self) -> float:
        return compiler_clock.seconds - self._compiled_before

    @property
    def used(self) -> float:
        return time.monotonic() - self._started - self.compiling

    def left(self) -> float:
        seconds = min(self.seconds - self.used, self._budget_end - time.monotonic())
        if seconds <= 0:
            raise TimeLimitError("The trial ran out of time. Raise the budget.")
        return seconds


def run_trial(sample: Table, method: Method, seed: int, allowance: Allowance) -> Trial:
    """Selects inside each training fold, and then from the whole sample. Its rows must be in random order."""
    kept = min(kept_by_ranker(sample.n_features), _MOST_RANKED)
    entrant = Entrant(method, method.resolve({"n_features_to_select": kept} if method.output({}) == "ranking" else {}))
    folds = stratified_folds(sample.labels, seed)
    outcomes, n_tested = [], 0
    with taking("compiled"):  # on one path, or times at two sizes would say nothing of growth
        for done, held_out in enumerate(folds):
            train, test = np.flatnonzero(~held_out), np.flatnonzero(held_out)[:_MOST_SVM_ROWS]
            # A fit that takes twice its part of the time dooms the trial, so it is stopped there.
            time_limit = allowance.left() * min(1, 2 / (len(folds) + 1 - done))
            judge = partial(_mistakes, sample, train[:_MOST_SVM_ROWS], test, allowance)
            outcomes.append(try_out(entrant, sample, train, judge, time_limit))
            n_tested += len(test)
        whole = entrant.select(sample, allowance.left())
    agreed = agreement([outcome.selection for outcome in outcomes], None, sample.n_features)
    return Trial(
        sample.n_samples,
        n_trained=sample.n_samples * (1 - 1 / len(folds)),
        n_tested=n_tested,
        error=sum(outcome.verdicts[0] for outcome in outcomes) / n_tested,
        stability=agreed.stability.value,
        n_selected=agreed.mean_size,
        fit_seconds=median(outcome.selection.seconds for outcome in outcomes),
        selected=tuple(whole.names),
    )


def _mistakes(sample: Table, train: Indices, test: Indices, allowance: Allowance, columns: Indices) -> int:
    allowance.left()
    reduced, rows = sample.take_columns(columns), np.concatenate([train, test])
    return count_mistakes(reduced.take_rows(rows), np.arange(reduced.n_features), np.arange(len(rows)) >= len(train))
