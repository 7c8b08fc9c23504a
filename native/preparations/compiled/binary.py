"""This kernel counts zeros and missing values in one pass along the rows."""

from collections.abc import Iterator

import numpy as np

from fsparity.native.counting.class_table import ClassCounts
from fsparity.native.preparations import binary
from fsparity.native.preparations.binary import MISSING, OTHER, ZERO
from fsparity.native.runtime.blocks import column_pieces, read_only
from fsparity.native.runtime.jit import kernel
from fsparity.plumbing.arrays import Array, Indices
from fsparity.tabular.table import Table


@binary.count_pieces.twin
def count_pieces(table: Table, labels: Indices) -> Iterator[ClassCounts]:
    for start, stop in column_pieces(table):
        values = read_only(np.ascontiguousarray(table.column_block(start, stop)))
        yield _count(values, table.n_levels[start:stop], labels, table.n_classes)


@kernel
def _count(values: Array, n_levels: Indices, labels: Indices, n_classes: int) -> ClassCounts:
    """Count each column against the class. `values` is rows by columns, and an unlabelled row has label `n_classes`."""
    width, sizes = len(n_levels), np.zeros(n_classes + 1, np.int64)
    zeros, gaps = np.zeros((n_classes + 1, width), np.int64), np.zeros((n_classes + 1, width), np.int64)
    for row in range(len(values)):
        own = np.uint64(labels[row])
        sizes[own] += 1
        for column in range(width):
            zeros[own, column] += values[row, column] == 0
            gaps[own, column] += values[row, column] != values[row, column]
    starts = np.zeros(width + 1, np.int64)
    for column in range(width):
        starts[column + 1] = starts[column] + (n_levels[column] if n_levels[column] else MISSING) + 1
    counts = np.zeros((starts[-1], n_classes + 1), np.int64)
    for column in range(width):
        table = counts[starts[column] : starts[column + 1]]
        if n_levels[column]:
            for row in range(len(values)):
                value = values[row, column]
                table[int(value) if value == value else n_levels[column], labels[row]] += 1
            continue
        for label in range(n_classes + 1):
            table[ZERO, label], table[MISSING, label] = zeros[label, column], gaps[label, column]
            table[OTHER, label] = sizes[label] - zeros[label, column] - gaps[label, column]
    return ClassCounts(counts, starts)
