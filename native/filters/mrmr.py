"""mRMR (Peng, Long and Ding 2005): each next feature is the most relevant and least redundant one left."""

import math

import numpy as np

from fsparity.core import progress
from fsparity.core.arrays import Array, Floats, Indices
from fsparity.core.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.discrete.joint_counts import JointCounter
from fsparity.native.numerics.logarithm import LN2
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers

_QUOTIENT_OFFSET = 0.01


@kernel
def _mutual_information(cells: Array, starts: Indices, shares: Floats, most_states: int) -> Floats:
    """In the original's order of operations, and with its logarithm, the C library's. `shares` holds count / n."""
    information = np.empty(len(starts) - 1)
    row_shares, column_shares = np.zeros(most_states), np.zeros(most_states)
    for pair in range(len(information)):
        start, stop = np.uint64(starts[pair]), np.uint64(starts[pair + 1])
        for cell in range(start, stop):
            row_shares[cells[cell, 0]] += shares[cells[cell, 2]]
            column_shares[cells[cell, 1]] += shares[cells[cell, 2]]
        summed = 0.0
        for cell in range(start, stop):
            share = shares[cells[cell, 2]]
            summed += share * math.log((share / column_shares[cells[cell, 1]]) / row_shares[cells[cell, 0]])
        for cell in range(start, stop):
            row_shares[cells[cell, 0]] = column_shares[cells[cell, 1]] = 0.0
        information[pair] = summed / LN2
    return information


@kernel
def _take_best(
    candidates: Indices, relevance: Floats, redundancy: Floats, latest: Floats, n_selected: int, quotient: bool
) -> int:
    """Add the latest redundancies, then remove the best candidate, the first of equals, by closing the gap."""
    best, best_score = 0, -np.inf
    for place in range(len(latest)):
        redundancy[place] += latest[place]
        mean = redundancy[place] / n_selected
        score = relevance[place] / (mean + _QUOTIENT_OFFSET) if quotient else relevance[place] - mean
        if score > best_score:
            best, best_score = place, score
    chosen = candidates[best]
    for place in range(best, len(latest) - 1):
        candidates[place], relevance[place] = candidates[place + 1], relevance[place + 1]
        redundancy[place] = redundancy[place + 1]
    return int(chosen)


def fit(table: Table, params: Params, workers: Workers) -> Selection:
    """`table` comes from `state_table`."""
    states = table.values.T
    n_states = states.max(axis=1).astype(np.int64) + 1
    counter = JointCounter(states, n_states, table.labels, table.n_classes, workers)
    shares, most_states = np.arange(table.n_samples + 1) / table.n_samples, max(int(n_states.max()), table.n_classes)

    def of_counts(_columns: Indices, cells: Array, starts: Indices) -> Floats:
        return _mutual_information(cells, starts, shares, most_states)

    relevance = counter.measure(counter.target, np.arange(table.n_features), table.n_features, of_counts)
    ranking = np.argsort(-relevance, kind="stable")
    wanted = params["n_features_to_select"] or table.n_features
    candidates = ranking[1 : params["pool"]].copy()
    relevance, redundancy, quotient = relevance[candidates], np.zeros(len(candidates)), params["scheme"] == "miq"
    n_pooled = len(candidates) + 1
    for step in range(1, min(wanted, n_pooled)):
        latest = counter.measure(counter.variable(ranking[step - 1]), candidates[: n_pooled - step], 0, of_counts)
        ranking[step] = _take_best(candidates, relevance, redundancy, latest, step, quotient)
        progress.advance("Ranking", step + 1, min(wanted, n_pooled))
    return Selection(ranking=ranking[:wanted].copy())
