"""This module leads a learner's kernel through a batch's subsets, repeats and folds, in slices that can be resumed.

A trial is one fold of one repeat for one subset. A kernel loops `while begin_trial(...)`: it trains on the counts in
`patterns`, writes the held-out rows' predictions into the batch, and calls `end_trial`.
"""

from typing import NamedTuple

import numpy as np

from fsparity.native.learners.columns import Columns
from fsparity.native.learners.folds import MAX_REPEATS, Folds, fold_of, mean_if_settled
from fsparity.native.learners.learner import NO_CLASS
from fsparity.native.learners.patterns import Patterns, describe, refine
from fsparity.native.runtime.jit import routine, step
from fsparity.plumbing.arrays import Floats, Indices

NO_FLIP = -1
"""This flip changes no column, and so stands for the parent itself."""

SUBSET, TRIAL, N_PATTERNS, EFFORT, PAUSES, _BEGUN, _MISTAKES = range(7)
"""These are the places in a batch's cursor. EFFORT is the work left in this slice, in cells visited. If PAUSES is set,
the slice ends with each repeat, and the caller judges the repeat.
"""


class Batch(NamedTuple):
    """A batch holds subsets of one size, each of which differs from `parent` in one column."""

    parent: Indices
    """The parent's columns are in ascending order."""
    flips: Indices
    """A subset's flip is the column that is added or removed."""
    mean_errors: Floats
    """Each subset gets its mean error rate here once it is done."""
    members: Indices
    """These are the columns of the current subset."""
    errors: Floats
    """These are the current subset's error rates in the repeats so far."""
    predictions: Indices
    """This and `probabilities` are the current subset's `Outputs` in this repeat."""
    probabilities: Floats
    parent_patterns: Indices
    """Each row has here its pattern in the parent's columns."""
    cursor: Indices
    threshold: float
    """Repeats stop once the errors' standard deviation is at most this share of their mean."""


def new_batch(
    parent: Indices, flips: Indices, n_members: int, columns: Columns, threshold: float, with_probabilities: bool
) -> Batch:
    n_samples = len(columns.labels)
    return Batch(
        parent,
        flips,
        mean_errors=np.empty(len(flips)),
        members=np.empty(n_members, np.int64),
        errors=np.empty(MAX_REPEATS),
        predictions=np.empty(n_samples, np.int64),
        probabilities=np.empty((n_samples * with_probabilities, columns.n_classes)),
        parent_patterns=np.empty(n_samples, np.int64),
        cursor=np.zeros(_MISTAKES + 1, np.int64),
        threshold=threshold,
    )


@step
def _list_members(batch: Batch, flip: int) -> None:
    size, pending = 0, len(batch.members) > len(batch.parent)
    for column in batch.parent:
        if pending and flip < column:
            batch.members[size], size, pending = flip, size + 1, False
        if column != flip:
            batch.members[size], size = column, size + 1
    if pending:
        batch.members[size] = flip


@step
def _partition(columns: Columns, members: Indices, patterns: Patterns) -> int:
    """Give each row its pattern in these columns, and return how many patterns there are."""
    patterns.of_row[:] = 0
    n_patterns = 1
    for column in members:
        width = columns.starts[column + 1] - columns.starts[column]
        n_patterns = refine(patterns, patterns.of_row, columns.codes[column], width)
        if n_patterns == len(patterns.of_row):
            break
    return n_patterns


@routine
def _begin_subset(columns: Columns, batch: Batch, patterns: Patterns) -> None:
    flip = batch.flips[batch.cursor[SUBSET]]
    _list_members(batch, flip)
    if len(batch.members) <= len(batch.parent):
        n_patterns = _partition(columns, batch.members, patterns)
    else:
        if batch.cursor[SUBSET] == 0:
            _partition(columns, batch.parent, patterns)
            for row in range(len(patterns.of_row)):
                batch.parent_patterns[row] = patterns.of_row[row]
        width = columns.starts[flip + 1] - columns.starts[flip]
        n_patterns = refine(patterns, batch.parent_patterns, columns.codes[flip], width)
    describe(patterns, n_patterns, columns, batch.members)
    batch.cursor[N_PATTERNS] = n_patterns


@step
def begin_trial(columns: Columns, folds: Folds, batch: Batch, patterns: Patterns) -> bool:
    """Hold out the next fold, unless the batch or the slice is over. A trial that was not ended comes again."""
    cursor = batch.cursor
    if cursor[SUBSET] == len(batch.flips) or cursor[EFFORT] <= 0:
        return False
    if not cursor[_BEGUN]:
        if cursor[TRIAL] == 0:
            _begin_subset(columns, batch, patterns)
        for row in folds.rows[fold_of(folds, cursor[TRIAL])]:
            at = np.uint64(row)
            patterns.counts[np.uint64(patterns.of_row[at]), np.uint64(columns.labels[at])] -= columns.labelled[at]
        cursor[_BEGUN] = 1
    return True


@step
def end_trial(columns: Columns, folds: Folds, batch: Batch, patterns: Patterns) -> None:
    """Put the held-out rows back, count their mistakes, and move on to the next fold, repeat or subset."""
    cursor, mistakes = batch.cursor, 0
    for row in folds.rows[fold_of(folds, cursor[TRIAL])]:
        at = np.uint64(row)
        label, predicted, count = columns.labels[at], batch.predictions[at], columns.labelled[at]
        patterns.counts[np.uint64(patterns.of_row[at]), np.uint64(label)] += count
        mistakes += count & int((predicted != label) & (predicted != NO_CLASS))
    cursor[_MISTAKES] += mistakes
    cursor[EFFORT] -= len(columns.labels) * (len(batch.members) + 1) * columns.n_classes
    cursor[TRIAL] += 1
    cursor[_BEGUN] = 0
    if cursor[TRIAL] % folds.n_folds != 0:
        return
    if cursor[PAUSES]:
        cursor[EFFORT] = 0
        return
    repeats = cursor[TRIAL] // folds.n_folds
    batch.errors[repeats - 1], cursor[_MISTAKES] = cursor[_MISTAKES] / columns.n_labelled, 0
    mean, settled = mean_if_settled(batch.errors[:repeats], batch.threshold)
    if settled:
        batch.mean_errors[cursor[SUBSET]] = mean
        cursor[SUBSET] += 1
        cursor[TRIAL] = 0
