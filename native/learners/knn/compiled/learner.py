"""This version of k nearest neighbours merges the rows that agree on a subset, and runs the trials in a kernel."""

from typing import NamedTuple

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.learners.columns import Columns
from fsparity.native.learners.compiled import CompiledLearner
from fsparity.native.learners.folds import Folds, fold_of
from fsparity.native.learners.knn import learner
from fsparity.native.learners.knn.compiled import packed, scaled, siblings
from fsparity.native.learners.knn.compiled.row_by_row import RowByRow
from fsparity.native.learners.knn.compiled.votes import (
    UNKNOWN,
    Ballot,
    empty_ballot,
    list_neighbours,
    padded,
    vote_of_nearest,
    vote_of_twins,
    write_probabilities,
)
from fsparity.native.learners.learner import Learner
from fsparity.native.learners.patterns import Patterns, all_of, packs
from fsparity.native.learners.trials import EFFORT, N_PATTERNS, TRIAL, Batch, begin_trial, end_trial
from fsparity.native.preparations.dates import with_constant_dates
from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Floats, Indices, Mask
from fsparity.tabular.table import Table

_SAFE_GAP = 1e-9  # as a share of the range; closer values might scale to the same number
_DISTANCES_AN_EFFORT = 32
_DONE, _N_TRAINING = range(2)


class _Memory(NamedTuple):
    separated: Mask
    """A column is separated if its different values always lie a positive distance apart."""
    predictions: Indices
    """Each pattern's prediction is kept here for as long as the ranges stay as they are."""
    progress: Indices
    """`_DONE` counts the held-out rows predicted so far, since a trial may span slices. `_N_TRAINING` counts the
    labelled rows that the trial trains on.
    """
    ballot: Ballot
    words: packed.Words


@learner.nearest_neighbours.twin
def nearest_neighbours(table: Table, folds: Folds, params: Params, workers: Workers) -> Learner:
    can_merge = table.classes and table.weights is None and table.sparse_rows is None
    return (_OnPatterns if can_merge else RowByRow)(with_constant_dates(table), folds, params, workers)


class _OnPatterns(CompiledLearner[_Memory]):
    def mean_errors(self, parent: Indices, flips: Indices, n_members: int) -> Floats:
        if (
            n_members > len(parent)
            and self.params["n_neighbors"] == 1
            and siblings.apply_to(self.columns, parent, flips)
        ):
            return siblings.mean_errors(
                self.columns, self.folds, parent, flips, self.params["threshold"], self._workers
            )
        return super().mean_errors(parent, flips, n_members)

    def _new_memory(self) -> _Memory:
        columns = self.columns
        first, values, n_samples = columns.starts[:-1], columns.values, len(columns.labels)
        with np.errstate(over="ignore"):
            gaps = np.fmin.reduceat(np.diff(values, append=np.nan), first)
            ranges = np.fmax.reduceat(values, first) - values[first]
        return _Memory(
            separated=~(gaps <= _SAFE_GAP * ranges),
            predictions=np.empty(n_samples, np.int64),
            progress=np.zeros(2, np.int64),
            ballot=empty_ballot(n_samples, columns.n_classes, self.params["n_neighbors"]),
            words=packed.empty_words(n_samples),
        )

    def _advance(self, batch: Batch, patterns: Patterns, memory: _Memory) -> _Memory:
        space = scaled.empty_space(len(batch.members), len(self.columns.labels))
        _run_trials(self.columns, self.folds, batch, patterns, memory, space)
        return memory


@step
def _classify_packed(held_out: Indices, batch: Batch, patterns: Patterns, memory: _Memory) -> None:
    """Predict the held-out rows that are left, or as many as the slice allows, where the members pack into bits."""
    ballot, words, n_patterns, count = memory.ballot, memory.words, batch.cursor[N_PATTERNS], 0
    if batch.cursor[TRIAL] == 0:
        packed.fill_directory(words, patterns, n_patterns)
    recalled = 0
    for row in held_out[memory.progress[_DONE] :]:
        pattern = patterns.of_row[np.uint64(row)]
        predicted = memory.predictions[np.uint64(pattern)]
        if predicted != UNKNOWN:  # most rows repeat a pattern, and skip the bookkeeping of `_record` for speed
            batch.predictions[np.uint64(row)] = predicted
            recalled += 1
            continue
        predicted = vote_of_twins(ballot, patterns.counts, pattern)
        if predicted == UNKNOWN:
            predicted = packed.vote_one_bit_away(words, ballot, patterns, n_patterns, pattern)
        if predicted == UNKNOWN:
            if batch.cursor[EFFORT] <= 0:
                break
            if count == 0:
                count = list_neighbours(ballot, patterns.counts, n_patterns)
                packed.gather_words(words, patterns, ballot, count)
            packed.count_differences(words, ballot, count, patterns.words[pattern])
            predicted = vote_of_nearest(ballot, patterns.counts, count)
            batch.cursor[EFFORT] -= count // _DISTANCES_AN_EFFORT
        _record(batch, memory, pattern, predicted, row)
    memory.progress[_DONE] += recalled


@step
def _classify_scaled(
    columns: Columns, held_out: Indices, batch: Batch, patterns: Patterns, memory: _Memory, space: scaled.Space
) -> None:
    """Predict the held-out rows that are left, or as many as the slice allows, for members of any kind."""
    ballot, members, n_patterns = memory.ballot, batch.members, batch.cursor[N_PATTERNS]
    separated = all_of(memory.separated, members)
    count = list_neighbours(ballot, patterns.counts, n_patterns)
    scaled.find_ranges(columns.values, patterns.entries, ballot.neighbours[:count], space)
    for position in range(len(held_out)):
        pattern = patterns.of_row[held_out[position]]
        predicted = memory.predictions[pattern]
        # As in Weka, each held-out row widens the ranges, and they stay wide for the rows after it.
        if predicted == UNKNOWN and scaled.widen(columns.values, patterns.entries[pattern], space):
            memory.predictions[:n_patterns] = UNKNOWN
        if position < memory.progress[_DONE]:
            continue
        # A missing value differs even from itself.
        if predicted == UNKNOWN and separated and scaled.is_complete(columns.values, patterns.entries[pattern]):
            predicted = vote_of_twins(ballot, patterns.counts, pattern)
        if predicted == UNKNOWN:
            if batch.cursor[EFFORT] <= 0:
                break
            scaled.lay_out(columns, members, patterns.entries, ballot.neighbours[:count], space)
            distances = ballot.ranks[: padded(count)].view(np.float64)  # none is negative, so their bits sort alike
            scaled.measure(columns, members, patterns.entries[pattern], space, distances)
            predicted = vote_of_nearest(ballot, patterns.counts, count)
            batch.cursor[EFFORT] -= count * len(members) // _DISTANCES_AN_EFFORT
        _record(batch, memory, pattern, predicted, held_out[position])


@step
def _record(batch: Batch, memory: _Memory, pattern: int, predicted: int, row: int) -> None:
    """Record a row's outputs. Keep the pattern's prediction unless probabilities, which need the votes, are wanted."""
    batch.predictions[np.uint64(row)] = predicted
    memory.progress[_DONE] += 1
    if len(batch.probabilities):
        write_probabilities(memory.ballot.votes, memory.progress[_N_TRAINING], batch.probabilities[row])
    else:
        memory.predictions[np.uint64(pattern)] = predicted


@kernel
def _run_trials(
    columns: Columns, folds: Folds, batch: Batch, patterns: Patterns, memory: _Memory, space: scaled.Space
) -> None:
    while begin_trial(columns, folds, batch, patterns):
        held_out = folds.rows[fold_of(folds, batch.cursor[TRIAL])]
        memory.predictions[: batch.cursor[N_PATTERNS]] = UNKNOWN
        if len(batch.probabilities):
            memory.progress[_N_TRAINING] = columns.n_labelled
            for row in held_out:
                memory.progress[_N_TRAINING] -= columns.labelled[row]
        if packs(columns, batch.members):
            _classify_packed(held_out, batch, patterns, memory)
        else:
            _classify_scaled(columns, held_out, batch, patterns, memory, space)
        if memory.progress[_DONE] == len(held_out):
            end_trial(columns, folds, batch, patterns)
            memory.progress[_DONE] = 0
