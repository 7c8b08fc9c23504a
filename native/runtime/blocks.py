"""This module copies a few columns at a time into a cache-sized buffer, whatever the table's type and memory order."""

from collections.abc import Iterator

import numpy as np

from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import spans
from fsparity.plumbing.arrays import Array, Floats, Indices
from fsparity.tabular.table import Table

_CELLS_PER_BLOCK, _MOST_CELLS_PER_BLOCK = 1 << 16, 1 << 22
_CELLS_PER_PIECE, _MOST_CELLS_PER_PIECE = 1 << 21, 1 << 24
_COLUMNS_WORTH_A_PASS = 128
_LINE = 8  # the float64 values in one cache line


@with_twin
def _gather(values: Array, rows: Indices, columns: Indices, block: Floats) -> None:
    block[:] = values[rows, columns[:, None]]


@_gather.twin
@kernel
def _gather_in_squares(values: Array, rows: Indices, columns: Indices, block: Floats) -> None:
    """Copy a row-major table in squares, so that each cache line is read, and written, in one go."""
    together = _LINE if values.strides[1] < values.strides[0] else 1
    for first in range(0, len(columns), together):
        stop, tiled = min(first + together, len(columns)), 0
        if stop - first == _LINE:
            tiled = len(rows) - len(rows) % _LINE
            for top in range(0, tiled, _LINE):
                for at in range(first, stop):
                    column = np.uint64(columns[at])  # unsigned indices spare the check for negative ones
                    for step in range(_LINE):
                        place = np.uint64(top + step)
                        block[np.uint64(at), place] = values[np.uint64(rows[place]), column]
        for at in range(first, stop):
            column, gathered = np.uint64(columns[at]), block[at]
            for rest in range(tiled, len(rows)):
                gathered[np.uint64(rest)] = values[np.uint64(rows[np.uint64(rest)]), column]


def read_only(array: Array) -> Array:
    """Return a read-only view. Numba compiles anew for the read-only arrays that pandas gives, so all are made so."""
    view = array.view()
    view.flags.writeable = False
    return view


def rows_by_class(labels: Indices, n_classes: int) -> tuple[Indices, Indices]:
    """Return the labelled rows, sorted stably by class, and where each class starts, followed by the end."""
    shifted = labels + 1
    ends = np.bincount(shifted, minlength=n_classes + 1).cumsum()
    small = shifted.astype(np.min_scalar_type(n_classes))  # NumPy sorts small integers by radix
    return small.argsort(kind="stable").astype(np.int64, copy=False)[ends[0] :], ends - ends[0]


def column_pieces(table: Table) -> list[tuple[int, int]]:
    """Return ranges of columns that take under a second each. Tall tables get more, as thin strips read slowly."""
    tall_width = 0 if table.is_sparse else min(_COLUMNS_WORTH_A_PASS, _MOST_CELLS_PER_PIECE // table.n_samples)
    return spans(table.n_features, _whole_lines(max(_CELLS_PER_PIECE // table.n_samples, tall_width)))


def column_blocks(table: Table, rows: Indices, columns: Indices) -> Iterator[tuple[Indices, Floats]]:
    """Yield blocks of the ascending `columns`, with their values as columns by `rows`. Each overwrites the last."""
    if len(columns) == 0:
        return
    offset = columns[0] if table.is_sparse else 0
    values = read_only(table.column_block(offset, columns[-1] + 1) if table.is_sparse else table.values)
    width = min(_whole_lines(_CELLS_PER_BLOCK // len(rows)), max(1, _MOST_CELLS_PER_BLOCK // len(rows)))
    buffer = np.empty((min(width, len(columns)), len(rows)))
    for start, stop in spans(len(columns), len(buffer)):
        _gather(values, rows, columns[start:stop] - offset, buffer[: stop - start])
        yield columns[start:stop], buffer[: stop - start]


def _whole_lines(width: int) -> int:
    return max(_LINE, width - width % _LINE)
