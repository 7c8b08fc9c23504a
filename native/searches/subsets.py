"""This module holds what the subset searches share: the evaluator that guides them, their start and their moves."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.twins import with_twin
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Floats, Indices, Mask

Improvements = Iterator[tuple[Indices, float]]
"""A search yields each subset that becomes its best, with the merit."""


class SubsetEvaluator(ABC):
    """A `SubsetEvaluator` gives subsets their merits. `members` are always in ascending order."""

    n_features: int

    @abstractmethod
    def merit(self, members: Indices) -> float: ...

    @abstractmethod
    def merits_after_adding(self, members: Indices, columns: Indices) -> Floats:
        """Return the merit of `members` with each of `columns` added in turn."""

    @abstractmethod
    def merits_after_removing(self, members: Indices) -> Floats:
        """Return the merit of `members` with each of them left out in turn."""

    def leading_additions(self, members: Indices, count: int) -> tuple[Indices, Floats]:
        """Return the columns that can be added, in ascending order, and their merits.

        A column may be left out unless it is among the first `count` by merit, is the last with the best merit, or is
        better than all before it.
        """
        columns = absent_from(members, self.n_features)
        return columns, self.merits_after_adding(members, columns) if len(columns) else np.empty(0)

    def merits_of(self, subsets: Mask) -> Floats:
        """Return the merits of unrelated subsets, given as a mask of subsets by columns."""
        return np.array([self.merit(np.flatnonzero(subset)) for subset in subsets])

    def best_first_at_once(self, stale_limit: int) -> list[tuple[Indices, float]] | None:
        """Return the improvements of a forward best-first search, if it can run faster than step by step."""
        return None

    def finished(self, members: Indices) -> Indices:
        """Return the subset that a search found, after any last change that the evaluator makes to it."""
        return members


def start_of(evaluator: SubsetEvaluator, params: Params) -> Indices:
    if params["start"] is not None:
        return np.array(params["start"], np.int64)
    return np.arange(evaluator.n_features if params["direction"] == "backward" else 0, dtype=np.int64)


def mask_of(members: Indices, n_features: int) -> Mask:
    mask = np.zeros(n_features, bool)
    mask[members] = True
    return mask


def report_searching() -> None:
    """Report that the search is still running. Its length cannot be known in advance."""
    progress.advance("Searching subsets", 0)


@with_twin
def flipped(members: Indices, column: int) -> Indices:
    """Return `members` with `column` added if it is absent, or removed if it is present."""
    place = int(members.searchsorted(column))
    if place < len(members) and members[place] == column:
        return np.concatenate((members[:place], members[place + 1 :]))
    return np.concatenate((members[:place], np.array([column], np.int64), members[place:]))


@flipped.twin
@kernel
def _flipped(members: Indices, column: int) -> Indices:
    changed, size, pending = np.empty(len(members) + 1, np.int64), 0, True
    for member in members:
        if pending and column < member:
            changed[size], size = column, size + 1
        changed[size], size, pending = member, size + int(member != column), pending and member < column
    changed[size] = column
    return changed[: size + int(pending)]


def absent_from(members: Indices, n_features: int) -> Indices:
    absent = np.ones(n_features, bool)
    absent[members] = False
    return absent.nonzero()[0]


def children(evaluator: SubsetEvaluator, members: Indices, adding: bool, count: int) -> tuple[Indices, Floats]:
    """Return the columns to add or remove and the merit that each gives, for a search that keeps the best `count`."""
    if adding:
        return evaluator.leading_additions(members, count)
    return members, evaluator.merits_after_removing(members) if len(members) else np.empty(0)
