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
from fsparity.native.runtime.jit import accelerated_by, kernel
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
        latest = information.between(ranking[step - 1], candidates)
        ranking[step] = _take_best(candidates, ranks, relevance, redundancy, latest, step, params["scheme"] == "miq")
        progress.advance("Ranking", step + 1, n_steps)
    return Selection(ranking=ranking[:wanted].copy())


@accelerated_by(":_take_best_in_one_pass")
def _take_best(
    candidates: Indices,
    ranks: Indices,
    relevance: Floats,
    redundancy: Floats,
    latest: Floats,
    count: int,
    quotient: bool,
) -> int:
    """Return the best of `candidates`, the more relevant of equals, and shift the later ones over it.

    `ranks` (by relevance), `relevance` and `redundancy` are indexed by column. That is summed over the `count` selected
    features, once the candidates' information with the `latest` one has been added here.
    """
    redundancy[candidates] += latest
    own, mean = relevance[candidates], redundancy[candidates] / count
    scores = own / (mean + _QUOTIENT_OFFSET) if quotient else own - mean
    leaders = np.flatnonzero(scores == scores.max())
    best = leaders[ranks[candidates[leaders]].argmin()]
    chosen, candidates[best:-1] = int(candidates[best]), candidates[best + 1 :]
    return chosen


@kernel
def _take_best_in_one_pass(
    candidates: Indices,
    ranks: Indices,
    relevance: Floats,
    redundancy: Floats,
    latest: Floats,
    count: int,
    quotient: bool,
) -> int:
    best, best_score = 0, -np.inf
    for place in range(len(candidates)):
        column = np.uint64(candidates[place])
        redundancy[column] += latest[place]
        mean = redundancy[column] / count
        score = relevance[column] / (mean + _QUOTIENT_OFFSET) if quotient else relevance[column] - mean
        if score > best_score or (score == best_score and ranks[column] < ranks[candidates[best]]):
            best, best_score = place, score
    chosen = candidates[best]
    for place in range(best, len(candidates) - 1):
        candidates[np.uint64(place)] = candidates[np.uint64(place + 1)]
    return int(chosen)
