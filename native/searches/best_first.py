"""Weka's BestFirst: hill climbing that can back up to a short list of open subsets."""

import numpy as np

from fsparity.core.arrays import Floats, Indices
from fsparity.core.model.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.subsets import (
    SubsetEvaluator,
    children,
    flipped,
    report_searching,
    selection_of,
    start_of,
)

_MARGIN = 1e-5
_MOVES = {"forward": (True,), "backward": (False,), "bidirectional": (True, False)}


def best_first(evaluator: SubsetEvaluator, table: Table, params: Params, workers: Workers) -> Selection:
    start, stale_limit = start_of(evaluator, params), params["stale_limit"]
    best, best_merit = start, evaluator.merit(start)
    open_list = [(best_merit, start)]  # as in Weka, with no closed list and no check for duplicates
    stale = 0
    while stale < stale_limit and open_list:
        _, parent = open_list.pop(0)
        stale += 1
        for adding in _MOVES[params["direction"]]:
            columns, merits = children(evaluator, parent, adding)
            found = _last_improvement(merits, best_merit, adding, len(parent) - 1 < len(best))
            if found >= 0:
                best, best_merit, stale = flipped(parent, columns[found]), float(merits[found]), 0
            leaders = _leaders(merits, min(stale_limit, len(merits)))
            open_list += [(float(merits[child]), flipped(parent, columns[child])) for child in leaders]
            open_list = sorted(open_list, key=lambda entry: -entry[0])[:stale_limit]
        report_searching()
    return selection_of(evaluator, best)


@kernel
def _last_improvement(merits: Floats, best: float, adding: bool, smaller_than_best: bool) -> int:
    """Go through the children's `merits`, each of which may replace the best. Returns the last that did, or -1."""
    found = -1
    for child in range(len(merits)):
        if adding:
            improves = merits[child] - best > _MARGIN
        else:
            improves = merits[child] > best or (merits[child] == best and smaller_than_best and found < 0)
        if improves:
            found, best = child, merits[child]
    return found


@kernel
def _leaders(merits: Floats, count: int) -> Indices:
    """The positions of the `count` largest merits, descending, the earlier first among equals."""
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
