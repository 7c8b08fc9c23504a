"""What the searches through subsets share: the evaluator that guides them, their start and their result."""

from abc import ABC, abstractmethod

import numpy as np

from fsparity.core import progress
from fsparity.core.arrays import Floats, Indices, Mask
from fsparity.core.model.parameters import Params
from fsparity.core.selection import Selection


class SubsetEvaluator(ABC):
    """Gives subsets their merits. `members` are always ascending."""

    n_features: int

    @abstractmethod
    def merit(self, members: Indices) -> float: ...

    @abstractmethod
    def merits_after_adding(self, members: Indices, columns: Indices) -> Floats:
        """The merit of `members` with each one of `columns` added in turn."""

    @abstractmethod
    def merits_after_removing(self, members: Indices) -> Floats:
        """The merit of `members` with each one of them left out in turn."""

    def merits_of(self, subsets: Mask) -> Floats:
        """For unrelated subsets, given as subsets by columns."""
        return np.array([self.merit(np.flatnonzero(subset)) for subset in subsets])

    def finished(self, members: Indices) -> Indices:
        """The evaluator's last word on the subset that a search found."""
        return members


def start_of(evaluator: SubsetEvaluator, params: Params) -> Indices:
    if params["start"] is not None:
        return np.array(params["start"], np.int64)
    return np.arange(evaluator.n_features if params["direction"] == "backward" else 0, dtype=np.int64)


def mask_of(members: Indices, n_features: int) -> Mask:
    mask = np.zeros(n_features, bool)
    mask[members] = True
    return mask


def selection_of(evaluator: SubsetEvaluator, found: Indices) -> Selection:
    subset = evaluator.finished(found)
    merit = evaluator.merit(subset)
    return Selection(
        subset=subset, merit=merit, search_merit=merit if len(subset) == len(found) else evaluator.merit(found)
    )


def report_searching() -> None:
    """Show that the search is alive. Its length cannot be known."""
    progress.advance("Searching subsets", 0)


def flipped(members: Indices, column: int) -> Indices:
    """`members` with `column` added if it is absent, or removed if it is present."""
    place = int(members.searchsorted(column))
    if place < len(members) and members[place] == column:
        return np.concatenate((members[:place], members[place + 1 :]))
    return np.concatenate((members[:place], np.array([column], np.int64), members[place:]))


def children(evaluator: SubsetEvaluator, members: Indices, adding: bool) -> tuple[Indices, Floats]:
    """The columns that can be added (or removed), and the merit that each would give."""
    if not adding:
        return members, evaluator.merits_after_removing(members) if len(members) else np.empty(0)
    absent = np.ones(evaluator.n_features, bool)
    absent[members] = False
    columns = np.flatnonzero(absent)
    return columns, evaluator.merits_after_adding(members, columns) if len(columns) else np.empty(0)
