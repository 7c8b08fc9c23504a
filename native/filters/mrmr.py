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
    candidates: Indices, ranks: Indices, relevance: Floats, redundancy: Floats, n_selected: int, quotient: bool
) -> int:
    """Remove the best candidate, the more relevant of equals, by closing the gap. The rest is indexed by column."""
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
    pool = np.sort(ranking[1 : params["pool"]])  # in column order, which reads memory in order
    ranks, redundancy, n_steps = np.argsort(ranking), np.zeros(table.n_features), min(wanted, len(pool) + 1)
    for step in range(1, n_steps):
        candidates = pool[: len(pool) + 1 - step]
        _add_at(redundancy, candidates, counter.measure(counter.variable(ranking[step - 1]), candidates, 0, of_counts))
        ranking[step] = _take_best(candidates, ranks, relevance, redundancy, step, params["scheme"] == "miq")
        progress.advance("Ranking", step + 1, n_steps)
    return Selection(ranking=ranking[:wanted].copy())
