"""On a narrow table, CFS's whole forward search runs in one kernel, since a step is far quicker than a call.

It follows `searches/best_first.py`. Every sum of correlations must be exact, so that a child follows from its parent.
"""

import math

import numpy as np

from fsparity.native.runtime.jit import kernel, step
from fsparity.native.searches.best_first import MARGIN
from fsparity.plumbing.arrays import Floats, Indices

_PARENT, _COLUMN = range(2)
_MOST_STALE = 16
_EXPANSIONS_A_COLUMN = 4


def forward_improvements(among: Floats, relevance: Floats, stale_limit: int) -> list[tuple[Indices, float]] | None:
    """Return each subset that becomes the best, with its merit, or None if the search is too long for this way.

    `among` has the correlations of all columns. It is overwritten.
    """
    if stale_limit > _MOST_STALE:
        return None
    among.ravel()[:: len(among) + 1] = np.inf  # this marks a member among the sums of correlations
    n_most = _EXPANSIONS_A_COLUMN * len(among) + 2 * stale_limit
    expanded, added, merits = np.empty((n_most, 2), np.int64), np.full(n_most, -1), np.empty(n_most)
    n_expanded = _search(among, relevance, stale_limit, expanded, added, merits)
    if n_expanded == n_most:
        return None
    subsets: list[list[int]] = [[]]
    for parent, column in expanded[1:n_expanded].tolist():
        subsets.append([*subsets[parent], column])
    steps = zip(subsets, added.tolist(), merits.tolist(), strict=False)
    better = [(np.array(sorted([*subset, column])), merit) for subset, column, merit in steps if column >= 0]
    return [(np.empty(0, np.int64), 0.0), *better]


@kernel
def _search(among: Floats, relevance: Floats, limit: int, expanded: Indices, added: Indices, merits: Floats) -> int:
    """Return how many subsets were expanded. Each is listed in `expanded` as an earlier one with a column added.

    Where a child became the best, the same place in `added` and in `merits` gets its column and its merit.
    """
    links, relevances, redundancies = np.zeros((len(added), len(among))), np.zeros(len(added)), np.zeros(len(added))
    open_merits, open_list = np.empty(limit), np.empty((limit, 2), np.int64)
    n_open, best, stale = 0, 0.0, 0
    for now in range(len(added)):
        if now:
            if stale == limit or n_open == 0:
                return now
            n_open -= 1
            parent, column = open_list[n_open, _PARENT], open_list[n_open, _COLUMN]
            expanded[now, _PARENT], expanded[now, _COLUMN] = parent, column
            relevances[now] = relevances[parent] + relevance[column]
            redundancies[now] = redundancies[parent] + 1 + 2 * links[parent, column]
            np.add(links[parent], among[column], links[now])
        own, summed, redundancy, stale = links[now], relevances[now], redundancies[now], stale + 1
        for child in range(len(own)):
            if own[child] == math.inf:
                continue
            merit = (summed + relevance[child]) / math.sqrt(redundancy + 1 + 2 * own[child])
            if merit - best > MARGIN:
                best, added[now], merits[now], stale = merit, child, merit, 0
            if n_open < limit or merit > open_merits[0]:
                n_open = _open(open_merits, open_list, n_open, merit, now, child)
    return len(added)


@step
def _open(merits: Floats, subsets: Indices, size: int, merit: float, parent: int, column: int) -> int:
    """Put a subset into the open list, which has the next to expand last, and return the list's new size."""
    if size == len(merits):  # the list is full, and the worst gives way
        place = 0
        while place + 1 < size and merits[place + 1] < merit:
            merits[place] = merits[place + 1]
            subsets[place, _PARENT], subsets[place, _COLUMN] = subsets[place + 1, _PARENT], subsets[place + 1, _COLUMN]
            place += 1
    else:
        place, size = size, size + 1
        while place > 0 and merits[place - 1] >= merit:
            merits[place] = merits[place - 1]
            subsets[place, _PARENT], subsets[place, _COLUMN] = subsets[place - 1, _PARENT], subsets[place - 1, _COLUMN]
            place -= 1
    merits[place], subsets[place, _PARENT], subsets[place, _COLUMN] = merit, parent, column
    return size
