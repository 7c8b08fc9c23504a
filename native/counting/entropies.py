"""The entropies of pairs of variables, with missing values spread over the others as Weka spreads them."""

from typing import NamedTuple

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.native.counting.joint_counts import ACROSS, COUNT, DOWN, JointCounter, Variable
from fsparity.native.numerics.logarithm import xlogx_of
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.jit import kernel, routine, step
from fsparity.native.runtime.workers import Workers

NEGLIGIBLE = 1e-6
"""Weka takes a smaller entropy, in the units of `Entropies`, to be 0."""

_DOWN, _ACROSS, _SHARED = range(3)


class Entropies(NamedTuple):
    """For each pair's table of joint counts, in nats times minus the number of rows."""

    down: Floats
    """Of the variable that runs down the table."""
    across: Floats
    shared: Floats
    """Their mutual information."""


@step
def _write(row_sum: float, cell_sum: float, column_totals: Floats, xlogx: Floats, entropies: Floats) -> None:
    """Fill in one pair's three `entropies`. The two sums add up x ln x over the row totals and over the cells."""
    total, column_sum = 0.0, 0.0
    for column in range(len(column_totals)):
        total += column_totals[column]
        column_sum += xlogx_of(column_totals[column], xlogx)
    of_total = xlogx_of(total, xlogx)
    entropies[_DOWN], entropies[_ACROSS] = row_sum - of_total, column_sum - of_total
    entropies[_SHARED] = (column_sum - of_total) - (cell_sum - row_sum)


@routine
def _write_spread(cells: Array, n_down: int, n_across: int, xlogx: Floats, entropies: Floats) -> bool:
    """Fill in `entropies` with the table's last row and column, those for missing, spread over the rest.

    Returns False, and does nothing, if either variable has no known value.
    """
    row_totals, column_totals = np.zeros(n_down + 1), np.zeros(n_across + 1)
    missing_row, both_known, n_samples = np.zeros(n_across + 1), 0.0, 0.0
    for cell in range(len(cells)):
        row, column, count = cells[cell, DOWN], cells[cell, ACROSS], cells[cell, COUNT]
        row_totals[row] += count
        column_totals[column] += count
        n_samples += count
        if row == n_down:
            missing_row[column] = count
        elif column < n_across:
            both_known += count
    rows_known, columns_known = n_samples - row_totals[n_down], n_samples - column_totals[n_across]
    if rows_known == 0 or columns_known == 0:
        return False
    corner, counts, spread_totals = missing_row[n_across], np.empty(n_across + 1), np.zeros(n_across + 1)
    row_sum, cell_sum, cell = 0.0, 0.0, 0
    for row in range(n_down):
        counts[:] = 0
        while cell < len(cells) and cells[cell, DOWN] == row:
            counts[cells[cell, ACROSS]] = cells[cell, COUNT]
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
    _write(row_sum, cell_sum, spread_totals, xlogx, entropies)
    return True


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
    """`variables` by the three entropies. The first three arguments are those of a `Measure`."""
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
        if not (spreading and _write_spread(cells[start:stop], n_down, n_across, xlogx, entropies[place])):
            _write(row_sum, cell_sum, column_totals[: n_across + 1], xlogx, entropies[place])
    return entropies


class PairEntropies:
    """Which variable runs down a table shows in the last bit, so callers choose."""

    def __init__(self, codes: Codes, workers: Workers, missing_separate: bool) -> None:
        self._codes, self._missing_separate = codes, missing_separate
        self._counter = JointCounter(codes.values, codes.n_states, codes.labels, codes.n_classes, workers)

    def with_class(self) -> Entropies:
        """Of every variable, which runs down, with the class."""
        return self._measure(self._counter.target, self._codes.n_classes, np.arange(len(self._codes.columns)), 0)

    def between(self, variable: int, others: Indices, split: int) -> Entropies:
        """`variable` runs down its tables with the `others` below `split`, and across those with the rest."""
        return self._measure(self._counter.variable(variable), int(self._codes.n_levels[variable]), others, split)

    def _measure(self, pivot: Variable, pivot_levels: int, variables: Indices, split: int) -> Entropies:
        settings = (self._codes.n_levels, pivot_levels, split, self._missing_separate, self._codes.xlogx)
        measured = self._counter.measure(
            pivot, variables, split, lambda of, cells, at: _entropies(of, cells, at, *settings)
        )
        return Entropies(*measured.reshape(-1, 3).T)
