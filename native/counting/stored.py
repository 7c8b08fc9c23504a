"""A table's cells that are not 0. Work on these takes time and memory by their number, for a dense table too."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.tabular.table import Table

_CELLS_PER_PIECE = 1 << 17
_CELLS_A_NON_ZERO = 16


class Stored(NamedTuple):
    """Those of a range of columns, column after column and by ascending row. Missing values are among them."""

    columns: Indices
    """From 0 for the first of the range."""
    rows: Indices
    values: Floats
    width: int

    def where(self, kept: Mask) -> "Stored":
        return Stored(self.columns[kept], self.rows[kept], self.values[kept], self.width)

    def counts(self) -> Indices:
        """For each column."""
        return np.bincount(self.columns, minlength=self.width)


def is_thin(table: Table) -> bool:
    """Whether it is so sparse that the kernels, which visit every cell, would lose."""
    matrix: Any = table.values
    return table.is_sparse and _CELLS_A_NON_ZERO * matrix.nnz < table.n_samples * table.n_features


def stored_pieces(table: Table, cost: int = 1) -> list[tuple[int, int]]:
    """Ranges of columns that each fit the processor's cache, if a stored cell takes `cost` numbers."""
    matrix: Any = table.values
    sizes = np.diff(matrix.indptr) if table.is_sparse else np.full(table.n_features, table.n_samples)
    return spans_of_sizes(sizes + 1, _CELLS_PER_PIECE // cost)


def stored_cells(table: Table, start: int, stop: int) -> Stored:
    block: Any = table.values[:, start:stop]
    if not table.is_sparse:
        columns, rows = (block.T != 0).nonzero()
        return Stored(columns, rows, block[rows, columns].astype(np.float64, copy=False), stop - start)
    block.sum_duplicates()  # of a copy
    stored = Stored(owners_of(block.indptr), block.indices.astype(np.int64), block.data.astype(float), stop - start)
    return stored.where(stored.values != 0)


def spans_of_sizes(sizes: Indices, enough: int) -> list[tuple[int, int]]:
    """Cut items of these sizes into (start, stop) pairs. Each holds less than `enough`, but for its last item."""
    if sizes.sum() <= enough:
        return [(0, len(sizes))] * bool(len(sizes))
    piece_of = (sizes.cumsum() - sizes) // max(1, enough)
    return list(pairwise([*np.flatnonzero(opens_run(piece_of)).tolist(), len(sizes)]))


def starts_of(sizes: Array) -> Indices:
    """Where each starts, of runs of these sizes laid end to end, with the end last."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=starts[1:])
    return starts


def owners_of(starts: Indices) -> Indices:
    """The run of each place."""
    return np.arange(len(starts) - 1).repeat(starts[1:] - starts[:-1])


def ranges(firsts: Indices, sizes: Indices) -> tuple[Indices, Indices]:
    """Ranges laid end to end: for each of their numbers which range it is in, and the number."""
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(len(owners)) + (firsts - (sizes.cumsum() - sizes))[owners]


def opens_run(*keys: Array) -> Mask:
    """Where any of the keys differs from the one before, and at the first place."""
    opens = np.ones(len(keys[0]), bool)
    opens[1:] = keys[0][1:] != keys[0][:-1]
    for key in keys[1:]:
        opens[1:] |= key[1:] != key[:-1]
    return opens


class Distinct(NamedTuple):
    """The distinct known values of each column, 0 included where it occurs, column after column and ascending."""

    columns: Indices
    values: Floats
    of_cell: Indices
    """The place of each stored cell's value."""
    of_zero: Indices
    """That of 0, for each of the columns that have it."""


def distinct_values(known: Stored, with_zero: Indices) -> Distinct:
    """`known` has no missing value, and the columns `with_zero` have cells that are not stored."""
    columns, values = np.concatenate((known.columns, with_zero)), np.append(known.values, np.zeros(len(with_zero)))
    order = values.argsort()
    order = order[columns[order].astype(np.min_scalar_type(known.width)).argsort(kind="stable")]
    columns, values, places = columns[order], values[order], np.empty_like(order)
    opens = opens_run(columns, values)
    places[order] = opens.cumsum() - 1
    return Distinct(columns[opens], values[opens], places[: len(known.rows)], places[len(known.rows) :])
