"""The wrapper around one nearest neighbour, as Weka's IBk finds it (Aha, Kibler and Albert, 1991)."""

import math
from typing import NamedTuple

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices, Mask
from fsparity.core.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.runtime.bits import popcount
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers
from fsparity.native.wrappers.columns import Columns
from fsparity.native.wrappers.evaluator import CrossValidation, Learner, best_subset
from fsparity.native.wrappers.folds import Folds, fold_of
from fsparity.native.wrappers.patterns import Patterns
from fsparity.native.wrappers.steps import step
from fsparity.native.wrappers.trials import EFFORT, N_PATTERNS, TRIAL, Batch, begin_trial, end_trial

_UNKNOWN = -1
_SAFE_GAP = 1e-9  # as a share of the range; closer values might scale to the same number
_DISTANCES_AN_EFFORT = 32


def fit(table: Table, params: Params, workers: Workers) -> Selection:
    return best_subset(evaluator(table, params, workers), params)


def evaluator(table: Table, params: Params, workers: Workers) -> CrossValidation:
    return CrossValidation(table, params, workers, _NearestNeighbour)


class _Memory(NamedTuple):
    separated: Mask
    """Columns in which different values always lie a positive distance apart."""
    two_valued: Mask
    """Complete columns of at most two values, whose differences are 0 or 1 whatever the range."""
    neighbours: Indices
    """The patterns that occur in training."""
    scaled: Floats
    """Members by neighbours."""
    bits: Array
    """The neighbours, packed, if all members are two-valued."""
    low: Floats
    high: Floats
    distances: Floats
    votes: Indices
    predictions: Indices
    """For each pattern, valid while the ranges stay as they are."""
    paused: Indices
    """The held-out rows done and the mistakes made, in a trial that spans slices."""


class _NearestNeighbour(Learner):
    def __init__(self, columns: Columns, folds: Folds) -> None:
        super().__init__(columns, folds)
        first, values = columns.starts[:-1], columns.values
        with np.errstate(over="ignore"):
            gaps = np.fmin.reduceat(np.diff(values, append=np.nan), first)
            ranges = np.fmax.reduceat(values, first) - values[first]
        n_samples = len(columns.labels)
        self._memory = _Memory(
            separated=~(gaps <= _SAFE_GAP * ranges),
            two_valued=(np.diff(columns.starts) <= 3) & ~columns.incomplete & np.isfinite(ranges),
            neighbours=np.empty(n_samples, np.int64),
            scaled=np.empty((0, n_samples)),
            bits=np.empty(n_samples, np.uint64),
            low=np.empty(len(first)),
            high=np.empty(len(first)),
            distances=np.empty(n_samples),
            votes=np.empty(columns.n_classes, np.int64),
            predictions=np.empty(n_samples, np.int64),
            paused=np.zeros(2, np.int64),
        )

    def advance(self, batch: Batch, patterns: Patterns) -> None:
        if len(self._memory.scaled) < len(batch.members):
            self._memory = self._memory._replace(scaled=np.empty((len(batch.members), len(self.columns.labels))))
        _run_trials(self.columns, self.folds, batch, patterns, self._memory)


@step
def _widen(columns: Columns, slots: Indices, memory: _Memory) -> bool:
    """Stretch the ranges over one pattern, and say whether they moved."""
    moved = False
    for place in range(len(slots)):
        value = columns.values[slots[place]]
        if value < memory.low[place]:
            memory.low[place], moved = value, True
        if value > memory.high[place]:
            memory.high[place], moved = value, True
    return moved


@step
def _scale(value: float, low: float, high: float) -> float:
    return value - value if high == low else (value - low) / (high - low)  # either way, NaN stays NaN


@step
def _packed(columns: Columns, members: Indices, slots: Indices) -> np.uint64:
    word = 0
    for place in range(len(members)):
        word = 2 * word + slots[place] - columns.starts[members[place]]
    return np.uint64(word)


@step
def _lay_out(columns: Columns, members: Indices, patterns: Patterns, memory: _Memory, count: int, packs: bool) -> None:
    """Put the neighbours in the form in which distances to all of them are vector operations."""
    if packs:
        for neighbour in range(count):
            memory.bits[neighbour] = _packed(columns, members, patterns.slots[memory.neighbours[neighbour]])
        return
    for place in range(len(members)):
        scaled, low, high = memory.scaled[place], memory.low[place], memory.high[place]
        for neighbour in range(count):
            scaled[neighbour] = columns.values[patterns.slots[memory.neighbours[neighbour], place]]
        if not columns.nominal[members[place]]:
            for neighbour in range(count):
                scaled[neighbour] = _scale(scaled[neighbour], low, high)


@step
def _farthest(scaled: float) -> float:
    """The difference between a value, which may be missing too, and a missing one."""
    return 1.0 if math.isnan(scaled) else 1 - scaled if scaled < 0.5 else scaled


@step
def _measure(columns: Columns, members: Indices, slots: Indices, memory: _Memory, distances: Floats) -> None:
    """Squared distances from one pattern to the neighbours, each summed in column order."""
    distances[:] = 0.0
    for place in range(len(members)):
        value, scaled = columns.values[slots[place]], memory.scaled[place]
        if columns.nominal[members[place]]:
            for neighbour in range(len(distances)):
                distances[neighbour] += 0.0 if scaled[neighbour] == value else 1.0
        elif math.isnan(value):
            for neighbour in range(len(distances)):
                gap = _farthest(scaled[neighbour])
                distances[neighbour] += gap * gap
        else:
            value = _scale(value, memory.low[place], memory.high[place])
            from_missing = _farthest(value)
            for neighbour in range(len(distances)):
                gap = from_missing if math.isnan(scaled[neighbour]) else value - scaled[neighbour]
                distances[neighbour] += gap * gap


@step
def _first_maximum(votes: Indices) -> int:
    best = 0
    for label in range(len(votes)):
        if votes[label] > votes[best]:
            best = label
    return best


@step
def _vote(ranks: Indices, patterns: Patterns, memory: _Memory) -> int:
    """Every training row at the least distance has a vote. `ranks` are integers, whose minimum vectorises."""
    least = ranks[0]
    for neighbour in range(len(ranks)):
        least = min(least, ranks[neighbour])
    memory.votes[:] = 0
    for neighbour in range(len(ranks)):
        if ranks[neighbour] == least:
            for label in range(len(memory.votes)):
                memory.votes[label] += patterns.counts[memory.neighbours[neighbour], label]
    return _first_maximum(memory.votes)


@step
def _search(
    columns: Columns, members: Indices, patterns: Patterns, memory: _Memory, pattern: int, count: int, packs: bool
) -> int:
    ranks = memory.distances.view(np.int64)[:count]  # distances are not negative, so their bits sort as they do
    if packs:
        word = _packed(columns, members, patterns.slots[pattern])
        for neighbour in range(count):
            ranks[neighbour] = popcount(word ^ memory.bits[neighbour])
    else:
        _measure(columns, members, patterns.slots[pattern], memory, memory.distances[:count])
    return _vote(ranks, patterns, memory)


@step
def _vote_of_twins(columns: Columns, patterns: Patterns, pattern: int) -> int:
    """The vote of the training rows that have this very pattern, if there are any and they lie at distance 0."""
    winner = _first_maximum(patterns.counts[pattern])
    if patterns.counts[pattern, winner] == 0:
        return _UNKNOWN
    for slot in patterns.slots[pattern]:
        if math.isnan(columns.values[slot]):
            return _UNKNOWN
    return winner


@step
def _train(columns: Columns, patterns: Patterns, n_patterns: int, memory: _Memory, packs: bool) -> int:
    """List the neighbours, find their ranges, and return their number."""
    n_members, count = patterns.slots.shape[1], 0
    memory.low[:n_members], memory.high[:n_members] = math.inf, -math.inf
    for pattern in range(n_patterns):
        rows = 0
        for label in range(columns.n_classes):
            rows += patterns.counts[pattern, label]
        memory.neighbours[count] = pattern
        count += int(rows > 0)
        if not packs and rows > 0:
            _widen(columns, patterns.slots[pattern], memory)
    return count


@step
def _classify(columns: Columns, held_out: Indices, batch: Batch, patterns: Patterns, memory: _Memory) -> bool:
    """Add the mistakes on the held-out rows to `memory.paused`. Return False if the slice ends first."""
    members, predictions = batch.members, memory.predictions[: batch.cursor[N_PATTERNS]]
    separated, packs, laid_out = True, len(members) < 64, False
    for column in members:
        separated &= memory.separated[column]
        packs &= memory.two_valued[column]
    count = _train(columns, patterns, len(predictions), memory, packs)
    predictions[:] = _UNKNOWN
    for position in range(len(held_out)):
        pattern = patterns.of_row[held_out[position]]
        # As in Weka, each held-out row widens the ranges, and they stay wide for the rows after it.
        if not packs and predictions[pattern] == _UNKNOWN and _widen(columns, patterns.slots[pattern], memory):
            predictions[:] = _UNKNOWN
            laid_out = False
        if position < memory.paused[0]:
            continue
        if predictions[pattern] == _UNKNOWN and separated:
            predictions[pattern] = _vote_of_twins(columns, patterns, pattern)
        if predictions[pattern] == _UNKNOWN:
            if batch.cursor[EFFORT] <= 0:
                memory.paused[0] = position
                return False
            if not laid_out:
                _lay_out(columns, members, patterns, memory, count, packs)
                laid_out = True
            predictions[pattern] = _search(columns, members, patterns, memory, pattern, count, packs)
            batch.cursor[EFFORT] -= count * len(members) // _DISTANCES_AN_EFFORT
        memory.paused[1] += int(predictions[pattern] != columns.labels[held_out[position]])
    return True


@kernel
def _run_trials(columns: Columns, folds: Folds, batch: Batch, patterns: Patterns, memory: _Memory) -> None:
    while begin_trial(columns, folds, batch, patterns):
        if _classify(columns, folds.rows[fold_of(folds, batch.cursor[TRIAL])], batch, patterns, memory):
            end_trial(columns, folds, batch, patterns, memory.paused[1])
            memory.paused[:] = 0
