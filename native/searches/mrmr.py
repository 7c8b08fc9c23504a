"""mRMR (Peng, Long and Ding 2005): each next feature is the most relevant and least redundant one left.

Relevance is the mutual information with the class, and redundancy its mean with the features chosen so far. MID takes
their difference and MIQ their quotient. As in the original, only a pool of the most relevant features competes.
"""

import numpy as np

from fsparity.core import progress
from fsparity.core.arrays import Floats, Indices
from fsparity.core.model.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.evaluators.mutual_information import MutualInformation
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers

_QUOTIENT_OFFSET = 0.01


def mrmr(information: MutualInformation, table: Table, params: Params, workers: Workers) -> Selection:
    relevance = information.with_class()
    ranking = np.argsort(-relevance, kind="stable")
    wanted = params["n_features_to_select"] or table.n_features
    pool = np.sort(ranking[1 : params["pool"]])  # in column order, which reads memory in order
    ranks, redundancy, n_steps = np.argsort(ranking), np.zeros(table.n_features), min(wanted, len(pool) + 1)
    for step in range(1, n_steps):
        candidates = pool[: len(pool) + 1 - step]
        _add_at(redundancy, candidates, information.between(ranking[step - 1], candidates))
        ranking[step] = _take_best(candidates, ranks, relevance, redundancy, step, params["scheme"] == "miq")
        progress.advance("Ranking", step + 1, n_steps)
    return Selection(ranking=ranking[:wanted].copy())


@kernel
def _take_best(
    candidates: Indices, ranks: Indices, relevance: Floats, redundancy: Floats, n_selected: int, quotient: bool
) -> int:
    """Return the best of `candidates`, the more relevant of equals, and shift the later ones over it.

    `ranks` (by relevance), `relevance` and `redundancy` (summed over the selected features) are indexed by column.
    """
    best, best_score = 0, -np.inf
    for place in range(len(candidates)):
        column = np.uint64(candidates[place])
        mean = redundancy[column] / n_selected
        score = relevance[column] / (mean + _QUOTIENT_OFFSET) if quotient else relevance[column] - mean
        if score > best_score or (score == best_score and ranks[column] < ranks[candidates[best]]):
            best, best_score = place, score
    chosen = candidates[best]
    for place in range(best, len(candidates) - 1):
        candidates[np.uint64(place)] = candidates[np.uint64(place + 1)]
    return int(chosen)


@kernel
def _add_at(totals: Floats, columns: Indices, values: Floats) -> None:
    for place in range(len(columns)):
        totals[np.uint64(columns[place])] += values[place]
