"""Linear forward selection (Gütlein et al. 2009) is best-first search among the first few features of a ranking.

Weka ranks its attributes, the class among them, so in file order the class takes up a place.
"""

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.numerics.quicksort import ascending_order
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.best_first import last_improvement
from fsparity.native.searches.course import subset_search
from fsparity.native.searches.open_list import OpenList
from fsparity.native.searches.subsets import Improvements, SubsetEvaluator, flipped, mask_of, report_searching, start_of
from fsparity.native.searches.trace import Expansion, record
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.tabular.table import Table

_CLASS = -1


@subset_search
def linear_forward(evaluator: SubsetEvaluator, table: Table, params: Params, workers: Workers) -> Improvements:
    ranking, limit = _ranking(evaluator, table, params), params["stale_limit"]
    best, width = start_of(evaluator, params), params["n_candidates"]
    best_merit = evaluator.merit(best)
    yield best, best_merit
    open_list, stale, adding, improved = OpenList(limit, best, best_merit), 0, False, True
    while not (adding and not improved and stale >= limit) and (open_list.entries or limit == 1):
        parent_merit, parent = open_list.entries.pop(0) if limit > 1 else (best_merit, best)
        adding = not params["floating"] or len(parent) <= 2 or not (adding or improved)
        width = max(width, params["n_candidates"] + len(parent)) if params["fixed_width"] else width
        columns, merits = _children(evaluator, parent, ranking[:width], adding)
        record(Expansion(parent, adding, columns))
        found = last_improvement(merits, best_merit, True, False)  # a removal too must gain the margin
        if improved := found >= 0:
            best, best_merit, stale = flipped(parent, columns[found]), float(merits[found]), 0
            yield best, best_merit
        if limit > 1:
            open_list.offer_children(parent, columns, merits)
        if not improved and adding:
            stale += 1
        elif not improved:
            open_list.entries.insert(0, (parent_merit, parent))
        report_searching()


def _ranking(evaluator: SubsetEvaluator, table: Table, params: Params) -> Indices:
    """Return the columns and `_CLASS`, in the order in which they become candidates."""
    columns = np.arange(evaluator.n_features)
    attributes = np.insert(columns, table.target_attribute, _CLASS)
    if not params["rank_first"]:
        return attributes
    alone = evaluator.merits_after_adding(columns[:0], columns)
    return attributes[ascending_order(np.insert(-alone, table.target_attribute, np.nan))]


def _children(evaluator: SubsetEvaluator, parent: Indices, candidates: Indices, adding: bool) -> tuple[Indices, Floats]:
    candidates = candidates[candidates != _CLASS]
    columns = candidates[mask_of(parent, evaluator.n_features)[candidates] != adding]
    if len(columns) == 0:
        return columns, np.empty(0)
    if adding:
        return columns, evaluator.merits_after_adding(parent, columns)
    return columns, evaluator.merits_after_removing(parent)[parent.searchsorted(columns)]
