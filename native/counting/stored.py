"""This module works on a table's non-zero cells. Time and memory follow their number, for a dense table too."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from fsparity.blocks.matrix import stored_in
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.tabular.table import Table

_CELLS_PER_PIECE = 1 << 17
_CELLS_A_NON_ZERO = 16


class Stored(NamedTuple):
    """`Stored` holds the non-zero and missing cells of a range of columns, sorted by column and then by row."""

    columns: Indices
    """Columns are numbered from 0 at the start of the range."""
    rows: Indices
    values: Floats
    width: int

    def where(self, kept: Mask) -> "Stored":
        return Stored(self.columns[kept], self.rows[kept], self.values[kept], self.width)

    def counts(self) -> Indices:
        """Return the number of stored cells in each column."""
        return np.bincount(self.columns, minlength=self.width)


def is_thin(table: Table) -> bool:
    """Return whether the table is so sparse that the kernels, which visit every cell, would be slower."""
    if isinstance(table.values, np.ndarray):
        return False
    return _CELLS_A_NON_ZERO * n_stored(table) < table.n_samples * table.n_features


def n_stored(table: Table) -> int:
    """Return the number of cells that the table stores, which for a dense one is all."""
    by_column = stored_in(table.values)
    return table.n_samples * table.n_features if by_column is None else int(by_column.sum())


def stored_pieces(table: Table, cost: int = 1) -> list[tuple[int, int]]:
    """Return ranges of columns that each fit the processor's cache, if a stored cell takes `cost` numbers."""
    matrix: Any = table.values
    sizes = np.diff(matrix.indptr) if table.is_sparse else np.full(table.n_features, table.n_samples)
    return spans_of_sizes(sizes + 1, _CELLS_PER_PIECE // cost)


def stored_cells(table: Table, start: int, stop: int) -> Stored:
    block: Any = table.values[:, start:stop]
    if not table.is_sparse:
        columns, rows = (block.T != 0).nonzero()
        return Stored(columns, rows, block[rows, columns].astype(np.float64, copy=False), stop - start)
    block.sum_duplicates()  # the slice is a copy, so the table is unchanged
    stored = Stored(owners_of(block.indptr), block.indices.astype(np.int64), block.data.astype(float), stop - start)
    return stored.where(stored.values != 0)


def spans_of_sizes(sizes: Indices, enough: int) -> list[tuple[int, int]]:
    """Cut items of these sizes into (start, stop) spans. Without its last item, each holds less than `enough`."""
    if sizes.sum() <= enough:
        return [(0, len(sizes))] * bool(len(sizes))
    piece_of = (sizes.cumsum() - sizes) // max(1, enough)
    return list(pairwise([*np.flatnonzero(opens_run(piece_of)).tolist(), len(sizes)]))


def starts_of(sizes: Array) -> Indices:
    """Lay runs of these sizes end to end, and return where each starts, followed by the end."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=starts[1:])
    return starts


def owners_of(starts: Indices) -> Indices:
    """Return for each place the index of the run that it lies in."""
    return np.arange(len(starts) - 1).repeat(starts[1:] - starts[:-1])


def ranges(firsts: Indices, sizes: Indices) -> tuple[Indices, Indices]:
    """Lay the ranges end to end, and return the range that each number came from, and the numbers themselves."""
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(len(owners)) + (firsts - (sizes.cumsum() - sizes))[owners]


def opens_run(*keys: Array) -> Mask:
    """Flag the first place, and every place at which any key differs from the place before."""
    opens = np.ones(len(keys[0]), bool)
    opens[1:] = keys[0][1:] != keys[0][:-1]
    for key in keys[1:]:
        opens[1:] |= key[1:] != key[:-1]
    return opens


class Distinct(NamedTuple):
    """`Distinct` lists each column's distinct known values in ascending order, including 0 where it occurs."""

    columns: Indices
    values: Floats
    of_cell: Indices
    """Each stored cell has here the place of its value in `values`."""
    of_zero: Indices
    """Each column that holds a 0 has here the place of that 0 in `values`."""


def distinct_values(known: Stored, with_zero: Indices) -> Distinct:
    """Find each column's distinct values. `known` has no NaN, and the columns `with_zero` have unstored cells."""
    columns, values = np.concatenate((known.columns, with_zero)), np.append(known.values, np.zeros(len(with_zero)))
    order = values.argsort()
    order = order[columns[order].astype(np.min_scalar_type(known.width)).argsort(kind="stable")]
    columns, values, places = columns[order], values[order], np.empty_like(order)
    opens = opens_run(columns, values)
    places[order] = opens.cumsum() - 1
    return Distinct(columns[opens], values[opens], places[: len(known.rows)], places[len(known.rows) :])
