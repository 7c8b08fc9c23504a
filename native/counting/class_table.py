"""This module builds each feature's table of counts against the class."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from fsparity.native.counting.code_blocks import CodeTable
from fsparity.native.counting.code_lists import CodeLists, is_listed
from fsparity.native.counting.stored import owners_of, starts_of
from fsparity.native.numerics.sums import ordered_sums, sums_by
from fsparity.native.runtime.twins import with_twin_unless
from fsparity.plumbing.arrays import Array, Floats, Indices


class ClassCounts(NamedTuple):
    """`ClassCounts` stacks the tables of several features, one below the other."""

    counts: Indices
    """The shape is levels by classes. A table's last row counts missing values, and the last column missing classes."""
    starts: Indices
    """Each table starts at its entry here, and the last entry marks the end."""


class Counted(Protocol):
    """A `Counted` is a prepared table that can be counted against the class."""

    xlogx: Floats

    def class_counts(self) -> Iterator[ClassCounts]:
        """Yield the counts of the columns that may vary, a piece at a time."""

    def by_column(self, of_variables: Array) -> Floats:
        """Expand one number for each counted column into one for every column of the table."""


def scores_of(table: Counted, score: Callable[[ClassCounts], Floats]) -> Floats:
    return table.by_column(np.concatenate([np.empty(0), *map(score, table.class_counts())]))


@with_twin_unless(is_listed)
def count_by_class(codes: CodeTable, first: int, n_levels: Indices, labels: Indices, n_classes: int) -> ClassCounts:
    """Count the `len(n_levels)` variables from `first` against the class. An unlabelled row has label `n_classes`."""
    assert isinstance(codes, CodeLists)
    variables, starts, width = first + np.arange(len(n_levels)), starts_of(n_levels + 1), n_classes + 1
    places, rows, listed = codes.of_several(variables)
    counts = np.bincount((starts[places] + listed) * width + labels[rows], minlength=starts[-1] * width)
    counts = counts.reshape(-1, width)
    unlisted = np.bincount(labels, minlength=width) - np.add.reduceat(counts, starts[:-1])
    counts[starts[:-1] + codes.usual[variables]] += unlisted
    return ClassCounts(counts, starts)


class ClassTables(NamedTuple):
    """`ClassTables` holds the features' tables, ready to be scored. Every total is summed in order."""

    counts: Floats
    """The shape is levels by classes."""
    features: Indices
    """Entry i is the feature to which level i belongs."""
    level_totals: Floats
    class_totals: Floats
    """The shape is features by classes."""


def class_tables(counted: ClassCounts, missing_separate: bool) -> ClassTables:
    """Build the tables. Unless `missing_separate`, spread the counts for missing over the others in proportion."""
    counts, features, last = counted.counts.astype(np.float64), owners_of(counted.starts), counted.starts[1:] - 1
    if not missing_separate and (counts[last].any() or counts[:, -1].any()):
        known = counts.copy()
        known[last] = known[:, -1] = 0
        in_class = np.add.reduceat(known, counted.starts[:-1])[features]
        in_level, n_known = known.sum(axis=1, keepdims=True), in_class.sum(axis=1, keepdims=True)
        without_value, without_class = counts[last][features], counts[:, -1:]
        spread = known + (
            (in_level / n_known * without_value + in_class / n_known * without_class)
            + known / n_known * without_value[:, -1:]
        )
        spread[last] = spread[:, -1] = 0
        counts = np.where(n_known > 0, spread, counts)
    class_totals = np.column_stack([sums_by(features, of_class, len(last)) for of_class in counts.T])
    return ClassTables(counts, features, ordered_sums(counts, axis=1), class_totals)
