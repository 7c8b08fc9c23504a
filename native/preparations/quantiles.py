"""This module tells columns of measurements and counts from codes, and cuts them into bins of equal frequency.

Equal values share the bin of their middle rank. So a value that fills most of a column keeps apart those on each side.
"""

import math
from typing import Any

import numpy as np

from fsparity.native.counting.stored import Stored, distinct_values, owners_of, stored_cells, stored_pieces
from fsparity.native.runtime.blocks import column_blocks, read_only
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.tabular.counts import MOST_CODES
from fsparity.tabular.table import Table

_FEWEST_BINS, _MOST_BINS = 3, 16
_ROWS_A_CELL = 8
_FEWEST_ROWS_OF_A_CODE = 10
_LEAST_CODE = -2
_LARGEST_CODE = _LEAST_CODE + MOST_CODES - 1
_CELLS_PER_BLOCK, _CELLS_A_LOOK = 1 << 18, 1 << 15


def n_bins(table: Table) -> int:
    """Return as many bins as leave a few rows in each cell of the table of two features and the class."""
    return min(max(round(math.sqrt(table.n_samples / table.n_classes / _ROWS_A_CELL)), _FEWEST_BINS), _MOST_BINS)


def are_quantities(table: Table) -> Mask:
    """Flag the numeric columns that hold no codes. Codes are whole numbers that are few or each fill many rows."""
    most = max(MOST_CODES, math.isqrt(table.n_samples) // 2)
    is_quantity, is_open = np.zeros(table.n_features, bool), table.n_levels == 0
    if not table.is_sparse and table.values.flags.forc and _are_small_codes(read_only(table.stored_values)):
        return is_quantity
    if not table.is_sparse:  # the first rows and the range settle nearly every column
        top = np.sort(table.values[: 2 * most], axis=0)
        is_quantity = is_open & (((top[1:] > top[:-1]).sum(axis=0) >= most) | (np.floor(top) < top).any(axis=0))
        is_open = is_open & ~is_quantity
        if is_open.any():
            is_open &= _may_be_quantities(table.values)
    if not len(columns := np.flatnonzero(is_open)):
        return np.asarray(is_quantity)
    undecided = table if len(columns) == table.n_features else table.take_columns(columns)
    for start, stop in stored_pieces(undecided):
        owners, values, counts = _histograms(stored_cells(undecided, start, stop), table.n_samples)[:3]
        n_values, n_rare, n_fractions = (
            np.bincount(owners[chosen], minlength=stop - start)
            for chosen in (counts > 0, counts < _FEWEST_ROWS_OF_A_CODE, np.floor(values) < values)
        )
        is_quantity[columns[start:stop]] = (n_values > np.where(n_rare > 0, MOST_CODES, most)) | (n_fractions > 0)
    return np.asarray(is_quantity)


def _may_be_quantities(values: Array) -> Mask:
    """Flag the columns that have a fraction, or a range with room for more whole numbers than codes can have."""
    may_be = np.fmax.reduce(values) - np.fmin.reduce(values) >= MOST_CODES
    for start, stop in spans(len(values), max(1, _CELLS_PER_BLOCK // values.shape[1])):
        may_be |= (np.floor(values[start:stop]) < values[start:stop]).any(axis=0)
    return np.asarray(may_be)


@with_twin
def _are_small_codes(cells: Array) -> bool:
    """Return whether all cells are small codes from -2 up. This quick test settles genotypes and expression levels."""
    pieces = (cells[slice(*span)] for span in spans(len(cells), _CELLS_A_LOOK))
    return all((np.clip(np.floor(piece), _LEAST_CODE, _LARGEST_CODE) == piece).all() for piece in pieces)


@_are_small_codes.twin
@kernel
def _are_small_codes_in_one_pass(cells: Array) -> bool:
    for start in range(0, len(cells), _CELLS_A_LOOK):
        n_others = 0
        for at in range(np.uint64(start), np.uint64(min(start + _CELLS_A_LOOK, len(cells)))):
            n_others += (np.floor(cells[at]) != cells[at]) | (cells[at] < _LEAST_CODE) | (cells[at] > _LARGEST_CODE)
        if n_others:
            return False
    return True


def dense_bins(table: Table, columns: Indices, workers: Workers) -> Array:
    """Return the bins of some columns of a dense table, rows by columns. They count from 0, and missing is last."""
    count, bins = n_bins(table), np.zeros((len(columns), table.n_samples), np.uint8)
    rows = np.arange(table.n_samples)

    def cut(span: tuple[int, int]) -> None:
        at = span[0]
        for some, block in column_blocks(table, rows, columns[slice(*span)]):
            _fill_in_bins(block, _borders(np.sort(block), count), bins[at : at + len(some)])
            at += len(some)

    workers.map(cut, spans(len(columns), 4 * max(1, _CELLS_PER_BLOCK // table.n_samples)), "Binning")
    return bins.T


def _borders(ascending: Array, count: int) -> Floats:
    """Return, for each column and each bin but the first, the value above which that bin starts."""
    columns, last, borders = np.arange(len(ascending))[:, None], ascending.shape[1] - 1, np.arange(1, count)
    n_known = _n_below(ascending, np.full((len(ascending), 1), np.inf), True)
    values = ascending[columns, np.minimum(borders * n_known // count, last)]
    twice_their_ranks = _n_below(ascending, values, False) + _n_below(ascending, values, True)
    opens_the_bin = twice_their_ranks * count >= 2 * borders * n_known
    return np.asarray(np.where(opens_the_bin, np.nextafter(values, -np.inf), values))


@with_twin
def _n_below(ascending: Floats, limits: Floats, or_equal: bool) -> Indices:
    """Count the values of each column that lie below each of its limits."""
    compare = np.less_equal if or_equal else np.less
    return np.array([compare(ascending, limit[:, None]).sum(axis=1) for limit in limits.T]).T


@_n_below.twin
@kernel
def _n_below_by_halving(ascending: Floats, limits: Floats, or_equal: bool) -> Indices:
    counts = np.empty(limits.shape, np.int64)
    for column in range(len(limits)):
        for place in range(limits.shape[1]):
            low, size, limit = 0, ascending.shape[1] + 1, limits[column, place]
            while size > 1:
                value = ascending[column, np.uint64(low + size // 2 - 1)]
                low, size = low + size // 2 * ((value < limit) | (or_equal & (value == limit))), size - size // 2
            counts[column, place] = low
    return counts


@with_twin
def _fill_in_bins(block: Floats, borders: Floats, bins: Array) -> None:
    is_missing = np.isnan(block)
    for border in borders.T:
        bins += block > border[:, None]
    bins -= bins.min(axis=1, where=~is_missing, initial=_MOST_BINS, keepdims=True)
    np.copyto(bins, bins.max(axis=1, where=~is_missing, initial=0, keepdims=True) + 1, where=is_missing)


@_fill_in_bins.twin
@kernel
def _fill_in_bins_in_one_pass(block: Floats, borders: Floats, bins: Array) -> None:
    padded = np.full(_MOST_BINS - 1, np.inf)  # a fixed number of comparisons lets the loop over the rows vectorise
    for column in range(len(block)):
        values, own, low, high = block[column], bins[column], _MOST_BINS, -1
        for place in range(borders.shape[1]):
            padded[place] = borders[column, place]
        for row in range(len(values)):
            value, found = values[row], 0
            for place in range(_MOST_BINS - 1):
                found += value > padded[place]
            low, high = min(low, found if value == value else _MOST_BINS), max(high, found)
            own[row] = found if value == value else _MOST_BINS
        for row in range(len(values)):
            own[row] = own[row] - low if own[row] < _MOST_BINS else max(high - low, 0) + 1


def with_sparse_bins(table: Table, is_cut: Mask) -> Array:
    """Return a sparse table's values with some columns binned. Bins count from the bin of 0, so zeros stay 0."""
    matrix: Any = table.values.astype(np.float64)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    owners, count = owners_of(matrix.indptr), n_bins(table)
    places = np.flatnonzero(is_cut[owners])
    stored = Stored(owners[places], matrix.indices[places], matrix.data[places], table.n_features)
    columns, values, counts, of_cell = _histograms(stored, table.n_samples)
    n_known = np.bincount(columns, counts, table.n_features).astype(np.int64)
    below = counts.cumsum() - counts - (n_known.cumsum() - n_known)[columns]
    bins, of_zero = (2 * below + counts) * count // (2 * n_known[columns]), np.zeros(table.n_features)
    of_zero[columns[values == 0]] = bins[values == 0]
    matrix.data[places[~np.isnan(stored.values)]] = (bins - of_zero[columns])[of_cell]
    return matrix  # type: ignore[no-any-return]


def _histograms(stored: Stored, n_samples: int) -> tuple[Indices, Array, Indices, Indices]:
    """Return the distinct values' columns, the values, their counts, and each known cell's place among them."""
    n_zeros = n_samples - stored.counts()
    distinct = distinct_values(stored.where(~np.isnan(stored.values)), np.flatnonzero(n_zeros))
    counts = np.bincount(distinct.of_cell, minlength=len(distinct.values))
    counts[distinct.of_zero] = n_zeros[n_zeros > 0]
    return distinct.columns, distinct.values, counts, distinct.of_cell
