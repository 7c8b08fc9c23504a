"""What a wrapper needs from a learner."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from fsparity.plumbing.arrays import Array, Floats, Indices

NO_CLASS = -4
"""The prediction for a row in which every class scores 0. Weka counts it as neither right nor wrong."""


class Outputs(NamedTuple):
    """What a learner made of each row while it was held out, in one repeat of the cross-validation."""

    predictions: Array
    """For each row of the table, a class or `NO_CLASS`, or a number."""
    probabilities: Floats
    """Rows by classes. It has no rows unless they were asked for."""


class Learner(ABC):
    """Made from `(table, folds, params, workers)`, once for a whole search. Several threads may use it at once."""

    @abstractmethod
    def cross_validate(self, members: Indices, with_probabilities: bool) -> Iterator[Outputs]:
        """The outputs on these columns, repeat after repeat. Each may be overwritten by the next."""

    def mean_errors(self, parent: Indices, flips: Indices, n_members: int) -> Floats | None:
        """A faster way, if there is one, to the mean error rate of `parent` with each of `flips` added or removed."""
        return None
