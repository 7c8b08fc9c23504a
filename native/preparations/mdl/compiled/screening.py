"""One pass along a tall table's rows rules out its two-valued noise columns, before any column is copied."""

import numpy as np

from fsparity.native.preparations.mdl.compiled.criterion import accepts_cut
from fsparity.native.runtime.blocks import read_only
from fsparity.native.runtime.jit import at_run_time, kernel
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.tabular.table import Table

_FEWEST_ROWS = 512
_FEWEST_COLUMNS = 16
_ROWS_GLANCED_AT = 32


@kernel
def _collapsing(
    values: Array, start: int, low: Floats, high: Floats, labels: Indices, class_starts: Indices, xlogx: Floats
) -> Mask:
    """Flag the columns that hold nothing but their `low` and `high`, and get no cut between the two."""
    n_classes, width = len(class_starts) - 1, len(low)
    lows, strays = np.zeros((n_classes, width), np.int64), np.zeros(width, np.int64)
    for row in range(len(values)):
        own = np.uint64(labels[row])
        for at in range(width):
            value = values[row, np.uint64(start + at)]
            lows[own, at] += value == low[at]
            strays[at] += (value != low[at]) & (value != high[at])
    collapsing, left, totals = np.zeros(width, np.bool_), np.empty(n_classes, np.int64), np.empty(n_classes, np.int64)
    for at in range(width):
        for label in range(n_classes):
            left[label], totals[label] = lows[label, at], class_starts[label + 1] - class_starts[label]
        if strays[at] == 0:
            collapsing[at] = low[at] == high[at] or not accepts_cut(left, totals, at_run_time(1), xlogx)
    return collapsing


def columns_worth_cutting(table: Table, piece: tuple[int, int], class_starts: Indices, xlogx: Floats) -> Indices:
    """Return the piece's columns, without some that MDL would certainly leave constant."""
    columns = np.arange(*piece)
    by_rows = not table.is_sparse and table.values.flags.c_contiguous
    is_small = table.n_samples < _FEWEST_ROWS or len(columns) < _FEWEST_COLUMNS
    if is_small or not by_rows or 2 * len(table.levels) > table.n_features:
        return columns
    glance, numeric = table.values[:_ROWS_GLANCED_AT, slice(*piece)], table.n_levels[slice(*piece)] == 0
    low, high = glance.min(axis=0).astype(np.float64), glance.max(axis=0).astype(np.float64)
    if np.mean(numeric & ((glance == low) | (glance == high)).all(axis=0)) < 0.5:
        return columns
    collapsing = _collapsing(read_only(table.values), piece[0], low, high, table.labels, class_starts, xlogx)
    return piece[0] + np.flatnonzero(~(collapsing & numeric))
