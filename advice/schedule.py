"""Spends a time budget on ever larger samples, always on the trial that is expected to be the cheapest."""

import math
import time
from dataclasses import dataclass, field

import numpy as np

from fsparity.advice.trial import Allowance, Trial, run_trial
from fsparity.model.method import Method
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Indices
from fsparity.plumbing.errors import FsparityError, TimeLimitError
from fsparity.tabular.table import Table

_FIRST_SAMPLE = 100
_GROWTH = 3
_RETRY_MARGIN = 1.25
_NEARLY_LINEAR = 1.2  # sorting and cache misses; anything steeper is noise in the timing


@dataclass
class Contender:
    method: Method
    trials: list[Trial] = field(default_factory=list)
    expected_seconds: float = 0.0
    """What the next trial should cost; 0 before the first attempt, and infinite once there is nothing more to try."""
    compiling: float = 0.0
    failure: str = ""

    def next_size(self, n_samples: int) -> int:
        size = self.trials[-1].n_samples * _GROWTH if self.trials else _FIRST_SAMPLE
        return n_samples if 1.5 * size >= n_samples else size

    def exponent(self) -> float:
        """How a fit's time grows with the rows: measured on the last three samples, within the method's bounds."""
        steepest = 2.0 if self.method.cost.is_quadratic_in_rows else _NEARLY_LINEAR
        if len(self.trials) < 2:
            return steepest
        smaller, larger = self.trials[-3:][0], self.trials[-1]
        growth = max(larger.fit_seconds, 1e-9) / max(smaller.fit_seconds, 1e-9)
        return min(max(math.log(growth, larger.n_trained / smaller.n_trained), 1.0), steepest)


def spend(budget: float, table: Table, methods: list[Method], seed: int) -> list[Contender]:
    end = time.monotonic() + budget
    order = _stratified_order(table.labels, seed)
    contenders = [Contender(method) for method in methods]
    while (left := end - time.monotonic()) > 0:
        progress.advance("Comparing the methods", budget - left, budget)
        contender = min(contenders, key=lambda contender: contender.expected_seconds)
        if contender.expected_seconds > left:
            break
        # A first attempt gets half only, so that one slow method cannot starve those that have not started.
        share = left / 2 if contender.expected_seconds == 0 and len(contenders) > 1 else left
        _attempt(contender, table, order, seed, Allowance(share, end))
    return contenders


def _attempt(contender: Contender, table: Table, order: Indices, seed: int, allowance: Allowance) -> None:
    size = contender.next_size(table.n_samples)
    try:
        contender.trials.append(run_trial(table.take_rows(order[:size]), contender.method, seed, allowance))
    except TimeLimitError:
        contender.expected_seconds = _RETRY_MARGIN * allowance.seconds
    except FsparityError as error:
        contender.expected_seconds, contender.failure = math.inf, str(error)
    else:
        growth = (contender.next_size(table.n_samples) / size) ** contender.exponent()
        contender.expected_seconds = math.inf if size == table.n_samples else max(allowance.used * growth, 1e-3)
    contender.compiling += allowance.compiling


def _stratified_order(labels: Indices, seed: int) -> Indices:
    """The rows in a random order of which every beginning holds each class in its share."""
    rng = np.random.default_rng(seed)
    places = np.empty(len(labels))
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        places[rows] = (rng.permutation(len(rows)) + 0.5) / len(rows)
    return np.argsort(places, kind="stable")
