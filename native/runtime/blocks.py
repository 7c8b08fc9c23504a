"""Copies a few columns at a time into a cache-sized buffer, whatever the table's type and memory order."""

from collections.abc import Iterator

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.core.table import Table
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import spans

_CELLS_PER_BLOCK = 1 << 15
_CELLS_PER_PIECE = 1 << 21
_LINE = 8  # the float64 values in one cache line


@kernel
def _gather(values: Array, rows: Indices, first: int, block: Floats) -> None:
    width = len(block)
    in_lines = width - width % _LINE if values.strides[1] < values.strides[0] else 0
    for column in range(0, in_lines, _LINE):
        for place in range(len(rows)):
            row = np.uint64(rows[place])  # unsigned indices spare the check for negative ones
            for lane in range(_LINE):
                block[np.uint64(column + lane), place] = values[row, np.uint64(first + column + lane)]
    for column in range(in_lines, width):
        for place in range(len(rows)):
            block[np.uint64(column), place] = values[np.uint64(rows[place]), np.uint64(first + column)]


def read_only(array: Array) -> Array:
    """Numba compiles anew for read-only arrays, which pandas hands out; so treat all as read-only."""
    view = array.view()
    view.flags.writeable = False
    return view


def rows_by_class(table: Table) -> tuple[Indices, Indices]:
    """The rows grouped by class, each group in row order, and where each group starts, with the end last."""
    small = table.labels.astype(np.min_scalar_type(table.n_classes))  # NumPy sorts small integers by radix
    starts = np.concatenate(([0], np.bincount(table.labels, minlength=table.n_classes).cumsum()))
    return small.argsort(kind="stable").astype(np.int64, copy=False), starts


def column_pieces(table: Table) -> list[tuple[int, int]]:
    """Ranges of columns, each a fraction of a second's work."""
    return spans(table.n_features, _whole_lines(_CELLS_PER_PIECE // table.n_samples))


def column_blocks(table: Table, rows: Indices, piece: tuple[int, int]) -> Iterator[tuple[int, Floats]]:
    """Each block's first column, and its values as columns by `rows`. The next block overwrites them."""
    start, stop = piece
    values, offset = (table.column_block(start, stop), start) if table.is_sparse else (table.values, 0)
    values = read_only(values)
    buffer = np.empty((min(_whole_lines(_CELLS_PER_BLOCK // len(rows)), stop - start), len(rows)))
    for first in range(start, stop, len(buffer)):
        block = buffer[: stop - first]
        _gather(values, rows, first - offset, block)
        yield first, block


def _whole_lines(width: int) -> int:
    return max(_LINE, width - width % _LINE)
