"""This module sums over tables of joint counts, whose last row and column (for missing) Weka first spreads out.

Only cells that can get a count are visited: adding the others' zeros would change no sum.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fsparity.native.counting.joint_counts import ACROSS, COUNT, DOWN
from fsparity.native.counting.stored import opens_run, owners_of, ranges, spans_of_sizes, starts_of
from fsparity.native.numerics.logarithm import xlogx_of_all
from fsparity.native.numerics.sums import sums_by
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask

_CELLS_PER_PIECE = 1 << 17


class Sums(NamedTuple):
    of_rows: Floats
    """Each table has here the sum of x ln x over its row totals."""
    of_cells: Floats
    column_totals: Floats


class JointTables:
    """`JointTables` takes a `Measure`'s input and the numbers of levels. It numbers rows and columns across tables."""

    def __init__(self, cells: Array, starts: Indices, n_down: Indices, n_across: Indices) -> None:
        self.column_starts = starts_of(n_across + 1)
        self._n_tables, self._missing_column = len(n_down), self.column_starts[1:] - 1
        self._table_of_cell = tables = owners_of(starts)
        opens_row = opens_run(tables, cells[:, DOWN])
        self._rows, self._columns = opens_row.cumsum() - 1, self.column_starts[tables] + cells[:, ACROSS]
        self._counts, self._table_of_row = cells[:, COUNT].astype(np.int64), tables[opens_row]
        self._row_totals = sums_by(self._rows, self._counts, 0)
        self._column_totals = sums_by(self._columns, self._counts, self.column_starts[-1])
        self._in_missing_row = cells[:, DOWN] == n_down[tables]
        self._in_missing_column = cells[:, ACROSS] == n_across[tables]

    def sums(self, xlogx: Floats, spreading: bool, workers: Workers) -> Sums:
        of_rows = sums_by(self._table_of_row, xlogx[self._row_totals.astype(np.int64)], self._n_tables)
        sums = Sums(of_rows, self._total(xlogx[self._counts]), self._column_totals.copy())
        if spreading and (self._in_missing_row.any() or self._in_missing_column.any()):
            self._spread(sums, xlogx, workers)
        return sums

    def _total(self, of_cells: Array) -> Floats:
        return sums_by(self._table_of_cell, of_cells, self._n_tables)

    def _spread(self, sums: Sums, xlogx: Floats, workers: Workers) -> None:
        """Overwrite the `sums` of the tables that have something to spread, and somewhere to spread it."""
        counts, known = self._counts, ~self._in_missing_row & ~self._in_missing_column
        rows_known, columns_known, both_known = (
            self._total(counts * counted) for counted in (~self._in_missing_row, ~self._in_missing_column, known)
        )
        spreads = (both_known < self._total(counts)) & (rows_known > 0) & (columns_known > 0)
        missing_row = sums_by(self._columns, counts * self._in_missing_row, len(self._column_totals))
        missing_column = sums_by(self._rows, counts * self._in_missing_column, 0)
        corner = missing_row[self._missing_column]
        sums.of_rows[spreads] = sums.of_cells[spreads] = sums.column_totals[spreads[owners_of(self.column_starts)]] = 0
        for rows, columns, own in self._cells_to_fill(spreads, missing_row > 0, missing_column > 0):
            tables = self._table_of_row[rows]
            spread = own + (self._row_totals[rows] / rows_known[tables]) * missing_row[columns]
            spread += (self._column_totals[columns] / columns_known[tables]) * missing_column[rows]
            spread += (own / np.maximum(both_known[tables], 1)) * corner[tables]
            opens_row = opens_run(rows)
            np.add.at(sums.of_rows, tables[opens_row], xlogx_of_all(sums_by(opens_row.cumsum() - 1, spread, 0), xlogx))
            np.add.at(sums.of_cells, tables, xlogx_of_all(spread, xlogx))
            np.add.at(sums.column_totals, columns, spread)
            workers.checkpoint()
        keeps_corner = spreads & (both_known == 0)
        sums.column_totals[self._missing_column[keeps_corner]] = corner[keeps_corner]
        for summed in (sums.of_rows, sums.of_cells):
            summed[keeps_corner] += xlogx_of_all(corner[keeps_corner], xlogx)

    def _cells_to_fill(self, spreads: Mask, receives: Mask, gives: Mask) -> Iterator[tuple[Indices, Indices, Floats]]:
        """Yield the row, column and count of each cell to fill, in order and a few rows at a time.

        A row that `gives` fills every column, and any other its own cells and each column that `receives`.
        """
        n_columns, is_spread = len(receives), spreads[self._table_of_cell] & ~self._in_missing_row
        rows, own = self._rows[is_spread & opens_run(self._rows)], is_spread & ~self._in_missing_column
        own_keys, own_counts = self._rows[own] * n_columns + self._columns[own], self._counts[own]
        receives[self._missing_column] = False
        listed = np.append(np.arange(n_columns), np.flatnonzero(receives))
        receiving, tables = n_columns + starts_of(receives)[self.column_starts], self._table_of_row[rows]
        firsts = np.where(gives[rows], self.column_starts[tables], receiving[tables])
        sizes = np.where(gives[rows], self._missing_column[tables], receiving[tables + 1]) - firsts
        for start, stop in spans_of_sizes(sizes + 1, _CELLS_PER_PIECE):
            places, at = ranges(firsts[start:stop], sizes[start:stop])
            some = slice(*own_keys.searchsorted(np.array([rows[start], rows[stop - 1] + 1]) * n_columns))
            keys = np.sort(np.append(rows[start + places] * n_columns + listed[at], own_keys[some]), kind="stable")
            keys = keys[opens_run(keys)]
            counts = np.zeros(len(keys))
            counts[keys.searchsorted(own_keys[some])] = own_counts[some]
            yield *np.divmod(keys, n_columns), counts
