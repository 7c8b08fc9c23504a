"""These kernels spread the counts for missing, one table at a time, in slices of work that can be resumed."""

from typing import NamedTuple

import numpy as np

from fsparity.native.counting.joint_counts import ACROSS, COUNT, DOWN
from fsparity.native.numerics.logarithm import xlogx_of
from fsparity.native.runtime.jit import kernel
from fsparity.plumbing.arrays import Array, Floats, Indices

ROW_SUM, CELL_SUM = range(2)
_ROW, _CELL = range(2)


class Spreading(NamedTuple):
    cells: Array
    """The cells are laid out as a `Measure` receives them."""
    row_totals: Floats
    column_totals: Floats
    missing_row: Floats
    receiving: Indices
    """These are the columns with a count in the missing row, followed by the missing column."""
    both_known: float
    rows_known: float
    columns_known: float
    cursor: Indices
    """The cursor holds the next row and that row's first cell."""
    sums: Floats
    """These are the running sums of x ln x over the spread rows' totals and over the spread cells."""
    spread_totals: Floats
    """These are the running totals of the spread columns."""


@kernel
def begin_spreading(cells: Array, n_down: int, n_across: int) -> Spreading:
    row_totals, column_totals = np.zeros(n_down + 1), np.zeros(n_across + 1)
    missing_row, both_known, n_samples = np.zeros(n_across + 1), 0.0, 0.0
    receiving, n_receiving = np.empty(n_across + 1, np.int64), 0
    for cell in range(len(cells)):
        row, column, count = cells[cell, DOWN], cells[cell, ACROSS], cells[cell, COUNT]
        row_totals[row] += count
        column_totals[column] += count
        n_samples += count
        if row == n_down:
            missing_row[column], receiving[n_receiving] = count, column
            n_receiving += int(column < n_across)
        elif column < n_across:
            both_known += count
    receiving[n_receiving] = n_across
    return Spreading(
        cells,
        row_totals,
        column_totals,
        missing_row,
        receiving[: n_receiving + 1],
        both_known,
        n_samples - row_totals[n_down],
        n_samples - column_totals[n_across],
        np.zeros(2, np.int64),
        np.zeros(2),
        np.zeros(n_across + 1),
    )


@kernel
def spread_rows(state: Spreading, effort: int, xlogx: Floats) -> int:
    """Spread about `effort` more cells. Return the effort left over, which is positive once all rows are done."""
    cells, n_down, n_across = state.cells, len(state.row_totals) - 1, len(state.column_totals) - 1
    (row, cell), corner = state.cursor, state.missing_row[n_across]
    while row < n_down and effort > 0:
        stop = cell
        while stop < len(cells) and cells[stop, DOWN] == row:
            stop += 1
        missing = float(cells[stop - 1, COUNT]) if stop > cell and cells[stop - 1, ACROSS] == n_across else 0.0
        row_total, column, receiver = 0.0, -1, 0
        while True:
            own = int(cells[cell, ACROSS]) if cell < stop else n_across
            column = column + 1 if missing else min(own, state.receiving[receiver])
            if column == n_across:
                break
            count = float(cells[cell, COUNT]) if own == column else 0.0
            cell, receiver = cell + int(own == column), receiver + int(state.receiving[receiver] == column)
            spread = count + (state.row_totals[row] / state.rows_known) * state.missing_row[column]
            spread += (state.column_totals[column] / state.columns_known) * missing
            if state.both_known:
                spread += (count / state.both_known) * corner
            row_total += spread
            state.spread_totals[column] += spread
            state.sums[CELL_SUM] += xlogx_of(spread, xlogx)
            effort -= 1
        state.sums[ROW_SUM] += xlogx_of(row_total, xlogx)
        row, cell = row + 1, stop
    state.cursor[_ROW], state.cursor[_CELL] = row, cell
    if row < n_down:
        return 0
    if not state.both_known:
        state.spread_totals[n_across] = corner
        state.sums[CELL_SUM] += xlogx[int(corner)]
        state.sums[ROW_SUM] += xlogx[int(corner)]
    return max(1, effort)
