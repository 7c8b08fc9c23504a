"""This module codes a table's columns as small integers, once for a whole search."""

import math
from typing import NamedTuple

import numpy as np

from fsparity.native.counting.stored import opens_run
from fsparity.native.numerics.tangles import LARGEST
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.tabular.table import Table

_CELLS_A_CALL = 2**21


class Columns(NamedTuple):
    """`Columns` lists the values of all columns in `values`. A place in that list is called an entry.

    Each column has a run of entries: its declared or distinct values, ascending, and then one for missing.
    """

    codes: Array
    """A cell's code is the place of its entry within its column's run. The shape is columns by rows."""
    starts: Indices
    """Each column's run starts at the entry given here, and the last number marks the end."""
    values: Floats
    """Each entry has its value here, which is NaN in the entries for missing."""
    nominal: Mask
    """This mask and the next three have a place for each column."""
    incomplete: Mask
    """A column is incomplete if any of its cells is missing."""
    tangled: Mask
    """`numerics/tangles.py` explains what makes a column tangled."""
    two_valued: Mask
    """This flags complete columns of at most two values that lie well apart. A subset of these packs into bits."""
    labels: Indices
    """A row's label is its class, or 0 if it has none or if the target is numeric."""
    labelled: Indices
    """A row has 1 here if it has a label, and otherwise 0."""
    weights: Floats
    is_weighted: bool
    """If this is true, not every weight is 1. Sums of weights round, so rows cannot be merged into counts."""
    n_classes: int
    n_labelled: int
    halt: Mask
    """Another thread sets this single flag to end a long trial, whose result is then never used."""


def encode(table: Table, workers: Workers) -> Columns:
    codes = np.empty((table.n_features, table.n_samples), np.int32)
    widths = np.empty(table.n_features, np.int64)
    incomplete = np.empty(table.n_features, bool)
    n_levels = table.n_levels

    def encode_block(span: tuple[int, int]) -> Floats:
        block = slice(*span)
        cells = np.array(table.column_block(*span).T, np.float64, order="C")
        ascending = np.sort(cells, axis=1)
        incomplete[block] = np.isnan(ascending[:, -1])
        values = np.empty(cells.size + len(cells) + n_levels[block].sum())
        return values[: _encode(cells, ascending, n_levels[block], codes[block], widths[block], values)].copy()

    values = np.concatenate(workers.map(encode_block, spans(table.n_features, _CELLS_A_CALL // table.n_samples)))
    starts = np.concatenate(([0], np.cumsum(widths)))
    tangled = incomplete & (widths > 1) & (values[starts[1:] - 2] >= LARGEST)
    with np.errstate(over="ignore", invalid="ignore"):
        gaps = values[starts[1:] - 2] - values[starts[:-1]]
    two_valued = ~incomplete & ((widths == 2) | ((widths == 3) & (gaps > 1e-3) & (gaps < 1e300)))
    labelled = table.is_labelled.astype(np.int64)
    labels = table.labels.astype(np.int64) * labelled if table.classes else np.zeros_like(labelled)
    target = (
        labels,
        labelled,
        np.array(table.row_weights),
        table.weights is not None,
        table.n_classes,
        int(labelled.sum()),
    )
    return Columns(codes, starts, values, n_levels > 0, incomplete, tangled, two_valued, *target, np.zeros(1, bool))


@with_twin
def _encode(cells: Floats, ascending: Floats, n_levels: Indices, codes: Array, widths: Indices, values: Floats) -> int:
    """Fill in `codes`, `values`, and each column's number of entries in `widths`. Return the number of entries.

    `cells` is columns by rows, and `ascending` the same with each column sorted.
    """
    start = 0
    for column, own in enumerate(ascending):
        known = np.arange(n_levels[column]) if n_levels[column] else own[opens_run(own) & ~np.isnan(own)]
        widths[column], codes[column] = len(known) + 1, known.searchsorted(cells[column])  # NaN sorts last
        values[start : start + widths[column]] = np.append(known, np.nan)
        start += len(known) + 1
    return start


@_encode.twin
@kernel
def _encode_by_bisection(
    cells: Floats, ascending: Floats, n_levels: Indices, codes: Array, widths: Indices, values: Floats
) -> int:
    start = 0
    for column in range(len(cells)):
        run, known = values[start:], n_levels[column]
        for level in range(known):
            run[level] = level
        if known == 0:
            for value in ascending[column]:
                if not math.isnan(value) and (known == 0 or value != run[known - 1]):
                    run[known] = value
                    known += 1
        run[known] = math.nan
        for row in range(cells.shape[1]):
            value, code, width = cells[column, row], 0, known
            while width > 1:
                code += (width >> 1) * int(run[code + (width >> 1)] <= value)
                width -= width >> 1
            codes[column, row] = known if math.isnan(value) else code
        widths[column] = known + 1
        start += known + 1
    return start
