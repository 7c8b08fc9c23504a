"""With continuous columns, neighbours are found from values rounded to integers, which add up several times as fast."""

import numpy as np

from fsparity.native.evaluators.relieff.compiled.distances import CELLS_PER_CHUNK, aligned_zeros, query_pieces
from fsparity.native.evaluators.relieff.compiled.strips import Rounding, nothing_held, offer_rows
from fsparity.native.evaluators.relieff.neighbours import Layout
from fsparity.native.evaluators.relieff.scaling import Scaling
from fsparity.native.runtime.jit import kernel, routine, step
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Array, Floats, Indices

_UNITS = 2.0**23
_COLUMNS_PER_SUM = 128  # so many values of up to _UNITS fit 32 bits
_TILE, _GROUP, _QUERIES_PER_STRIP = 256, 8, 16
_PROBED = 128
_MOST_ROWS_TO_MIRROR = 2048  # the distances between this many rows take 32 MB


def distances_seldom_tie(scaling: Scaling, rows: Indices) -> bool:
    """Judge from a sample of the table whether distances seldom tie.

    Each tie costs an exact distance, so the answer affects only the speed.
    """
    corner = scaling.scaled(rows[:: -(-len(rows) // _PROBED)], scaling.varying[:_PROBED])
    return bool((np.diff(np.sort(np.abs(corner - corner[0]).sum(axis=1))) < 1e-9).mean() < 0.05)


@kernel
def _round_into(scaled: Floats, tile: Array, first_column: int, totals: Floats) -> None:
    """Write `scaled`, rows by columns, into `tile`, columns by rows, and add each row's values to its total."""
    for first in range(0, len(scaled), 16):
        for column in range(scaled.shape[1]):
            for place in range(first, min(first + 16, len(scaled))):
                row = np.uint64(place)
                rounded = np.rint(scaled[row, column] * _UNITS)
                tile[np.uint64(first_column + column), row] = np.int32(rounded)
                totals[row] += rounded


@step
def _group_at(cells: Array, at: int) -> tuple[int, int, int, int, int, int, int, int]:
    """Return one row's values in the eight columns from `at`. Unsigned indices spare the check for negative ones."""
    c0, c1, c2, c3 = np.uint64(at), np.uint64(at + _TILE), np.uint64(at + 2 * _TILE), np.uint64(at + 3 * _TILE)
    half = np.uint64(4 * _TILE)
    return (
        cells[c0],
        cells[c1],
        cells[c2],
        cells[c3],
        cells[c0 + half],
        cells[c1 + half],
        cells[c2 + half],
        cells[c3 + half],
    )


@step
def _maxima(a: tuple[int, ...], b: tuple[int, ...]) -> int:
    low = max(a[0], b[0]) + max(a[1], b[1]) + max(a[2], b[2]) + max(a[3], b[3])
    return low + max(a[4], b[4]) + max(a[5], b[5]) + max(a[6], b[6]) + max(a[7], b[7])


@routine
def _add_maxima(
    cells: Array, own_cells: Indices, tile: int, first_row: int, start: int, stop: int, sums: Array
) -> None:
    """Add max(query's value, row's value), over the columns from `start` to before `stop`, to `sums`.

    `sums` is queries by a tile's rows, flat. `cells` is all tiles, flat; `own_cells` says where each query's first
    column lies in it, and `tile` where the tile starts. Two queries at a time halve the loads.
    """
    for column in range(start * _TILE, stop * _TILE, _GROUP * _TILE):
        for place in range(0, len(own_cells), 2):
            first, second = _group_at(cells, own_cells[place] + column), _group_at(cells, own_cells[place + 1] + column)
            for row in range(first_row, _TILE):
                values = _group_at(cells, tile + column + row)
                sums[np.uint64(place * _TILE + row)] += _maxima(values, first)
                sums[np.uint64(place * _TILE + _TILE + row)] += _maxima(values, second)


@kernel
def _measure(tiles: Array, totals: Floats, queries: Indices, first_row: int, sums: Array, strip: Floats) -> None:
    """Fill in `strip`, queries by rows, with the distances to the rows from `first_row` onwards.

    `tiles` is tiles by columns by rows, and `totals` sums each row.
    |a - b| is 2 max(a, b) - a - b, which leaves two operations for each pair of values.
    """
    cells, width, own_cells = tiles.reshape(-1), tiles.shape[1], np.zeros(len(queries) + len(queries) % 2, np.int64)
    for place in range(len(queries)):
        own_cells[place] = queries[place] // _TILE * width * _TILE + queries[place] % _TILE
    for top in range(first_row - first_row % _TILE, len(totals), _TILE):
        skipped = max(0, first_row - top)
        for first in range(0, width, _COLUMNS_PER_SUM):
            sums[: len(own_cells) * _TILE] = 0
            _add_maxima(cells, own_cells, top * width, skipped, first, min(first + _COLUMNS_PER_SUM, width), sums)
            for place in range(len(queries)):
                own_total = totals[queries[place]]
                for row in range(skipped, _TILE):
                    at = np.uint64(top + row)
                    before = strip[place, at] if first else -own_total - totals[at]
                    strip[place, at] = before + 2.0 * sums[np.uint64(place * _TILE + row)]


class RoundedFinder:
    """This finder serves tables whose varying columns are all plain, as `Scaling` defines it."""

    def __init__(self, scaling: Scaling, layout: Layout, workers: Workers) -> None:
        rows, columns = layout.rows, scaling.varying
        n_tiles, width = -(-len(rows) // _TILE), -(-len(columns) // _GROUP) * _GROUP
        self._tiles = aligned_zeros(n_tiles * width, _TILE // 2).view(np.int32).reshape(n_tiles, width, _TILE)

        def round_columns(span: tuple[int, int]) -> Floats:
            totals, own = np.zeros(n_tiles * _TILE), columns[slice(*span)]
            for tile, (top, bottom) in zip(self._tiles, spans(len(rows), _TILE), strict=True):
                _round_into(scaling.scaled(rows[top:bottom], own), tile, span[0], totals[top:])
            return totals

        self._totals = np.sum(workers.map(round_columns, spans(len(columns), CELLS_PER_CHUNK // _TILE)), axis=0)
        # Rounding moves each of two distances by a unit a column at most, and Weka's sums move them by far less.
        doubt = 2 * len(columns) * (1 + len(columns) * 2.0**-28) + 1
        self._layout, self._rounding = layout, Rounding(doubt, scaling.values, rows, columns, scaling.low, scaling.span)

    def find(self, queries: Indices, neighbours: Array, workers: Workers, done: int, total: int) -> None:
        if len(queries) == len(self._layout.rows) <= _MOST_ROWS_TO_MIRROR:
            neighbours[:] = self._by_halves(np.zeros_like(neighbours), workers)[queries]
            return
        held, starts = nothing_held(neighbours, self._layout, is_rounded=True), self._layout.class_starts

        def work(span: tuple[int, int]) -> None:
            strip = aligned_zeros(_QUERIES_PER_STRIP, len(self._totals))
            sums = aligned_zeros(_QUERIES_PER_STRIP, _TILE // 2).view(np.int32).reshape(-1)
            for start in range(*span, len(strip)):
                part = slice(start, min(start + len(strip), span[1]))
                _measure(self._tiles, self._totals, queries[part], 0, sums, strip)
                offer_rows(strip, queries[part], 0, starts, held, start, self._rounding)
            progress.advance("Finding neighbours", done + span[1], total)

        workers.map(work, query_pieces(len(queries), self._tiles.size + len(self._totals), workers))

    def _by_halves(self, neighbours: Array, workers: Workers) -> Array:
        """Fill in and return the neighbours of every row, in the layout's order. Each pair is measured only once."""
        n_rows, held = len(neighbours), nothing_held(neighbours, self._layout, is_rounded=True)
        distances = aligned_zeros(n_rows, len(self._totals))

        def measure(span: tuple[int, int]) -> None:
            start, stop = span
            sums = aligned_zeros(_QUERIES_PER_STRIP, _TILE // 2).view(np.int32).reshape(-1)
            _measure(self._tiles, self._totals, np.arange(start, stop), start, sums, distances[start:stop])
            distances[stop:, start:stop] = distances[start:stop, stop:n_rows].T

        def fill(span: tuple[int, int]) -> None:
            strip, starts = distances[slice(*span)], self._layout.class_starts
            offer_rows(strip, np.arange(*span), 0, starts, held, span[0], self._rounding)

        workers.map(measure, spans(n_rows, _QUERIES_PER_STRIP), "Finding neighbours")
        workers.map(fill, spans(n_rows, 2 * _QUERIES_PER_STRIP))
        return neighbours
