"""This module makes the ready-made codes, called states, that mRMR takes on every backend.

Whole numbers are states as they are. Other columns are cut at one deviation either side of their mean, by MDL, or
into bins of equal frequency. Missing is the last state.
"""

import sys
from dataclasses import replace
from typing import Literal

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.code_lists import CodeLists, code_type
from fsparity.native.counting.stored import Stored, distinct_values, is_thin, owners_of, stored_cells, stored_pieces
from fsparity.native.numerics.sums import ordered_sums, sums_by
from fsparity.native.preparations.mdl.codes import listed_codes
from fsparity.native.preparations.quantiles import are_quantities, dense_bins, with_sparse_bins
from fsparity.native.runtime.twins import with_twin_unless
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.tabular.counts import holds_counts
from fsparity.tabular.table import Table

LARGEST_BYTE = 255
"""A column of whole numbers whose range is at least this wide is replaced by its ranks."""

_MISSING_IF_CUT = 3

Cut = Literal["sd", "mdl", "floor"]
"""A column with fractions is cut at one deviation, or by MDL, or its values are rounded down."""


def state_table(table: Table, params: Params, workers: Workers) -> Table:
    """Return the table with its values replaced by the states 0, 1, 2... in their order. Nominal columns are not cut.

    The rule decides whether whole numbers are cut. "auto" never cuts them, "sd" and "mdl" do if any column shows that
    the table holds no codes, and the other two judge each column. A thin table stays sparse, with each column's states
    counted from the state of 0. For a block, `holds_counts` among the parameters speaks for the other blocks.
    """
    rule = params["discretize"]
    if rule in ("supervised", "quantile"):
        cut_anyway = are_quantities(table)
    else:
        cut_anyway = (table.n_levels == 0) & (rule != "auto" and (params.get("holds_counts") or holds_counts(table)))
    if rule == "quantile":
        return replace(table, values=_with_quantile_bins(table, cut_anyway, workers), levels={})
    return replace(
        table, values=states_of(table, cut_anyway, "mdl" if rule in ("mdl", "supervised") else "sd", workers), levels={}
    )


def rounded_down(table: Table, params: Params, workers: Workers) -> Table:
    """Return the table of states that FEAST makes, which rounds every number down and cuts no column."""
    return replace(table, values=states_of(table, np.zeros(table.n_features, bool), "floor", workers), levels={})


def _with_quantile_bins(table: Table, is_cut: Mask, workers: Workers) -> Array:
    if table.is_sparse:
        binned = replace(table, values=with_sparse_bins(table, is_cut))
        return states_of(binned, np.zeros_like(is_cut), "sd", workers)
    bins = dense_bins(table, np.flatnonzero(is_cut), workers)
    if is_cut.all():
        return bins
    states = states_of(table, is_cut, "sd", workers)
    states[:, is_cut] = bins
    return states


@with_twin_unless(is_thin)
def states_of(table: Table, cut_anyway: Mask, cut: Cut, workers: Workers) -> Array:
    def encode_piece(piece: tuple[int, int]) -> tuple[CodeLists, Mask]:
        stored = stored_cells(table, *piece)
        if cut == "floor":
            whole = np.floor(stored.values)
            stored = stored._replace(values=whole).where(whole != 0)
        return _encoded(stored, cut_anyway[slice(*piece)], table.n_samples)

    parts, were_cut = zip(*workers.map(encode_piece, stored_pieces(table), "Coding"), strict=True)
    states, columns = CodeLists.joined(parts), np.flatnonzero(np.concatenate(were_cut))
    if cut == "mdl" and len(columns):
        states = _with_mdl_bins(states, table, columns, workers)
    if not is_thin(table):
        return states.dense(code_type(1 + max(states.codes.max(initial=0), states.usual.max()))).T
    from scipy.sparse import csc_array

    from_usual = (states.codes - states.usual[owners_of(states.starts)]).astype(np.int32)
    return csc_array((from_usual, states.rows, states.starts), table.values.shape)  # type: ignore[no-any-return]


def _encoded(stored: Stored, cut_anyway: Mask, n_samples: int) -> tuple[CodeLists, Mask]:
    """Return the states, and which columns were cut."""
    is_known, n_zeros = ~np.isnan(stored.values), n_samples - stored.counts()
    known, columns = stored.where(is_known), stored.columns
    low, high = np.where(n_zeros > 0, 0, np.inf), np.where(n_zeros > 0, 0, -np.inf)
    np.minimum.at(low, known.columns, known.values)
    np.maximum.at(high, known.columns, known.values)
    is_cut = (known.where(np.floor(known.values) < known.values).counts() > 0) | (cut_anyway & (low <= high))
    states, of_zero, of_missing = stored.values - low[columns], -low, np.maximum(high - low + 1, 0)
    if (is_wide := ~is_cut & (high - low >= LARGEST_BYTE)).any():
        ranked, with_zero = is_known & is_wide[columns], np.flatnonzero(is_wide & (n_zeros > 0))
        distinct = distinct_values(stored.where(ranked), with_zero)
        firsts = distinct.columns.searchsorted(np.arange(stored.width + 1))
        states[ranked] = distinct.of_cell - firsts[columns[ranked]]
        of_zero[with_zero], of_missing[is_wide] = distinct.of_zero - firsts[with_zero], np.diff(firsts)[is_wide]
    if is_cut.any():
        below, above = _one_deviation_around_mean(stored.where(is_cut[columns]), n_zeros, n_samples)
        cut_states = 1 + (stored.values > above[columns]).astype(np.int64) - (stored.values < below[columns])
        states, of_missing = (
            np.where(is_cut[columns], cut_states, states),
            np.where(is_cut, _MISSING_IF_CUT, of_missing),
        )
        of_zero = np.where(is_cut, 1 + (above < 0).astype(np.int64) - (below > 0), of_zero)
    states, usual = np.where(is_known, states, of_missing[columns]), np.where(n_zeros > 0, of_zero, 0).astype(np.int64)
    return CodeLists.of_cells(stored, states, usual, np.arange(stored.width), n_samples), is_cut


def _one_deviation_around_mean(stored: Stored, n_zeros: Indices, n_samples: int) -> tuple[Floats, Floats]:
    """Return each column's mean minus and plus one standard deviation.

    The zeros' squared deviations are added all at once, which rounds differently from adding them in row order. Where
    that could change a state, the sum is redone in row order.
    """
    known = stored.where(~np.isnan(stored.values))
    count = known.counts() + n_zeros
    mean = sums_by(known.columns, known.values, stored.width) / count
    squares = sums_by(known.columns, np.square(known.values - mean[known.columns]), stored.width)
    squares += np.where(n_zeros > 0, n_zeros * np.square(mean), 0.0)
    deviation = np.sqrt(squares / np.maximum(count - 1, 1))
    doubt = (n_samples + 8) * sys.float_info.epsilon * (deviation + np.abs(mean))
    is_close = ~(np.abs(np.abs(known.values - mean[known.columns]) - deviation[known.columns]) > doubt[known.columns])
    in_doubt = (known.where(is_close).counts() > 0) | ~(np.abs(np.abs(mean) - deviation) > doubt)
    for column in np.flatnonzero(in_doubt & (n_zeros > 0) & (mean != 0) & (count > 1)):
        values, own = np.zeros(n_samples), slice(*stored.columns.searchsorted([column, column + 1]))
        values[stored.rows[own]] = stored.values[own]
        exact = ordered_sums(np.square(values[~np.isnan(values)] - mean[column]))
        deviation[column] = np.sqrt(exact / (count[column] - 1))
    deviation[count < 2] = 0
    return mean - deviation, mean + deviation


def _with_mdl_bins(states: CodeLists, table: Table, columns: Indices, workers: Workers) -> CodeLists:
    codes = listed_codes(table.take_columns(columns), workers)
    assert isinstance(codes.values, CodeLists)
    constant = CodeLists(
        np.zeros(1, np.int64), np.zeros(2, np.int64), states.rows[:0], states.codes[:0], table.n_samples
    )
    sources = np.arange(table.n_features)
    sources[columns] = table.n_features + 1 + codes.variable_of
    return CodeLists.joined([states, constant, codes.values]).take(sources)
