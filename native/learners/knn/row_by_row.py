"""Nearest neighbours are found row by row where the order of the training rows matters, so they cannot be merged.

For a numeric target, the prediction is the neighbours' mean. The order of that sum shows in the last bit: Weka's is
that of a heap of the k nearest, followed by the rows as far as the k-th.

A neighbour's vote counts as much as its weight, if the rows have weights, and these too are summed in that order.

In sparse ARFF rows, Weka leaves the zeros after a row's last stored value out of the ranges, but for the first
training row. That can leave a range empty, and a distance NaN.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.learners.columns import Columns, encode
from fsparity.native.learners.folds import MAX_REPEATS, Folds, labelled_only, list_training_rows
from fsparity.native.learners.knn import scaled
from fsparity.native.learners.learner import Learner, Outputs
from fsparity.native.preparations.dates import with_constant_dates
from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.tabular.table import Table

_CELLS_A_CALL = 2**27


class _Task(NamedTuple):
    """A `_Task` holds what stays the same through one subset's cross-validation."""

    members: Indices
    entries: Indices
    """The shape is rows by members."""
    in_training: Indices
    """When a row is trained on, this many of its first members widen the ranges."""
    held_out: Indices
    """When a row is held out, this many of its first members widen the ranges."""
    targets: Floats
    k: int


class RowByRow(Learner):
    def __init__(self, table: Table, folds: Folds, params: Params, workers: Workers) -> None:
        self._table, self._columns = table, encode(with_constant_dates(table), workers)
        self._folds, self._k, self._workers = folds, params["n_neighbors"], workers
        predicts_dates = table.arff is not None and table.arff.target_kind == "date"  # Weka then predicts 0
        self._targets = table.labels.astype(np.float64) * (not predicts_dates)

    def cross_validate(self, members: Indices, with_probabilities: bool) -> Iterator[Outputs]:
        columns, folds = self._columns, self._folds
        entries = np.ascontiguousarray((columns.codes[members] + columns.starts[members, None]).T)
        task = _Task(members, entries, *self._members_counted(members), self._targets, self._k)
        space = scaled.empty_space(len(members), folds.n_samples)
        predictions, probabilities = np.empty(folds.n_samples), np.empty((folds.n_samples, columns.n_classes))
        for repeat in range(MAX_REPEATS):
            first = repeat * folds.n_samples
            for start, stop in spans(folds.n_samples, _CELLS_A_CALL // (folds.n_samples * (len(members) + 4))):
                _predict(columns, folds, task, space, first + start, first + stop, predictions, probabilities)
                self._workers.checkpoint()
            yield Outputs(predictions.astype(np.int64) if columns.n_classes else predictions, probabilities)

    def _members_counted(self, members: Indices) -> tuple[Indices, Indices]:
        """Return how many members widen the ranges in each row, when it is trained on and when it is held out.

        A sparse row counts up to its last stored value, which may be the target. Weka's wrapper puts the target last,
        unless every feature is a member. The target is stored unless it is 0, and always in a held-out row, where it is
        missing.
        """
        table, every = self._table, np.full(self._table.n_samples, len(members))
        if table.arff is None or table.arff.sparse_rows is None:
            return every, every
        stored = ((table.values[:, members] != 0) * np.arange(1, len(members) + 1)).max(axis=1, initial=0)
        without_target = np.where(table.arff.sparse_rows, stored, every)
        before_target = table.target_attribute if len(members) == table.n_features else len(members)
        with_target = np.maximum(without_target, before_target)
        return np.where(table.labels != 0, with_target, without_target), with_target


@kernel
def _predict(
    columns: Columns,
    folds: Folds,
    task: _Task,
    space: scaled.Space,
    start: int,
    stop: int,
    predictions: Floats,
    probabilities: Floats,
) -> None:
    """Fill in the outputs of `folds.rows[start:stop]`."""
    members, entries, n_samples = task.members, task.entries, folds.n_samples
    distances, nearest, ties = np.empty(n_samples), np.empty(n_samples + 1, np.int64), np.empty(n_samples, np.int64)
    for trial in range(len(folds.states)):
        if folds.bounds[trial + 1] <= start or folds.bounds[trial] >= stop:
            continue
        training = list_training_rows(folds, trial)
        training, laid_out = training[: labelled_only(training, columns.labelled)], False
        scaled.find_ranges(columns.values, entries, training[:1], space)
        for row in training:
            scaled.widen(columns.values, entries[row, : task.in_training[row]], space)
        for position in range(folds.bounds[trial], min(stop, folds.bounds[trial + 1])):
            row = folds.rows[position]
            laid_out &= not scaled.widen(columns.values, entries[row, : task.held_out[row]], space)
            if position < start:
                continue
            if not laid_out:
                scaled.lay_out(columns, members, entries, training, space)
                laid_out = True
            scaled.measure(columns, members, entries[row], space, distances[: len(training)])
            _spoil_by_empty_ranges(columns, members, entries[row], space, distances[: len(training)])
            count = _list_nearest(distances[: len(training)], task.k, nearest, ties)
            predictions[row] = _vote(columns, task.targets, training, nearest[1 : count + 1], probabilities[row])


@step
def _vote(columns: Columns, targets: Floats, training: Indices, places: Indices, shares: Floats) -> float:
    """Return the mean target of the rows at these places in `training`, or their class, filling in each one's share."""
    total, weighted_sum, best = len(shares) / max(len(training), 1), 0.0, 0
    shares[:] = 1 / max(len(training), 1)
    for place in places:
        row = np.uint64(training[np.uint64(place)])
        total, weighted_sum = total + columns.weights[row], weighted_sum + targets[row] * columns.weights[row]
        if len(shares):
            shares[columns.labels[row]] += columns.weights[row]
    for label in range(len(shares)):
        shares[label] /= total
        best = label if shares[label] > shares[best] else best
    return best if len(shares) else weighted_sum / total if total > 0 else weighted_sum


@step
def _spoil_by_empty_ranges(
    columns: Columns, members: Indices, entries: Indices, space: scaled.Space, distances: Floats
) -> None:
    """Make a distance NaN where a missing value meets a zero that no range has counted, as that scales to NaN."""
    for place in range(len(members)):
        if space.low[place] > space.high[place] and not columns.nominal[members[place]]:
            is_missing = math.isnan(columns.values[entries[place]])
            for neighbour in range(len(distances)):
                if math.isnan(space.scaled[place, neighbour]) != is_missing:
                    distances[neighbour] = math.nan


@step
def _list_nearest(distances: Floats, k: int, heap: Indices, ties: Indices) -> int:
    """List the places of the nearest rows in `heap`, from place 1, and return how many there are.

    Until the end it is a heap with the farthest on top. `ties` is working memory.
    """
    size = n_ties = 0
    if len(distances) == 0:
        return 0
    for place in range(min(k, len(distances))):
        size = _push(heap, size, place, distances)
    farthest = distances[heap[1]]
    for place in range(size, len(distances)):
        if distances[place] < farthest:
            evicted = heap[1]
            _push(heap, _pop(heap, size, distances), place, distances)
            ties[n_ties] = evicted
            n_ties = 0 if distances[heap[1]] < farthest else n_ties + int(distances[heap[1]] == farthest)
            farthest = distances[heap[1]]
        else:
            ties[np.uint64(n_ties)] = place
            n_ties += distances[place] == farthest
    for last in range(size, 1, -1):  # sorts the heap in place
        top = heap[1]
        _pop(heap, last, distances)
        heap[last] = top
    for tie in range(n_ties):
        heap[np.uint64(size + 1 + tie)] = ties[tie]
    return size + n_ties


@step
def _push(heap: Indices, size: int, place: int, distances: Floats) -> int:
    at = size + 1
    while at > 1 and distances[place] > distances[heap[at // 2]]:
        heap[at], at = heap[at // 2], at // 2
    heap[at] = place
    return size + 1


@step
def _pop(heap: Indices, size: int, distances: Floats) -> int:
    """Remove the top of the heap. Of two equal children, the second moves up."""
    moved, at, size = heap[size], 1, size - 1
    while 2 * at <= size:
        left, right = distances[heap[2 * at]], distances[heap[min(2 * at + 1, size)]]
        if not (distances[moved] < left or distances[moved] < right):
            break
        child = 2 * at + int(2 * at < size and not left > right)
        heap[at], at = heap[child], child
    heap[at] = moved
    return size
