"""These kernels compute mRMR's states, a block of dense columns at a time."""

import math

import numpy as np

from fsparity.native.counting.code_lists import code_type
from fsparity.native.preparations import states as plain_states
from fsparity.native.preparations.mdl.codes import discretise
from fsparity.native.preparations.states import LARGEST_BYTE
from fsparity.native.runtime.blocks import column_blocks, column_pieces, read_only
from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.tabular.table import Table

_FARTHEST_CODE = LARGEST_BYTE // 2
_ROWS_AT_ONCE = 32
_PADDING = 64  # or rows a power of two apart would evict each other from the cache
_MOST_CELLS_AT_ONCE = 1 << 28


@step
def _whole_range(values: Floats) -> tuple[float, float]:
    """Return the least and the greatest value if all are whole numbers, and otherwise NaN for both."""
    low, high = np.inf, -np.inf
    for value in values:
        if np.floor(value) < value:
            return np.nan, np.nan
        low = value if value < low else low
        high = value if value > high else high
    return low, high


@step
def _one_deviation_around_mean(values: Floats) -> tuple[float, float]:
    total, count, squares = 0.0, 0, 0.0
    for value in values:
        total += value if value == value else 0.0
        count += value == value
    mean = total / count
    for value in values:
        squares += (value - mean) * (value - mean) if value == value else 0.0
    deviation = math.sqrt(squares / (count - 1)) if count > 1 else 0.0
    return mean - deviation, mean + deviation


@kernel
def _encode(block: Floats, cut_anyway: Mask, states: Array, fractional: Mask, wide: Mask) -> None:
    """Fill in `states` from `block`, both columns by rows. Missing is the last state.

    Columns of whole numbers too far apart for one byte are only marked as `wide`.
    """
    for column in range(len(block)):
        values, column_states = block[column], states[column]
        low, high = _whole_range(values)
        if low != low or (cut_anyway[column] and low <= high):
            fractional[column] = True
            low, high = _one_deviation_around_mean(values)
            for row in range(len(values)):
                value = values[row]
                column_states[row] = 1 + int(value > high) - int(value < low) if value == value else 3
        elif high - low < LARGEST_BYTE:
            missing = max(high - low + 1, 0.0)
            for row in range(len(values)):
                column_states[row] = int(values[row] - low if values[row] == values[row] else missing)
        else:
            wide[column] = True


@kernel
def _copy_codes(values: Array, states: Array) -> bool:
    """Fill in `states` from a row-major table of small whole numbers, row by row. Return False at any other value."""
    (n_samples, n_features), strip = values.shape, np.empty((_ROWS_AT_ONCE, values.shape[1] + _PADDING), np.uint8)
    lows = np.full(n_features, LARGEST_BYTE, np.uint8)
    for top in range(0, n_samples, _ROWS_AT_ONCE):
        height = min(_ROWS_AT_ONCE, n_samples - top)
        for row in range(height):
            cells, codes, are_codes = values[top + row], strip[row], True
            for column in range(n_features):
                code = np.int32(min(cells[column], _FARTHEST_CODE) if cells[column] > -_FARTHEST_CODE else 0)
                are_codes &= code == cells[column]
                codes[column] = code + _FARTHEST_CODE
            if not are_codes:
                return False
            for column in range(n_features):
                lows[column] = min(lows[column], codes[column])
        for column in range(n_features):
            for row in range(height):
                states[column, np.uint64(top + row)] = strip[row, column]
    for column in range(n_features):
        own, low = states[column], lows[column]
        for row in range(n_samples):
            own[row] -= low
    return True


@plain_states.states_of.twin
def states_of(table: Table, cut_anyway: Mask, by_mdl: bool, workers: Workers) -> Array:
    rows = np.arange(table.n_samples)
    states = np.zeros((table.n_features, table.n_samples), np.uint8)
    may_be_codes = not table.is_sparse and table.values.flags.c_contiguous and not cut_anyway.any()
    if may_be_codes and table.values.size <= _MOST_CELLS_AT_ONCE and _copy_codes(read_only(table.values), states):
        return states.T
    fractional, wide = np.zeros(table.n_features, bool), np.zeros(table.n_features, bool)

    def encode_piece(piece: tuple[int, int]) -> None:
        for columns, block in column_blocks(table, rows, np.arange(*piece)):
            span = slice(columns[0], columns[-1] + 1)
            _encode(block, cut_anyway[span], states[span], fractional[span], wide[span])

    workers.map(encode_piece, column_pieces(table), "Coding")
    for column in np.flatnonzero(wide).tolist():
        distinct, ranks = np.unique(table.column_block(column, column + 1)[:, 0], return_inverse=True)
        states = _widened(states, len(distinct))
        states[column] = ranks
    if by_mdl and fractional.any():
        states = _with_mdl_bins(states, table, np.flatnonzero(fractional), workers)
    return states.T


def _widened(states: Array, n_states: int) -> Array:
    return states.astype(np.promote_types(states.dtype, code_type(n_states)), copy=False)


def _with_mdl_bins(states: Array, table: Table, columns: Indices, workers: Workers) -> Array:
    codes = discretise(table.take_columns(columns), {}, workers)
    states = _widened(states, codes.n_states.max(initial=1))
    states[columns] = 0
    bins = codes.values if isinstance(codes.values, np.ndarray) else codes.values.dense(states.dtype.type)
    states[np.ix_(columns[codes.columns], codes.rows)] = bins
    return states
