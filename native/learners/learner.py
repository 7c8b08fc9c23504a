"""This module defines what a wrapper needs from a learner."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from fsparity.native.learners.folds import Folds
from fsparity.native.runtime.workers import Workers, spans
from fsparity.native.searches.subsets import report_searching
from fsparity.plumbing.arrays import Array, Floats, Indices

NO_CLASS = -4
"""This is predicted for a row in which every class scores 0. Weka counts it as neither right nor wrong."""


class Outputs(NamedTuple):
    """`Outputs` holds what a learner predicted for each held-out row, in one repeat of the cross-validation."""

    predictions: Array
    """Each row of the table gets a class, `NO_CLASS` or a number."""
    probabilities: Floats
    """The shape is rows by classes. The array has no rows unless probabilities were asked for."""


class Judge(NamedTuple):
    """A judge measures a subset's outputs, repeat after repeat, until it has seen enough."""

    measure: Callable[[Outputs, int], list[float]]
    """Given the outputs and the number of their repeat, this returns one or more measures."""
    needs_probabilities: bool
    has_enough: Callable[[list[float]], bool] = lambda _: True
    fewest_repeats: int = 1


class Learner(ABC):
    """A learner is made once per search, from `(table, folds, params, workers)`."""

    def __init__(self, folds: Folds, workers: Workers) -> None:
        self.folds, self._workers = folds, workers

    @abstractmethod
    def measures(self, subsets: Sequence[Indices], judge: Judge) -> list[list[float]]:
        """Return all that the judge measures for each subset of columns."""


class OneByOne(Learner):
    """This kind of learner takes one subset at a time. Threads may use it concurrently."""

    @abstractmethod
    def cross_validate(self, members: Indices, with_probabilities: bool) -> Iterator[Outputs]:
        """Yield the outputs on these columns for each repeat. The next repeat may overwrite them."""

    def measures(self, subsets: Sequence[Indices], judge: Judge) -> list[list[float]]:
        return self._workers.map(partial(self._measures_of, judge), subsets)

    def _measures_of(self, judge: Judge, members: Indices) -> list[float]:
        measures: list[float] = []
        for repeat, outputs in enumerate(self.cross_validate(members, judge.needs_probabilities)):
            measures += judge.measure(outputs, repeat)
            if judge.has_enough(measures):
                break
        return measures


class CountsMistakes(OneByOne):
    """This kind of learner has a faster way to the error rate than through a judge."""

    @abstractmethod
    def mean_errors(self, parent: Indices, flips: Indices, n_members: int) -> Floats:
        """Return the mean error rate of `parent` with each of `flips` added or removed."""


class SideBySide(Learner):
    """This kind of learner takes many subsets and folds at once, so that each call of NumPy has enough to do."""

    @abstractmethod
    def n_at_once(self, n_members: int, n_repeats: int) -> int:
        """Return how many subsets of this size to take together."""

    @abstractmethod
    def predict(self, subsets: Indices, repeats: range, with_probabilities: bool) -> Outputs:
        """Return the outputs with two more axes in front, for the subsets and the repeats.

        `subsets` has a row of columns for each subset.
        """

    def measures(self, subsets: Sequence[Indices], judge: Judge) -> list[list[float]]:
        measures: list[list[float]] = [[] for _ in subsets]

        def run(repeats: range, chosen: list[int]) -> None:
            members = np.array([subsets[subset] for subset in chosen])
            predictions, probabilities = self.predict(members, repeats, judge.needs_probabilities)
            for (at, subset), (nth, repeat) in product(enumerate(chosen), enumerate(repeats)):
                if repeat == 0 or not judge.has_enough(measures[subset]):
                    measures[subset] += judge.measure(Outputs(predictions[at, nth], probabilities[at, nth]), repeat)
            report_searching()

        unsettled = list(range(len(subsets)))
        # Most subsets that need more than the fewest repeats need them all.
        for repeats in range(judge.fewest_repeats), range(judge.fewest_repeats, self.folds.n_repeats):
            groups = []
            for size in {len(subsets[subset]) for subset in unsettled}:
                alike = [subset for subset in unsettled if len(subsets[subset]) == size]
                groups += [alike[slice(*span)] for span in spans(len(alike), self.n_at_once(size, len(repeats)))]
            self._workers.map(partial(run, repeats), groups)
            unsettled = [subset for subset in unsettled if not judge.has_enough(measures[subset])]
        return measures
