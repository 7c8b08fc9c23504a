"""Each feature's table of counts against the class."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.native.runtime.jit import kernel, routine


class ClassCounts(NamedTuple):
    """The tables of several features, one below the other."""

    counts: Indices
    """Levels by classes. Each table's last row is for a missing value, and the last column for a missing class."""
    starts: Indices
    """Each table's first row, with the end last."""


class Counted(Protocol):
    """A prepared table that can be counted against the class."""

    xlogx: Floats

    def class_counts(self) -> Iterator[ClassCounts]:
        """A piece at a time, for the columns that may vary."""

    def by_column(self, of_variables: Array) -> Floats:
        """Spread one number for each of those over all the columns."""


def scores_of(table: Counted, score: Callable[[ClassCounts], Floats]) -> Floats:
    return table.by_column(np.concatenate([np.empty(0), *map(score, table.class_counts())]))


@kernel
def count_by_class(codes: Array, n_levels: Indices, labels: Indices, n_classes: int) -> ClassCounts:
    """`codes` is variables by rows, and every row has a label."""
    starts = np.zeros(len(codes) + 1, np.int64)
    for variable in range(len(codes)):
        starts[variable + 1] = starts[variable] + n_levels[variable] + 1
    counts = np.zeros((starts[-1], n_classes + 1), np.int64)
    for variable in range(len(codes)):
        table = counts[starts[variable] :]
        for row in range(len(labels)):
            table[codes[variable, row], np.uint64(labels[row])] += 1
    return ClassCounts(counts, starts)


@routine
def class_table(counted: ClassCounts, feature: int, missing_separate: bool) -> Floats:
    """One feature's table. Unless they are kept separate, its missing counts are spread over the others."""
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
    """The row totals and the column totals, each summed in order."""
    row_totals, column_totals = np.zeros(table.shape[0]), np.zeros(table.shape[1])
    for row in range(table.shape[0]):
        for column in range(table.shape[1]):
            row_totals[row] += table[row, column]
            column_totals[column] += table[row, column]
    return row_totals, column_totals
