"""Weka's BestFirst is hill climbing that can back up to a short list of open subsets."""

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.stored import opens_run
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.course import subset_search
from fsparity.native.searches.open_list import OpenList
from fsparity.native.searches.subsets import (
    Improvements,
    SubsetEvaluator,
    children,
    flipped,
    report_searching,
    start_of,
)
from fsparity.native.searches.trace import Expansion, is_tracing, record
from fsparity.plumbing.arrays import Floats
from fsparity.tabular.table import Table

MARGIN = 1e-5
"""A larger subset must beat the best merit by more than this."""
_MOVES = {"forward": (True,), "backward": (False,), "bidirectional": (True, False)}


@subset_search
def best_first(evaluator: SubsetEvaluator, table: Table, params: Params, workers: Workers) -> Improvements:
    best, stale = start_of(evaluator, params), 0
    is_plain = params["direction"] == "forward" and not len(best) and not is_tracing()
    if is_plain and (improvements := evaluator.best_first_at_once(params["stale_limit"])):
        yield from improvements
        return
    best_merit = evaluator.merit(best)
    yield best, best_merit
    open_list = OpenList(params["stale_limit"], best, best_merit)
    while stale < params["stale_limit"] and open_list.entries:
        _, parent = open_list.entries.pop(0)
        stale += 1
        for adding in _MOVES[params["direction"]]:
            columns, merits = children(evaluator, parent, adding, params["stale_limit"])
            record(Expansion(parent, adding))
            found = last_improvement(merits, best_merit, adding, len(parent) - 1 < len(best))
            if found >= 0:
                best, best_merit, stale = flipped(parent, columns[found]), float(merits[found]), 0
                yield best, best_merit
            open_list.offer_children(parent, columns, merits)
        report_searching()


@with_twin
def last_improvement(merits: Floats, best: float, adding: bool, smaller_than_best: bool) -> int:
    """Go through the children's `merits`, each of which may replace the best. Return the last that did, or -1."""
    records = np.flatnonzero(opens_run(np.fmax.accumulate(merits)))  # only a running maximum can improve
    found = _last_improvement(merits[records], best, adding, smaller_than_best)
    return int(records[found]) if found >= 0 else -1


@last_improvement.twin
@kernel
def _last_improvement(merits: Floats, best: float, adding: bool, smaller_than_best: bool) -> int:
    found = -1
    for child in range(len(merits)):
        if adding:
            improves = merits[child] - best > MARGIN
        else:
            improves = merits[child] > best or (merits[child] == best and smaller_than_best and found < 0)
        if improves:
            found, best = child, merits[child]
    return found
