"""These kernels compute the entropies of pairs, one table at a time."""

import numpy as np

from fsparity.native.counting import entropies as plain_entropies
from fsparity.native.counting.compiled.spreading import CELL_SUM, ROW_SUM, begin_spreading, spread_rows
from fsparity.native.counting.entropies import Shapes
from fsparity.native.counting.joint_counts import ACROSS, COUNT, DOWN
from fsparity.native.numerics.logarithm import xlogx_of
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Floats, Indices

_DOWN, _ACROSS, _SHARED = range(3)
_CELLS_A_CALL = 1 << 22


@plain_entropies.entropies.twin
def entropies_of(
    shapes: Shapes, cells: Array, starts: Indices, missing_separate: bool, xlogx: Floats, workers: Workers
) -> Floats:
    entropies = np.empty((len(shapes.down), 3))
    is_done = _entropies(*shapes, cells, starts, missing_separate, xlogx, entropies)
    for place in () if is_done else np.isnan(entropies[:, _DOWN]).nonzero()[0]:
        state = begin_spreading(cells[starts[place] : starts[place + 1]], shapes.down[place], shapes.across[place])
        workers.checkpoint()
        while not spread_rows(state, _CELLS_A_CALL, xlogx):
            workers.checkpoint()
        _write(state.sums[ROW_SUM], state.sums[CELL_SUM], state.spread_totals, xlogx, entropies[place])
    return entropies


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
    down: Indices,
    across: Indices,
    cells: Array,
    starts: Indices,
    missing_separate: bool,
    xlogx: Floats,
    entropies: Floats,
) -> bool:
    """Fill in the entropies, and return whether all are done. Those too slow to spread in one call are left as NaN."""
    effort, widest = _CELLS_A_CALL, 0
    for n_across in across:
        widest = max(widest, n_across)
    column_totals = np.empty(widest + 1)
    for place in range(len(down)):
        n_down, n_across, start, stop = down[place], across[place], starts[place], starts[place + 1]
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
    return effort > 0
