"""The open list holds the subsets that a search may yet expand."""

import numpy as np

from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.twins import with_twin
from fsparity.native.searches.subsets import flipped
from fsparity.plumbing.arrays import Floats, Indices


class OpenList:
    """An `OpenList` keeps the best few subsets by descending merit, with the earlier first in a tie.

    As in Weka, a subset can be in the list twice.
    """

    def __init__(self, limit: int, start: Indices, merit: float) -> None:
        self.entries, self._limit = [(merit, start)], limit

    def offer_children(self, parent: Indices, columns: Indices, merits: Floats) -> None:
        entries, leaders = self.entries, _leaders(merits, min(self._limit, len(merits))).tolist()
        is_orderly = len(entries) <= self._limit and all(merit == merit for merit, _ in entries)
        for child in leaders if is_orderly and leaders else range(len(merits)):
            merit = float(merits[child])
            if not (len(entries) == self._limit and merit <= entries[-1][0] and not merit > entries[0][0]):
                self._insert(merit, flipped(parent, columns[child]))

    def _insert(self, merit: float, subset: Indices) -> None:
        """Insert the subset. A NaN is never turned away, and a list past its limit is no longer trimmed."""
        entries, is_full = self.entries, len(self.entries) == self._limit
        place = next((place for place, (other, _) in enumerate(entries) if merit > other), len(entries))
        if is_full and place < len(entries):
            entries.pop()
        entries.insert(place, (merit, subset))


@with_twin
def _leaders(merits: Floats, count: int) -> Indices:
    """Return the places of the `count` largest merits, best first and the earlier first in a tie.

    The result is empty if any merit is NaN.
    """
    return np.argsort(-merits, kind="stable")[: 0 if np.isnan(merits).any() else count]


@_leaders.twin
@kernel
def _leaders_in_one_pass(merits: Floats, count: int) -> Indices:
    leaders = np.empty(count, np.int64)
    filled = 0
    for child in range(len(merits)):
        if merits[child] != merits[child]:
            return leaders[:0]
        if filled == count and not merits[child] > merits[leaders[count - 1]]:
            continue
        filled = min(filled + 1, count)
        place = filled - 1
        while place > 0 and merits[child] > merits[leaders[place - 1]]:
            leaders[place] = leaders[place - 1]
            place -= 1
        leaders[place] = child
    return leaders
