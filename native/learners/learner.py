"""This module defines what a wrapper needs from a learner."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from fsparity.plumbing.arrays import Array, Floats, Indices

NO_CLASS = -4
"""This is predicted for a row in which every class scores 0. Weka counts it as neither right nor wrong."""


class Outputs(NamedTuple):
    """`Outputs` holds what a learner predicted for each held-out row, in one repeat of the cross-validation."""

    predictions: Array
    """Each row of the table gets a class, `NO_CLASS` or a number."""
    probabilities: Floats
    """The shape is rows by classes. The array has no rows unless probabilities were asked for."""


class Learner(ABC):
    """A learner is made once per search, from `(table, folds, params, workers)`. Threads may use it concurrently."""

    @abstractmethod
    def cross_validate(self, members: Indices, with_probabilities: bool) -> Iterator[Outputs]:
        """Yield the outputs on these columns for each repeat. The next repeat may overwrite them."""

    def mean_errors(self, parent: Indices, flips: Indices, n_members: int) -> Floats | None:
        """Return the mean error rate of `parent` with each of `flips` added or removed.

        A learner returns None if it has no faster way to these than `cross_validate`.
        """
        return None
