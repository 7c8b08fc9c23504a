"""The wrapper (Kohavi and John 1997) judges a subset by how well a learner does on it in cross-validation.

Weka repeats the cross-validation, up to five times, while the measure still varies, and takes the mean. Every subset
gets the same folds.
"""

from abc import abstractmethod
from collections.abc import Callable

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.learners.folds import MAX_REPEATS, Folds, make_folds, mean_if_settled
from fsparity.native.learners.learner import Learner
from fsparity.native.learners.trials import NO_FLIP
from fsparity.native.metrics.metric import HeldOut, Metric
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.subsets import SubsetEvaluator, flipped
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.scikit.held_warnings import held_warnings
from fsparity.tabular.table import Table


class _InWekasFolds:
    def __init__(self, table: Table, folds: Folds, learner: Learner, metric: Metric, threshold: float) -> None:
        self._learner, self._metric, self._threshold = learner, metric, threshold
        counted = folds.rows[table.is_labelled[folds.rows] | metric.counts_unlabelled].reshape(MAX_REPEATS, -1)
        self._held_out = [HeldOut.of(table, rows) for rows in counted]

    def mean_measure(self, members: Indices) -> float:
        measures = []
        repeats = self._learner.cross_validate(members, self._metric.needs_probabilities)
        for outputs, held_out in zip(repeats, self._held_out, strict=True):
            measures.append(self._metric.measure(outputs, held_out))
            mean, settled = mean_if_settled(np.array(measures), self._threshold)
            if settled:
                break
        return mean


class LearnersMerit(SubsetEvaluator):
    """A subset's merit follows from the measure of a learner's predictions. A subclass says on which rows."""

    def __init__(self, table: Table, metric: Metric, workers: Workers) -> None:
        self.n_features, self._metric, self._workers = table.n_features, metric, workers
        self._counting_mistakes: Learner | None = None
        # Searches often come back to a subset, or expand one twice.
        self._known: dict[bytes, float] = {}
        self._known_children: dict[tuple[bytes, bytes], Floats] = {}

    @abstractmethod
    def mean_measure(self, members: Indices) -> float: ...

    def merit(self, members: Indices) -> float:
        return float(self._merits(members, np.array([NO_FLIP]), len(members))[0])

    def merits_after_adding(self, members: Indices, columns: Indices) -> Floats:
        return self._merits(members, columns, len(members) + 1)

    def merits_after_removing(self, members: Indices) -> Floats:
        return self._merits(members, members, len(members) - 1)

    def _merits(self, parent: Indices, flips: Indices, n_members: int) -> Floats:
        parent, flips = np.array(parent, np.int64), np.array(flips, np.int64)
        key = parent.tobytes(), flips.tobytes()
        if key not in self._known_children:
            fast = self._counting_mistakes
            means = None if fast is None else fast.mean_errors(parent, flips, n_members)
            if means is None:
                subsets = [parent if flip == NO_FLIP else flipped(parent, flip) for flip in flips]
                with held_warnings():
                    means = np.array(self._workers.map(self._known_mean_measure, subsets))
            self._known_children[key] = self._metric.merit(means)
        return self._known_children[key]

    def _known_mean_measure(self, members: Indices) -> float:
        if (key := members.tobytes()) not in self._known:
            self._known[key] = self.mean_measure(members)
        return self._known[key]


class CrossValidatedMerit(LearnersMerit):
    def __init__(
        self,
        table: Table,
        params: Params,
        workers: Workers,
        learner: Callable[[Table, Folds, Params, Workers], Learner],
        metric: Callable[[Table, Params], Metric],
    ) -> None:
        super().__init__(table, metric(table, params), workers)
        if params["cv"] is None:
            folds = make_folds(table, params["folds"], params["seed"], workers)
            trained = learner(table, folds, params, workers)
            self._mean_measure = _InWekasFolds(table, folds, trained, self._metric, params["threshold"]).mean_measure
            self._counting_mistakes = trained if self._metric.is_error_rate else None
        else:
            from fsparity.native.evaluators.wrapper_splits import OnSplits
            from fsparity.scikit.splits import splits_of

            splits, made = splits_of(table, params["cv"]), lambda rows, own: learner(rows, own, params, workers)
            self._mean_measure = OnSplits(table, splits, made, self._metric).mean_measure

    def mean_measure(self, members: Indices) -> float:
        return self._mean_measure(members)
