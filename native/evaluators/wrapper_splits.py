"""A wrapper can use scikit-learn's `cv`. As in scikit-learn, each split is measured alone and the mean is taken."""

from collections.abc import Callable, Iterator
from statistics import fmean

import numpy as np

from fsparity.native.learners.folds import Folds, fold_of
from fsparity.native.learners.learner import Learner
from fsparity.native.metrics.metric import HeldOut, Metric
from fsparity.native.numerics.java_random import seeded
from fsparity.plumbing.arrays import Indices
from fsparity.scikit.splits import Split
from fsparity.tabular.table import Table


class OnSplits:
    def __init__(
        self, table: Table, splits: list[Split], learner: Callable[[Table, Folds], Learner], metric: Metric
    ) -> None:
        self._metric, self._rounds = metric, []
        for rows, folds in _as_folds(table, splits):
            tests = (folds.rows[fold_of(folds, trial)] for trial in range(folds.n_folds))
            labelled = [test[rows.is_labelled[test]] for test in tests]
            self._rounds.append((learner(rows, folds), [HeldOut.of(rows, own) for own in labelled if len(own)]))

    def mean_measure(self, members: Indices) -> float:
        measures = []
        for learner, tests in self._rounds:
            outputs = next(learner.cross_validate(members, self._metric.needs_probabilities))
            measures += [self._metric.measure(outputs, held_out) for held_out in tests]
        return fmean(measures)


def _as_folds(table: Table, splits: list[Split]) -> Iterator[tuple[Table, Folds]]:
    """Turn the splits into folds. A split that leaves rows unused or repeats them gets a table of its own.

    That is needed because a learner trains on every row that it does not hold out.
    """
    tests: list[Indices] = []
    for train, test in splits:
        if not np.array_equal(np.sort(rows := np.append(train, test)), np.arange(table.n_samples)):
            yield table.take_rows(rows), _holding_out([np.arange(len(train), len(rows))], len(rows))
            continue
        if tests and np.isin(test, np.concatenate(tests)).any():
            yield table, _holding_out(tests, table.n_samples)
            tests = []
        tests.append(test)
    if tests:
        yield table, _holding_out(tests, table.n_samples)


def _holding_out(tests: list[Indices], n_samples: int) -> Folds:
    held_out = np.concatenate(tests)
    rows = np.append(held_out, np.delete(np.arange(n_samples), held_out))
    return Folds(rows, np.cumsum([0, *map(len, tests)]), seeded(1).repeat(len(tests)), len(tests), n_samples)
