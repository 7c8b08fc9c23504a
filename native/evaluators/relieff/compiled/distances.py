"""Manhattan distances from a few rows to all are vectorised across rows, so each sum keeps its order of columns."""

from typing import NamedTuple

import numpy as np

from fsparity.native.evaluators.relieff.compiled.scaling import difference
from fsparity.native.evaluators.relieff.scaling import NUMERIC, Scaling
from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Floats, Indices, Mask

_ROWS_PER_TILE = 256
_GROUP = 8
_STEPS_PER_PIECE = 1 << 28
_FEWEST_STEPS_PER_THREAD = 1 << 22
_FEWEST_QUERIES_PER_PIECE = 16
CELLS_PER_CHUNK = 1 << 16
LANES = 32
"""Rows are padded to a multiple of this, which spares the vector loops their remainders."""


class Panel(NamedTuple):
    values: Floats
    """The scaled values are laid out as columns by padded rows."""
    plain: Mask
    """This and `missing_cost` have a place for each column, and mean the same as in `Scaling`."""
    missing_cost: Floats


def padded(n_samples: int) -> int:
    return -(-n_samples // LANES) * LANES


def query_pieces(n_queries: int, steps_per_query: int, workers: Workers) -> list[tuple[int, int]]:
    share = max(-(-n_queries // workers.n_jobs), _FEWEST_STEPS_PER_THREAD // steps_per_query)
    return spans(n_queries, min(share, max(_FEWEST_QUERIES_PER_PIECE, _STEPS_PER_PIECE // steps_per_query)))


def aligned_zeros(n_rows: int, n_columns: int) -> Floats:
    """Return zeros that start on a cache line, as a vector load that straddles two cache lines costs double.

    There is room for one more load of 64 numbers after their end.
    """
    memory = np.zeros(n_rows * n_columns + 8 + 64)
    skip = -memory.ctypes.data % 64 // 8
    return memory[skip : skip + n_rows * n_columns].reshape(n_rows, n_columns)


@kernel
def _transpose_into(scaled: Floats, panel: Floats) -> None:
    for first in range(0, len(scaled), 8):
        for column in range(scaled.shape[1]):
            for row in range(first, min(first + 8, len(scaled))):
                panel[column, np.uint64(row)] = scaled[np.uint64(row), column]


def make_panel(scaling: Scaling, rows: Indices, columns: Indices) -> Panel:
    values = aligned_zeros(len(columns), padded(len(rows)))
    for start, stop in spans(len(columns), max(8, CELLS_PER_CHUNK // len(rows))):
        _transpose_into(scaling.scaled(rows, columns[start:stop]), values[start:stop])
    return Panel(values, scaling.plain[columns], scaling.missing_cost[columns])


@step
def _add_plain_group(panel: Floats, first: int, query: int, start: int, sums: Floats) -> None:
    """Add the differences in the eight columns from `first` to `sums`, which are for the rows from `start`."""
    a0, a1, a2, a3 = panel[first, query], panel[first + 1, query], panel[first + 2, query], panel[first + 3, query]
    a4, a5, a6, a7 = panel[first + 4, query], panel[first + 5, query], panel[first + 6, query], panel[first + 7, query]
    for at in range(len(sums)):
        row = np.uint64(start + at)
        total = sums[at] + abs(panel[first, row] - a0) + abs(panel[first + 1, row] - a1)
        total = total + abs(panel[first + 2, row] - a2) + abs(panel[first + 3, row] - a3)
        total = total + abs(panel[first + 4, row] - a4) + abs(panel[first + 5, row] - a5)
        sums[at] = total + abs(panel[first + 6, row] - a6) + abs(panel[first + 7, row] - a7)


@step
def _add_column(values: Floats, own: float, plain: bool, missing_cost: float, sums: Floats) -> None:
    if plain:
        for row in range(len(sums)):
            sums[row] += abs(values[row] - own)
    elif missing_cost == NUMERIC and own == own:
        to_missing = difference(own, np.nan, NUMERIC)
        for row in range(len(sums)):
            gap = abs(values[row] - own)
            sums[row] += gap if gap == gap else to_missing
    else:
        for row in range(len(sums)):
            sums[row] += difference(own, values[row], missing_cost)


@kernel
def add_distances(panel: Panel, queries: Indices, distances: Floats, first_row: int, last_row: int) -> None:
    """Add the panel's differences to `distances`, queries by rows, for rows from `first_row` to before `last_row`."""
    values, plain, missing_cost = panel
    for start in range(first_row, last_row, _ROWS_PER_TILE):
        stop, column = min(start + _ROWS_PER_TILE, last_row), 0
        while column < len(values):
            n_plain = 0
            while n_plain < _GROUP and column + n_plain < len(values) and plain[column + n_plain]:
                n_plain += 1
            for place in range(len(queries)):
                sums, query = distances[place, start:stop], queries[place]
                if n_plain == _GROUP:
                    _add_plain_group(values, column, query, start, sums)
                else:
                    own = values[column, query]
                    _add_column(values[column, start:stop], own, plain[column], missing_cost[column], sums)
            column += _GROUP if n_plain == _GROUP else 1
