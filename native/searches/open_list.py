"""The subsets that a search may yet expand."""

import math

import numpy as np

from fsparity.core.arrays import Floats, Indices
from fsparity.native.runtime.jit import accelerated_by, kernel
from fsparity.native.searches.subsets import flipped


class OpenList:
    """The best few, in descending merit and the earlier first among equals. As in Weka, one can be there twice."""

    def __init__(self, limit: int, start: Indices, merit: float) -> None:
        self.entries, self._limit = [(merit, start)], limit

    def offer_children(self, parent: Indices, columns: Indices, merits: Floats) -> None:
        orderly = len(self.entries) <= self._limit and not any(math.isnan(merit) for merit, _ in self.entries)
        if not orderly or np.isnan(merits).any():
            for column, merit in zip(columns, merits.tolist(), strict=True):
                self._offer(merit, flipped(parent, column))
            return
        leaders = _leaders(merits, min(self._limit, len(merits)))
        self.entries += [(float(merits[child]), flipped(parent, columns[child])) for child in leaders]
        self.entries = sorted(self.entries, key=lambda entry: -entry[0])[: self._limit]

    def _offer(self, merit: float, subset: Indices) -> None:
        """One at a time. A NaN is never turned away, and once the list has outgrown its limit it stays so."""
        entries, is_full = self.entries, len(self.entries) == self._limit
        if is_full and merit <= entries[-1][0] and not merit > entries[0][0]:
            return
        place = next((place for place, (other, _) in enumerate(entries) if merit > other), len(entries))
        if is_full and place < len(entries):
            entries.pop()
        entries.insert(place, (merit, subset))


@accelerated_by(":_leaders_in_one_pass")
def _leaders(merits: Floats, count: int) -> Indices:
    """The positions of the `count` largest merits, descending, the earlier first among equals."""
    return np.argsort(-merits, kind="stable")[:count]


@kernel
def _leaders_in_one_pass(merits: Floats, count: int) -> Indices:
    leaders = np.empty(count, np.int64)
    filled = 0
    for child in range(len(merits)):
        if filled == count and not merits[child] > merits[leaders[count - 1]]:
            continue
        filled = min(filled + 1, count)
        place = filled - 1
        while place > 0 and merits[child] > merits[leaders[place - 1]]:
            leaders[place] = leaders[place - 1]
            place -= 1
        leaders[place] = child
    return leaders
