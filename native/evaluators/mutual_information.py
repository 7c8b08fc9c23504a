"""Mutual information sums p(a, b) log(p(a, b) / (p(a) p(b))), in bits, over the pairs of states that occur.

This module follows the order of operations of mRMR's original, and like it uses the C library's logarithm.
"""

import math

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.code_lists import CodeLists, CodeTable
from fsparity.native.counting.joint_counts import ACROSS, CLASS, COUNT, DOWN, joint_counter
from fsparity.native.counting.stored import opens_run, owners_of, starts_of, stored_cells, stored_pieces
from fsparity.native.numerics.logarithm import LN2, xlogx_table
from fsparity.native.numerics.sums import sums_by
from fsparity.native.runtime.twins import with_twin, with_twin_unless
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Floats, Indices
from fsparity.tabular.table import Table


class MutualInformation:
    """This class measures mutual information in a table whose values are states."""

    def __init__(self, table: Table, params: Params, workers: Workers) -> None:
        states, n_states = states_and_counts(table)
        self._n_features = table.n_features
        self.counter = joint_counter(states, n_states, table.labels, table.n_classes, workers)
        self._shares = np.arange(table.n_samples + 1) / table.n_samples
        self._most_states = max(int(n_states.max()), table.n_classes)
        self.xlogx = xlogx_table(table.n_samples)
        self.own_sums = self.counter.own_sums(self.xlogx)

    def with_class(self) -> Floats:
        """Return every column's mutual information with the class."""
        return self.counter.measure(CLASS, np.arange(self._n_features), self._n_features, self._measure)

    def between(self, column: int, others: Indices, runs_down: bool = False) -> Floats:
        """Return the mutual information of `column` with each of `others`. `runs_down` can change the last bit."""
        return self.counter.measure(column, others, self._n_features * runs_down, self._measure)

    def estimated(self, column: int, others: Indices) -> Floats:
        """Estimate `between` to within 1e-12, using a table of x ln x in place of logarithms."""
        joint = self.counter.joint_sums(column, others, self.xlogx)
        return np.asarray(
            (joint - self.own_sums[others] + (self.xlogx[-1] - self.own_sums[column])) / ((len(self.xlogx) - 1) * LN2)
        )

    def _measure(self, _columns: Indices, cells: Array, starts: Indices) -> Floats:
        return mutual_information(cells, starts, self._shares, self._most_states)


@with_twin
def mutual_information(cells: Array, starts: Indices, shares: Floats, most_states: int) -> Floats:
    """Return the information of each table in `cells`, laid out as for a `Measure`. `shares[count]` is count / n."""
    tables, joint = owners_of(starts), shares[cells[:, COUNT]]
    rows = opens_run(tables, cells[:, DOWN]).cumsum() - 1
    columns = starts_of(np.maximum.reduceat(cells[:, ACROSS], starts[:-1]) + 1)[tables] + cells[:, ACROSS]
    ratios = (joint / sums_by(columns, joint, 0)[columns]) / sums_by(rows, joint, 0)[rows]
    logs = np.fromiter(map(math.log, ratios.tolist()), np.float64, len(ratios))  # NumPy's own differs in the last bit
    return sums_by(tables, joint * logs, len(starts) - 1) / LN2


@with_twin_unless(lambda table: table.is_sparse)
def states_and_counts(table: Table) -> tuple[CodeTable, Indices]:
    return listed_states(table)


def listed_states(table: Table) -> tuple[CodeLists, Indices]:
    """Return the states as lists, counted from 0, and each column's number of states."""
    parts, n_states = [], []
    for piece in stored_pieces(table):
        stored = stored_cells(table, *piece)
        states, (low, high) = stored.values.astype(np.int64), np.zeros((2, stored.width), np.int64)
        np.minimum.at(low, stored.columns, states)
        np.maximum.at(high, stored.columns, states)
        parts.append(
            CodeLists.of_cells(stored, states - low[stored.columns], -low, np.arange(len(low)), table.n_samples)
        )
        n_states.append(high - low + 1)
    return CodeLists.joined(parts), np.concatenate(n_states)
