"""One feature's contingency table against the class."""

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.native.runtime.jit import routine


@routine
def class_table(codes: Array, n_levels: int, labels: Indices, n_classes: int, missing_separate: bool) -> Floats:
    """Levels by classes, with a last row for missing. Unless kept separate, it is spread over the others."""
    counts = np.zeros((n_levels + 1, n_classes), np.int64)
    for row in range(len(codes)):
        counts[codes[row], np.uint64(labels[row])] += 1
    n_present = len(codes)
    for label in range(n_classes):
        n_present -= counts[n_levels, label]
    spreading = not missing_separate and n_present > 0
    table = np.zeros((n_levels + 1, n_classes))
    for level in range(n_levels if spreading else n_levels + 1):
        in_level = 0
        for label in range(n_classes):
            in_level += counts[level, label]
        share = in_level / n_present if spreading else 0.0
        for label in range(n_classes):
            table[level, label] = counts[level, label] + share * counts[n_levels, label]
    return table


@routine
def margins(table: Floats) -> tuple[Floats, Floats]:
    """The row totals and the column totals, each summed in order."""
    row_totals, column_totals = np.zeros(table.shape[0]), np.zeros(table.shape[1])
    for row in range(table.shape[0]):
        for column in range(table.shape[1]):
            row_totals[row] += table[row, column]
            column_totals[column] += table[row, column]
    return row_totals, column_totals
