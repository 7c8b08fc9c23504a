"""Leads a learner's kernel through the subsets, repeats and folds of a batch, in slices that can be resumed.

A kernel loops `while begin_trial(...)`, trains on the counts in `patterns`, and passes its mistakes to `end_trial`.
"""

import math
from typing import NamedTuple

import numpy as np

from fsparity.core.arrays import Floats, Indices
from fsparity.native.runtime.jit import variable
from fsparity.native.runtime.steps import phase, routine, step
from fsparity.native.wrappers.columns import Columns
from fsparity.native.wrappers.folds import MAX_REPEATS, Folds, fold_of, settled_merit
from fsparity.native.wrappers.patterns import Patterns, describe, recount, refine

NO_FLIP = -1
"""Stands for the parent itself."""

# The places in a batch's cursor. EFFORT is what is left of this slice, in cells visited.
SUBSET, TRIAL, N_PATTERNS, EFFORT, _BEGUN = range(5)


class Batch(NamedTuple):
    """Subsets of one size, each of which differs from `parent` in one column."""

    parent: Indices
    flips: Indices
    merits: Floats
    members: Indices
    """The subset in hand."""
    mistakes: Indices
    """Its wrong predictions in each repeat."""
    parent_patterns: Indices
    cursor: Indices


def new_batch(parent: Indices, flips: Indices, n_members: int, n_samples: int) -> Batch:
    members, mistakes, cursor = (np.zeros(size, np.int64) for size in (n_members, MAX_REPEATS, _BEGUN + 1))
    return Batch(parent, flips, np.empty(len(flips)), members, mistakes, np.empty(n_samples, np.int64), cursor)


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
    batch.mistakes[:] = 0


@phase
def begin_trial(columns: Columns, folds: Folds, batch: Batch, patterns: Patterns) -> bool:
    """Hold out the next fold, unless the batch or the slice is over. A trial that was not ended comes again."""
    cursor = batch.cursor
    if cursor[SUBSET] == len(batch.flips) or cursor[EFFORT] <= 0:
        return False
    if not cursor[_BEGUN]:
        if cursor[TRIAL] == 0:
            _begin_subset(columns, batch, patterns)
        recount(patterns, columns.labels, folds.rows[fold_of(folds, cursor[TRIAL])], variable(-1))
        cursor[_BEGUN] = 1
    return True


@step
def end_trial(columns: Columns, folds: Folds, batch: Batch, patterns: Patterns, mistakes: int) -> None:
    cursor = batch.cursor
    recount(patterns, columns.labels, folds.rows[fold_of(folds, cursor[TRIAL])], variable(1))
    repeat = cursor[TRIAL] // folds.n_folds
    batch.mistakes[repeat] += mistakes
    cursor[EFFORT] -= len(columns.labels) * (len(batch.members) + 1) * columns.n_classes
    cursor[TRIAL] += 1
    cursor[_BEGUN] = 0
    if cursor[TRIAL] % folds.n_folds == 0:
        merit = settled_merit(folds, batch.mistakes[: repeat + 1])
        if not math.isnan(merit):
            batch.merits[cursor[SUBSET]] = merit
            cursor[SUBSET] += 1
            cursor[TRIAL] = 0
