"""A wrapper can use scikit-learn's `cv`. As in scikit-learn, each split is measured alone and the mean is taken."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from statistics import fmean

import numpy as np

from fsparity.native.learners.folds import Folds, fold_of
from fsparity.native.learners.learner import Judge, Learner
from fsparity.native.metrics.metric import HeldOut, Metric
from fsparity.native.numerics.java_random import seeded
from fsparity.plumbing.arrays import Indices
from fsparity.scikit.splits import Split
from fsparity.tabular.table import Table


class OnSplits:
    def __init__(
        self, table: Table, splits: list[Split], learner: Callable[[Table, Folds], Learner], metric: Metric
    ) -> None:
        self._rounds = [(learner(rows, folds), _judge(rows, folds, metric)) for rows, folds in _as_folds(table, splits)]

    def mean_measures(self, subsets: Sequence[Indices]) -> list[float]:
        by_round = [learner.measures(subsets, judge) for learner, judge in self._rounds]
        return [fmean(chain(*own)) for own in zip(*by_round, strict=True)]


def _judge(table: Table, folds: Folds, metric: Metric) -> Judge:
    tests = (folds.rows[fold_of(folds, trial)] for trial in range(folds.n_folds))
    held_out = [HeldOut.of(table, own) for test in tests if len(own := test[table.is_labelled[test]])]
    return Judge(lambda outputs, _: [metric.measure(outputs, own) for own in held_out], metric.needs_probabilities)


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
