"""These kernels build the tables against the class, one feature at a time."""

import numpy as np

from fsparity.native.counting import class_table as plain_class_table
from fsparity.native.counting.class_table import ClassCounts
from fsparity.native.runtime.jit import kernel, routine
from fsparity.plumbing.arrays import Array, Floats, Indices


@plain_class_table.count_by_class.twin
def count_by_class(codes: Array, first: int, n_levels: Indices, labels: Indices, n_classes: int) -> ClassCounts:
    return ClassCounts(*_count(codes, first, n_levels, labels, n_classes))


@kernel
def _count(codes: Array, first: int, n_levels: Indices, labels: Indices, n_classes: int) -> tuple[Indices, Indices]:
    starts = np.zeros(len(n_levels) + 1, np.int64)
    for place in range(len(n_levels)):
        starts[place + 1] = starts[place] + n_levels[place] + 1
    counts = np.zeros((starts[-1], n_classes + 1), np.int64)
    for place in range(len(n_levels)):
        table, own = counts[starts[place] :], codes[first + place]
        for row in range(len(labels)):
            table[own[row], np.uint64(labels[row])] += 1
    return counts, starts


@routine
def class_table(counted: ClassCounts, feature: int, missing_separate: bool) -> Floats:
    """Return one feature's table. Unless `missing_separate`, spread its counts for missing over the others."""
    counts = counted.counts[counted.starts[feature] : counted.starts[feature + 1]]
    n_levels, n_classes = len(counts) - 1, counts.shape[1] - 1
    in_level, in_class, known = np.zeros(n_levels + 1), np.zeros(n_classes + 1), 0
    for level in range(n_levels):
        for label in range(n_classes):
            in_level[level] += counts[level, label]
            in_class[label] += counts[level, label]
            known += counts[level, label]
    spreading = not missing_separate and known > 0
    table = np.zeros((n_levels + 1, n_classes + 1))
    for level in range(n_levels if spreading else n_levels + 1):
        for label in range(n_classes if spreading else n_classes + 1):
            table[level, label] = counts[level, label]
            if spreading:
                table[level, label] += (
                    in_level[level] / known * counts[n_levels, label]
                    + in_class[label] / known * counts[level, n_classes]
                ) + counts[level, label] / known * counts[n_levels, n_classes]
    return table


@routine
def margins(table: Floats) -> tuple[Floats, Floats]:
    """Return the row totals and the column totals, each summed in order."""
    row_totals, column_totals = np.zeros(table.shape[0]), np.zeros(table.shape[1])
    for row in range(table.shape[0]):
        for column in range(table.shape[1]):
            row_totals[row] += table[row, column]
            column_totals[column] += table[row, column]
    return row_totals, column_totals
