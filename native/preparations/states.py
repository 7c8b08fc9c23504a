"""The ready-made codes that mRMR takes, on every backend."""

import math
from dataclasses import replace

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices, Mask
from fsparity.core.counts import holds_counts
from fsparity.core.model.parameters import Params
from fsparity.core.table import Table
from fsparity.native.preparations.mdl.codes import code_type, discretise
from fsparity.native.runtime.blocks import column_blocks, column_pieces
from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.workers import Workers

_LARGEST_BYTE = 255


@step
def _whole_range(values: Floats) -> tuple[float, float]:
    """The least and greatest of whole numbers; NaN if any value has a fraction."""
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
        elif high - low < _LARGEST_BYTE:
            missing = max(high - low + 1, 0.0)
            for row in range(len(values)):
                column_states[row] = int(values[row] - low if values[row] == values[row] else missing)
        else:
            wide[column] = True


def state_table(table: Table, params: Params, workers: Workers) -> Table:
    """The table with states 0, 1, 2... for values, in their order. Nominal columns are not cut.

    Nor are whole numbers, unless the caller has chosen a rule and the table shows that they are no codes.
    """
    cut_anyway = (table.n_levels == 0) & (params["discretize"] != "auto" and holds_counts(table))
    rows = np.arange(table.n_samples)
    states = np.zeros((table.n_features, table.n_samples), np.uint8)
    fractional, wide = np.zeros(table.n_features, bool), np.zeros(table.n_features, bool)

    def encode_piece(piece: tuple[int, int]) -> None:
        for columns, block in column_blocks(table, rows, np.arange(*piece)):
            span = slice(columns[0], columns[-1] + 1)
            _encode(block, cut_anyway[span], states[span], fractional[span], wide[span])

    workers.map(encode_piece, column_pieces(table), "Coding")
    for column in np.flatnonzero(wide):
        distinct, ranks = np.unique(table.values[:, column], return_inverse=True)
        states = _widened(states, len(distinct))
        states[column] = ranks
    if params["discretize"] == "mdl" and fractional.any():
        states = _with_mdl_bins(states, table, np.flatnonzero(fractional), workers)
    return replace(table, values=states.T, levels={})


def _widened(states: Array, n_states: int) -> Array:
    return states.astype(np.promote_types(states.dtype, code_type(n_states)), copy=False)


def _with_mdl_bins(states: Array, table: Table, columns: Indices, workers: Workers) -> Array:
    codes = discretise(table.take_columns(columns), {}, workers)
    states = _widened(states, codes.n_states.max(initial=1))
    states[columns] = 0
    states[np.ix_(columns[codes.columns], codes.rows)] = codes.values
    return states
