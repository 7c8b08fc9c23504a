"""Symmetrical uncertainty, the correlation of CFS, FCBF and INTERACT."""

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.native.discrete.codes import Codes
from fsparity.native.discrete.joint_counts import JointCounter, Variable
from fsparity.native.numerics.logarithm import xlogx_of
from fsparity.native.runtime.jit import inline, kernel
from fsparity.native.runtime.workers import Workers

_NEGLIGIBLE = 1e-6


@inline
def _from_sums(row_sum: float, cell_sum: float, column_totals: Floats, n_columns: int, xlogx: Floats) -> float:
    """`row_sum` and `cell_sum` add up x ln x over the row totals and the cells."""
    total, column_sum = 0.0, 0.0
    for column in range(n_columns):
        total += column_totals[column]
        column_sum += xlogx_of(column_totals[column], xlogx)
    of_total = xlogx_of(total, xlogx)
    across, down = column_sum - of_total, row_sum - of_total
    if abs(across) < _NEGLIGIBLE or abs(down) < _NEGLIGIBLE:
        return 0.0
    return 2 * ((across - (cell_sum - row_sum)) / (across + down))


@kernel
def _spread_uncertainty(cells: Array, n_down: int, n_across: int, xlogx: Floats) -> float:
    """With the missing row and column, which follow the levels, spread over the rest. NaN if that cannot be done."""
    row_totals, column_totals = np.zeros(n_down + 1), np.zeros(n_across + 1)
    missing_row, both_known, n_samples = np.zeros(n_across + 1), 0.0, 0.0
    for cell in range(len(cells)):
        row, column, count = cells[cell, 0], cells[cell, 1], cells[cell, 2]
        row_totals[row] += count
        column_totals[column] += count
        n_samples += count
        if row == n_down:
            missing_row[column] = count
        elif column < n_across:
            both_known += count
    rows_known, columns_known = n_samples - row_totals[n_down], n_samples - column_totals[n_across]
    if rows_known == 0 or columns_known == 0:
        return np.nan
    corner, counts, spread_totals = missing_row[n_across], np.empty(n_across + 1), np.zeros(n_across + 1)
    row_sum, cell_sum, cell = 0.0, 0.0, 0
    for row in range(n_down):
        counts[:] = 0
        while cell < len(cells) and cells[cell, 0] == row:
            counts[cells[cell, 1]] = cells[cell, 2]
            cell += 1
        row_total = 0.0
        for column in range(n_across):
            spread = counts[column] + (row_totals[row] / rows_known) * missing_row[column]
            spread += (column_totals[column] / columns_known) * counts[n_across]
            if both_known:
                spread += (counts[column] / both_known) * corner
            row_total += spread
            spread_totals[column] += spread
            cell_sum += xlogx_of(spread, xlogx)
        row_sum += xlogx_of(row_total, xlogx)
    if not both_known:
        spread_totals[n_across] = corner
        cell_sum += xlogx[int(corner)]
        row_sum += xlogx[int(corner)]
    return _from_sums(row_sum, cell_sum, spread_totals, n_across + 1, xlogx)


@kernel
def _uncertainties(
    slots: Indices,
    cells: Array,
    starts: Indices,
    n_levels: Indices,
    pivot_levels: int,
    split: int,
    missing_separate: bool,
    xlogx: Floats,
) -> Floats:
    uncertainties, widest = np.empty(len(slots)), pivot_levels
    for slot in slots:
        widest = max(widest, n_levels[slot])
    column_totals = np.empty(widest + 1)
    for place in range(len(slots)):
        levels, start, stop = n_levels[slots[place]], starts[place], starts[place + 1]
        n_down, n_across = (pivot_levels, levels) if slots[place] < split else (levels, pivot_levels)
        for column in range(n_across + 1):
            column_totals[column] = 0
        row_sum, cell_sum, row_total = 0.0, 0.0, 0
        for cell in range(start, stop):
            count = cells[cell, 2]
            cell_sum += xlogx[count]
            column_totals[cells[cell, 1]] += count
            row_total += int(count)
            if cell + 1 == stop or cells[cell + 1, 0] != cells[cell, 0]:
                row_sum += xlogx[row_total]
                row_total = 0
        uncertainty = np.nan
        if not missing_separate and (cells[stop - 1, 0] == n_down or column_totals[n_across] > 0):
            uncertainty = _spread_uncertainty(cells[start:stop], n_down, n_across, xlogx)
        if uncertainty != uncertainty:
            uncertainty = _from_sums(row_sum, cell_sum, column_totals, n_across + 1, xlogx)
        uncertainties[place] = uncertainty
    return uncertainties


class Uncertainty:
    """Which variable gives a table's rows shows in the last bit, so callers choose."""

    def __init__(self, codes: Codes, workers: Workers, missing_separate: bool = False) -> None:
        self._codes, self._missing_separate = codes, missing_separate
        self._counter = JointCounter(codes.values, codes.n_states, codes.labels, codes.n_classes, workers)

    def with_class(self) -> Floats:
        """For every column, which gives the rows."""
        slots = np.arange(len(self._codes.columns))
        return self._codes.by_column(self._measure(self._counter.target, self._codes.n_classes, slots, 0))

    def between(self, slot: int, others: Indices, split: int) -> Floats:
        """`slot` gives the rows against slots below `split`, and the columns against the rest."""
        return self._measure(self._counter.variable(slot), int(self._codes.n_levels[slot]), others, split)

    def _measure(self, pivot: Variable, pivot_levels: int, slots: Indices, split: int) -> Floats:
        settings = (self._codes.n_levels, pivot_levels, split, self._missing_separate, self._codes.xlogx)
        return self._counter.measure(
            pivot, slots, split, lambda of, cells, at: _uncertainties(of, cells, at, *settings)
        )
