"""The wrapper (Kohavi and John 1997) judges a subset by how well a learner does on it in cross-validation.

Weka repeats the cross-validation, up to five times, while the measure still varies, and takes the mean. Every subset
gets the same folds.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.learners.folds import MAX_REPEATS, Folds, make_folds, mean_if_settled
from fsparity.native.learners.learner import CountsMistakes, Judge, Learner
from fsparity.native.learners.trials import NO_FLIP
from fsparity.native.metrics.metric import HeldOut, Metric
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.subsets import SubsetEvaluator, flipped
from fsparity.plumbing.arrays import Floats, Indices, Mask
from fsparity.scikit.held_warnings import held_warnings
from fsparity.tabular.table import Table


class _InWekasFolds:
    def __init__(self, table: Table, learner: Learner, metric: Metric, threshold: float) -> None:
        rows, self._learner, self._threshold = learner.folds.rows, learner, threshold
        counted = rows[table.is_labelled[rows] | metric.counts_unlabelled].reshape(MAX_REPEATS, -1)
        held_out = [HeldOut.of(table, own) for own in counted]
        self._judge = Judge(
            lambda outputs, repeat: [metric.measure(outputs, held_out[repeat])],
            metric.needs_probabilities,
            has_enough=lambda measures: mean_if_settled(np.array(measures), threshold)[1],
            fewest_repeats=1 if threshold < 0 else 2,
        )

    def mean_measures(self, subsets: Sequence[Indices]) -> list[float]:
        return [
            mean_if_settled(np.array(own), self._threshold)[0] for own in self._learner.measures(subsets, self._judge)
        ]


class LearnersMerit(SubsetEvaluator):
    """A subset's merit follows from the measure of a learner's predictions. A subclass says on which rows."""

    def __init__(self, table: Table, metric: Metric) -> None:
        self.n_features, self._metric = table.n_features, metric
        self._counting_mistakes: CountsMistakes | None = None
        # Searches often come back to a subset, or expand one twice.
        self._known: dict[bytes, float] = {}
        self._known_children: dict[tuple[bytes, bytes], Floats] = {}

    @abstractmethod
    def mean_measures(self, subsets: Sequence[Indices]) -> list[float]: ...

    def merit(self, members: Indices) -> float:
        return float(self._merits(members, np.array([NO_FLIP]), len(members))[0])

    def merits_after_adding(self, members: Indices, columns: Indices) -> Floats:
        return self._merits(members, columns, len(members) + 1)

    def merits_after_removing(self, members: Indices) -> Floats:
        return self._merits(members, members, len(members) - 1)

    def merits_of(self, subsets: Mask) -> Floats:
        if self._counting_mistakes is not None:
            return super().merits_of(subsets)
        return np.asarray(self._metric.merit(self._known_means([np.flatnonzero(subset) for subset in subsets])))

    def _merits(self, parent: Indices, flips: Indices, n_members: int) -> Floats:
        parent, flips = np.array(parent, np.int64), np.array(flips, np.int64)
        key = parent.tobytes(), flips.tobytes()
        if key not in self._known_children:
            if self._counting_mistakes is not None:
                means = self._counting_mistakes.mean_errors(parent, flips, n_members)
            else:
                subsets = [parent if flip == NO_FLIP else flipped(parent, flip) for flip in flips]
                means = self._known_means(subsets)
            self._known_children[key] = self._metric.merit(means)
        return self._known_children[key]

    def _known_means(self, subsets: Sequence[Indices]) -> Floats:
        new = {key: members for members in subsets if (key := members.tobytes()) not in self._known}
        with held_warnings():
            self._known.update(zip(new, self.mean_measures(list(new.values())), strict=True))
        return np.array([self._known[members.tobytes()] for members in subsets])


class CrossValidatedMerit(LearnersMerit):
    def __init__(
        self,
        table: Table,
        params: Params,
        workers: Workers,
        learner: Callable[[Table, Folds, Params, Workers], Learner],
        metric: Callable[[Table, Params], Metric],
    ) -> None:
        super().__init__(table, metric(table, params))
        if params["cv"] is None:
            folds = make_folds(table, params["folds"], params["seed"], workers)
            trained = learner(table, folds, params, workers)
            self._mean_measures = _InWekasFolds(table, trained, self._metric, params["threshold"]).mean_measures
            if self._metric.is_error_rate and isinstance(trained, CountsMistakes):
                self._counting_mistakes = trained
        else:
            from fsparity.native.evaluators.wrapper_splits import OnSplits
            from fsparity.scikit.splits import splits_of

            splits, made = splits_of(table, params["cv"]), lambda rows, own: learner(rows, own, params, workers)
            self._mean_measures = OnSplits(table, splits, made, self._metric).mean_measures

    def mean_measures(self, subsets: Sequence[Indices]) -> list[float]:
        return self._mean_measures(subsets)
