"""Mutual information in bits: the sum of p(a, b) log(p(a, b) / (p(a) p(b))) over the pairs of states that occur.

It follows the order of operations of mRMR's original, and uses its logarithm, the C library's.
"""

import math

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.core.model.parameters import Params
from fsparity.core.table import Table
from fsparity.native.counting.joint_counts import ACROSS, COUNT, DOWN, JointCounter
from fsparity.native.numerics.logarithm import LN2
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers


class MutualInformation:
    """Of a table whose values are states, from 0."""

    def __init__(self, table: Table, params: Params, workers: Workers) -> None:
        states = table.values.T
        n_states = states.max(axis=1).astype(np.int64) + 1
        self._n_features = table.n_features
        self._counter = JointCounter(states, n_states, table.labels, table.n_classes, workers)
        self._shares = np.arange(table.n_samples + 1) / table.n_samples
        self._most_states = max(int(n_states.max()), table.n_classes)

    def with_class(self) -> Floats:
        """For every column."""
        return self._counter.measure(self._counter.target, np.arange(self._n_features), self._n_features, self._measure)

    def between(self, column: int, others: Indices) -> Floats:
        return self._counter.measure(self._counter.variable(column), others, 0, self._measure)

    def _measure(self, _columns: Indices, cells: Array, starts: Indices) -> Floats:
        return _mutual_information(cells, starts, self._shares, self._most_states)


@kernel
def _mutual_information(cells: Array, starts: Indices, shares: Floats, most_states: int) -> Floats:
    """For each table of `cells`, as a `Measure` gets them. `shares` holds count / n for every count."""
    information = np.empty(len(starts) - 1)
    row_shares, column_shares = np.zeros(most_states), np.zeros(most_states)
    for pair in range(len(information)):
        start, stop = np.uint64(starts[pair]), np.uint64(starts[pair + 1])
        for cell in range(start, stop):
            row_shares[cells[cell, DOWN]] += shares[cells[cell, COUNT]]
            column_shares[cells[cell, ACROSS]] += shares[cells[cell, COUNT]]
        summed = 0.0
        for cell in range(start, stop):
            share = shares[cells[cell, COUNT]]
            summed += share * math.log((share / column_shares[cells[cell, ACROSS]]) / row_shares[cells[cell, DOWN]])
        for cell in range(start, stop):
            row_shares[cells[cell, DOWN]] = column_shares[cells[cell, ACROSS]] = 0.0
        information[pair] = summed / LN2
    return information
