"""The wrapper around one nearest neighbour, as Weka's IBk finds it (Aha, Kibler and Albert, 1991)."""

from typing import NamedTuple

import numpy as np

from fsparity.core.arrays import Indices, Mask
from fsparity.core.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.runtime.steps import driver, phase, step
from fsparity.native.runtime.workers import Workers
from fsparity.native.wrappers.columns import Columns
from fsparity.native.wrappers.evaluator import CrossValidation, Learner, best_subset
from fsparity.native.wrappers.folds import Folds, fold_of
from fsparity.native.wrappers.neighbours import packed, scaled
from fsparity.native.wrappers.neighbours.votes import (
    UNKNOWN,
    Ballot,
    empty_ballot,
    list_neighbours,
    vote_of_nearest,
    vote_of_twins,
    winner,
)
from fsparity.native.wrappers.patterns import Patterns, all_of, packs
from fsparity.native.wrappers.trials import EFFORT, N_PATTERNS, TRIAL, Batch, begin_trial, end_trial

_SAFE_GAP = 1e-9  # as a share of the range; closer values might scale to the same number
_DISTANCES_AN_EFFORT = 32
_DONE, _MISTAKES = range(2)


def fit(table: Table, params: Params, workers: Workers) -> Selection:
    return best_subset(evaluator(table, params, workers), params)


def evaluator(table: Table, params: Params, workers: Workers) -> CrossValidation:
    return CrossValidation(table, params, workers, _NearestNeighbour)


class _Memory(NamedTuple):
    separated: Mask
    """Columns in which different values always lie a positive distance apart."""
    predictions: Indices
    """For each pattern, valid while the ranges stay as they are."""
    tally: Indices
    """The held-out rows done and the mistakes made, as a trial may span slices."""


class _NearestNeighbour(Learner):
    def __init__(self, columns: Columns, folds: Folds) -> None:
        super().__init__(columns, folds)
        first, values, n_samples = columns.starts[:-1], columns.values, len(columns.labels)
        with np.errstate(over="ignore"):
            gaps = np.fmin.reduceat(np.diff(values, append=np.nan), first)
            ranges = np.fmax.reduceat(values, first) - values[first]
        separated = ~(gaps <= _SAFE_GAP * ranges)
        self._memory = _Memory(separated, np.empty(n_samples, np.int64), np.zeros(2, np.int64))
        self._ballot = empty_ballot(n_samples, columns.n_classes)
        self._words = packed.empty_words(n_samples)

    def advance(self, batch: Batch, patterns: Patterns) -> None:
        space = scaled.empty_space(len(batch.members), len(self.columns.labels))
        _run_trials(self.columns, self.folds, batch, patterns, self._memory, self._ballot, self._words, space)


@phase
def _classify_packed(
    columns: Columns,
    held_out: Indices,
    batch: Batch,
    patterns: Patterns,
    memory: _Memory,
    ballot: Ballot,
    words: packed.Words,
) -> None:
    n_patterns, count = batch.cursor[N_PATTERNS], 0
    if batch.cursor[TRIAL] == 0:
        packed.fill_directory(words, patterns, n_patterns)
    for row in held_out[memory.tally[_DONE] :]:
        pattern = patterns.of_row[row]
        predicted = memory.predictions[pattern]
        if predicted == UNKNOWN:
            predicted = winner(patterns.counts[pattern])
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
        _record(memory, pattern, predicted, columns.labels[row])


@phase
def _classify_scaled(
    columns: Columns,
    held_out: Indices,
    batch: Batch,
    patterns: Patterns,
    memory: _Memory,
    ballot: Ballot,
    space: scaled.Space,
) -> None:
    members, n_patterns = batch.members, batch.cursor[N_PATTERNS]
    separated, laid_out = all_of(memory.separated, members), False
    count = list_neighbours(ballot, patterns.counts, n_patterns)
    scaled.find_ranges(columns.values, patterns.slots, ballot.neighbours[:count], space)
    for position in range(len(held_out)):
        pattern = patterns.of_row[held_out[position]]
        predicted = memory.predictions[pattern]
        # As in Weka, each held-out row widens the ranges, and they stay wide for the rows after it.
        if predicted == UNKNOWN and scaled.widen(columns.values, patterns.slots[pattern], space):
            memory.predictions[:n_patterns], laid_out = UNKNOWN, False
        if position < memory.tally[_DONE]:
            continue
        if predicted == UNKNOWN and separated:
            predicted = vote_of_twins(patterns, columns.values, pattern)
        if predicted == UNKNOWN:
            if batch.cursor[EFFORT] <= 0:
                break
            if not laid_out:
                scaled.lay_out(columns, members, patterns.slots, ballot.neighbours[:count], space)
                laid_out = True
            distances = ballot.ranks[:count].view(np.float64)  # none is negative, so their bits sort as they do
            scaled.measure(columns, members, patterns.slots[pattern], space, distances)
            predicted = vote_of_nearest(ballot, patterns.counts, count)
            batch.cursor[EFFORT] -= count * len(members) // _DISTANCES_AN_EFFORT
        _record(memory, pattern, predicted, columns.labels[held_out[position]])


@step
def _record(memory: _Memory, pattern: int, predicted: int, label: int) -> None:
    memory.predictions[pattern] = predicted
    memory.tally[_DONE] += 1
    memory.tally[_MISTAKES] += int(predicted != label)


@driver
def _run_trials(
    columns: Columns,
    folds: Folds,
    batch: Batch,
    patterns: Patterns,
    memory: _Memory,
    ballot: Ballot,
    words: packed.Words,
    space: scaled.Space,
) -> None:
    while begin_trial(columns, folds, batch, patterns):
        held_out = folds.rows[fold_of(folds, batch.cursor[TRIAL])]
        memory.predictions[: batch.cursor[N_PATTERNS]] = UNKNOWN
        if packs(columns, batch.members):
            _classify_packed(columns, held_out, batch, patterns, memory, ballot, words)
        else:
            _classify_scaled(columns, held_out, batch, patterns, memory, ballot, space)
        if memory.tally[_DONE] == len(held_out):
            end_trial(columns, folds, batch, patterns, memory.tally[_MISTAKES])
            memory.tally[:] = 0
