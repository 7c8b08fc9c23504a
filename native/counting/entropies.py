"""The entropies of pairs of variables, with missing values spread over the others as Weka spreads them."""

from typing import NamedTuple

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.native.counting.joint_counts import ACROSS, COUNT, DOWN, JointCounter, Variable
from fsparity.native.counting.spreading import CELL_SUM, ROW_SUM, begin_spreading, spread_rows
from fsparity.native.numerics.logarithm import xlogx_of
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers

NEGLIGIBLE = 1e-6
"""Weka takes a smaller entropy, in the units of `Entropies`, to be 0."""

_DOWN, _ACROSS, _SHARED = range(3)
_CELLS_A_CALL = 1 << 22


class Entropies(NamedTuple):
    """For each pair's table of joint counts, in nats times minus the number of rows."""

    down: Floats
    """Of the variable that runs down the table."""
    across: Floats
    shared: Floats
    """Their mutual information."""


@kernel
def _write(row_sum: float, cell_sum: float, column_totals: Floats, xlogx: Floats, entropies: Floats) -> None:
    """Fill in one pair's three `entropies`. The two sums add up x ln x over the row totals and over the cells."""
    total, column_sum = 0.0, 0.0
    for column in range(len(column_totals)):
        total += column_totals[column]
        column_sum += xlogx_of(column_totals[column], xlogx)
    of_total = xlogx_of(total, xlogx)
    entropies[_DOWN], entropies[_ACROSS] = row_sum - of_total, column_sum - of_total
    entropies[_SHARED] = (column_sum - of_total) - (cell_sum - row_sum)


@kernel
def _entropies(
    variables: Indices,
    cells: Array,
    starts: Indices,
    n_levels: Indices,
    pivot_levels: int,
    split: int,
    missing_separate: bool,
    xlogx: Floats,
) -> Floats:
    """`variables` by the three entropies. The first three arguments are those of a `Measure`.

    Those whose spreading would take too long for one call are left NaN.
    """
    effort = _CELLS_A_CALL
    entropies, widest = np.empty((len(variables), 3)), pivot_levels
    for variable in variables:
        widest = max(widest, n_levels[variable])
    column_totals = np.empty(widest + 1)
    for place in range(len(variables)):
        levels, start, stop = n_levels[variables[place]], starts[place], starts[place + 1]
        n_down, n_across = (pivot_levels, levels) if variables[place] < split else (levels, pivot_levels)
        for column in range(n_across + 1):
            column_totals[column] = 0
        row_sum, cell_sum, row_total = 0.0, 0.0, 0
        for cell in range(start, stop):
            count = cells[cell, COUNT]
            cell_sum += xlogx[count]
            column_totals[cells[cell, ACROSS]] += count
            row_total += int(count)
            if cell + 1 == stop or cells[cell + 1, DOWN] != cells[cell, DOWN]:
                row_sum += xlogx[row_total]
                row_total = 0
        spreading = not missing_separate and (cells[stop - 1, DOWN] == n_down or column_totals[n_across] > 0)
        totals = column_totals[: n_across + 1]
        if spreading:
            state = begin_spreading(cells[start:stop], n_down, n_across)
            if state.rows_known and state.columns_known:
                effort = spread_rows(state, effort, xlogx)
                row_sum, cell_sum, totals = state.sums[ROW_SUM], state.sums[CELL_SUM], state.spread_totals
                row_sum = row_sum if effort else np.nan
        _write(row_sum, cell_sum, totals, xlogx, entropies[place])
    return entropies


class PairEntropies:
    """Which variable runs down a table shows in the last bit, so callers choose."""

    def __init__(self, codes: Codes, workers: Workers, missing_separate: bool) -> None:
        self._codes, self._missing_separate, self._workers = codes, missing_separate, workers
        self._counter = JointCounter(codes.values, codes.n_states, codes.labels, codes.n_classes, workers)

    def with_class(self) -> Entropies:
        """Of every variable, which runs down, with the class."""
        return self._measure(self._counter.target, self._codes.n_classes, np.arange(len(self._codes.columns)), 0)

    def between(self, variable: int, others: Indices, split: int) -> Entropies:
        """`variable` runs down its tables with the `others` below `split`, and across those with the rest."""
        return self._measure(self._counter.variable(variable), int(self._codes.n_levels[variable]), others, split)

    def _measure(self, pivot: Variable, pivot_levels: int, variables: Indices, split: int) -> Entropies:
        n_levels, xlogx = self._codes.n_levels, self._codes.xlogx

        def measure(of: Indices, cells: Array, starts: Indices) -> Floats:
            entropies = _entropies(of, cells, starts, n_levels, pivot_levels, split, self._missing_separate, xlogx)
            for place in np.isnan(entropies[:, _DOWN]).nonzero()[0]:
                shape = (pivot_levels, int(n_levels[of[place]]))[:: 1 if of[place] < split else -1]
                state = begin_spreading(cells[starts[place] : starts[place + 1]], *shape)
                self._workers.checkpoint()
                while not spread_rows(state, _CELLS_A_CALL, xlogx):
                    self._workers.checkpoint()
                _write(state.sums[ROW_SUM], state.sums[CELL_SUM], state.spread_totals, xlogx, entropies[place])
            return entropies

        return Entropies(*self._counter.measure(pivot, variables, split, measure).reshape(-1, 3).T)
