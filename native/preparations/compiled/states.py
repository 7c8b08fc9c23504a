"""These kernels compute mRMR's states, a block of dense columns at a time."""

import math

import numpy as np

from fsparity.native.counting.code_lists import CodeLists, code_type
from fsparity.native.preparations import states as plain_states
from fsparity.native.preparations.mdl.codes import discretise
from fsparity.native.preparations.states import LARGEST_BYTE, Cut
from fsparity.native.runtime.blocks import column_blocks, column_pieces, read_only
from fsparity.native.runtime.instructions import store_word
from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.tabular.table import Table

_FARTHEST_CODE = LARGEST_BYTE // 2
_WORDS_AT_ONCE = 8
_PADDING = 8  # or rows a power of two apart would evict each other from the cache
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


@step
def _small_code(value: float) -> int:
    """Return a whole number that equals the value if, and only if, that is a small whole number."""
    return np.int32(min(value, _FARTHEST_CODE) if value > -_FARTHEST_CODE else 0)  # type: ignore[return-value]


@step
def _count_from_zero(codes: Array) -> None:
    low = codes[0]
    for row in range(len(codes)):
        low = min(low, codes[row])
    for row in range(len(codes)):
        codes[row] -= low


@kernel
def _copy_rows_of_codes(values: Array, states: Array) -> bool:
    """Fill in `states` from a row-major table of small whole numbers. Return False at any other value.

    The codes of eight rows are gathered in a word for each column, which is far quicker than moving single bytes.
    """
    (n_samples, n_features), cells = values.shape, states.reshape(-1)
    words = np.empty((_WORDS_AT_ONCE, n_features + _PADDING), np.uint64)
    for top in range(0, n_samples - 7, 8 * _WORDS_AT_ONCE):
        n_words, are_codes = min(_WORDS_AT_ONCE, (n_samples - top) // 8), True
        for place in range(n_words):
            rows, own = values[top + 8 * place : top + 8 * place + 8], words[place]
            for column in range(n_features):
                word = np.uint64(0)
                for row in range(8):
                    code = _small_code(rows[row, column])
                    are_codes &= code == rows[row, column]
                    word |= np.uint64(code + _FARTHEST_CODE) << np.uint64(8 * row)
                own[column] = word
        if not are_codes:
            return False
        for column in range(n_features):
            for place in range(n_words):
                store_word(cells, column * n_samples + top + 8 * place, words[place, column])
    for column in range(n_features):
        for row in range(n_samples - n_samples % 8, n_samples):
            if _small_code(values[row, column]) != values[row, column]:
                return False
            states[column, row] = _small_code(values[row, column]) + _FARTHEST_CODE
        _count_from_zero(states[column])
    return True


@kernel
def _copy_columns_of_codes(values: Array, states: Array) -> bool:
    """Do the same for `values` that are columns by rows."""
    for column in range(len(values)):
        cells, codes, are_codes = values[column], states[column], True
        for row in range(len(cells)):
            code = _small_code(cells[row])
            are_codes &= code == cells[row]
            codes[row] = code + _FARTHEST_CODE
        if not are_codes:
            return False
        _count_from_zero(codes)
    return True


def _copy_codes(values: Array, states: Array) -> bool:
    if values.flags.c_contiguous:
        return _copy_rows_of_codes(read_only(values), states)
    return values.flags.f_contiguous and _copy_columns_of_codes(read_only(values.T), states)


@plain_states.states_of.twin
def states_of(table: Table, cut_anyway: Mask, cut: Cut, workers: Workers) -> Array:
    states = np.zeros((table.n_features, table.n_samples), np.uint8)
    may_be_codes = not table.is_sparse and not cut_anyway.any()
    if may_be_codes and table.values.size <= _MOST_CELLS_AT_ONCE and _copy_codes(table.values, states):
        return states.T
    fractional, wide = np.zeros(table.n_features, bool), np.zeros(table.n_features, bool)

    def encode_piece(piece: tuple[int, int]) -> None:
        for columns, block in column_blocks(table, np.arange(table.n_samples), np.arange(*piece)):
            span = slice(columns[0], columns[-1] + 1)
            _encode(
                np.floor(block, out=block) if cut == "floor" else block,
                cut_anyway[span],
                states[span],
                fractional[span],
                wide[span],
            )

    workers.map(encode_piece, column_pieces(table), "Coding")
    for column in np.flatnonzero(wide).tolist():
        distinct, ranks = np.unique(np.floor(table.column_block(column, column + 1)[:, 0]), return_inverse=True)
        states = _widened(states, len(distinct))
        states[column] = ranks
    if cut == "mdl" and fractional.any():
        states = _with_mdl_bins(states, table, np.flatnonzero(fractional), workers)
    return states.T


def _widened(states: Array, n_states: int) -> Array:
    return states.astype(np.promote_types(states.dtype, code_type(n_states)), copy=False)


def _with_mdl_bins(states: Array, table: Table, columns: Indices, workers: Workers) -> Array:
    codes = discretise(table if len(columns) == table.n_features else table.take_columns(columns), {}, workers)
    states = _widened(states, codes.n_states.max(initial=1))
    states[columns] = 0
    bins = codes.values.dense(states.dtype.type) if isinstance(codes.values, CodeLists) else codes.values
    states[np.ix_(columns[codes.columns], codes.rows)] = bins
    return states
