"""A subset is judged by training a learner once, as in Weka's ClassifierSubsetEval.

Weka shuffles the rows, with no regard to class, and holds out the last of them. Or it measures on the training rows.
"""

from collections.abc import Callable, Sequence

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.evaluators.wrapper import LearnersMerit
from fsparity.native.learners.folds import UNSHUFFLED, Folds
from fsparity.native.learners.learner import Judge, Learner
from fsparity.native.metrics.metric import HeldOut, Metric
from fsparity.native.numerics.java_random import seeded, shuffle
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Indices
from fsparity.tabular.table import Table


class HeldOutMerit(LearnersMerit):
    def __init__(
        self,
        table: Table,
        params: Params,
        workers: Workers,
        learner: Callable[[Table, Folds, Params, Workers], Learner],
        metric: Callable[[Table, Params], Metric],
    ) -> None:
        training, test = _split(table.n_samples, params)
        # A learner trains on every row that it does not hold out, so a row that serves both ends stands here twice.
        table = table.take_rows(np.append(test, training))
        super().__init__(table, metric(table, params))
        rows = np.arange(table.n_samples)
        folds = Folds(rows, np.array([0, len(test)]), np.array([UNSHUFFLED]), 1, table.n_samples)
        self._learner = learner(table, folds, params, workers)
        is_counted = (rows < len(test)) & (table.is_labelled | self._metric.counts_unlabelled)
        held_out, measure = HeldOut.of(table, rows[is_counted]), self._metric.measure
        self._judge = Judge(lambda outputs, _: [measure(outputs, held_out)], self._metric.needs_probabilities)

    def mean_measures(self, subsets: Sequence[Indices]) -> list[float]:
        return [measure for [measure] in self._learner.measures(subsets, self._judge)]


def _split(n_samples: int, params: Params) -> tuple[Indices, Indices]:
    """Return the training rows and the test rows."""
    rows = np.arange(n_samples, dtype=np.int64)
    if not params["hold_out"]:
        return rows, rows
    shuffle(seeded(params["seed"]), rows)
    n_training = n_samples * params["train_percent"] // 100
    return rows[:n_training], rows[n_training:]
