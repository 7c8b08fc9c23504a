"""Nearest neighbours are found row by row where the order of the training rows matters, so they cannot be merged.

That is so for a numeric target, for rows with weights, and for sparse ARFF rows.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.learners.columns import Columns, encode
from fsparity.native.learners.folds import MAX_REPEATS, Folds, labelled_only, list_training_rows
from fsparity.native.learners.knn.compiled import scaled
from fsparity.native.learners.knn.distances import members_counted
from fsparity.native.learners.knn.heap import list_nearest
from fsparity.native.learners.knn.votes import targets_of
from fsparity.native.learners.learner import OneByOne, Outputs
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


class RowByRow(OneByOne):
    def __init__(self, table: Table, folds: Folds, params: Params, workers: Workers) -> None:
        super().__init__(folds, workers)
        self._table, self._columns = table, encode(table, workers)
        self._k, self._targets = params["n_neighbors"], targets_of(table)

    def cross_validate(self, members: Indices, with_probabilities: bool) -> Iterator[Outputs]:
        columns, folds = self._columns, self.folds
        entries = np.ascontiguousarray((columns.codes[members] + columns.starts[members, None]).T)
        task = _Task(members, entries, *members_counted(self._table, members), self._targets, self._k)
        space = scaled.empty_space(len(members), folds.n_samples)
        predictions, probabilities = np.empty(folds.n_samples), np.empty((folds.n_samples, columns.n_classes))
        for repeat in range(MAX_REPEATS):
            first = repeat * folds.n_samples
            for start, stop in spans(folds.n_samples, _CELLS_A_CALL // (folds.n_samples * (len(members) + 4))):
                _predict(columns, folds, task, space, first + start, first + stop, predictions, probabilities)
                self._workers.checkpoint()
            yield Outputs(predictions.astype(np.int64) if columns.n_classes else predictions, probabilities)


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
        training = training[: labelled_only(training, columns.labelled)]
        scaled.find_ranges(columns.values, entries, training[:1], space)
        for row in training:
            scaled.widen(columns.values, entries[row, : task.in_training[row]], space)
        for position in range(folds.bounds[trial], min(stop, folds.bounds[trial + 1])):
            row = folds.rows[position]
            scaled.widen(columns.values, entries[row, : task.held_out[row]], space)
            if position < start:
                continue
            scaled.lay_out(columns, members, entries, training, space)
            scaled.measure(columns, members, entries[row], space, distances[: len(training)])
            _spoil_by_empty_ranges(columns, members, entries[row], space, distances[: len(training)])
            count = list_nearest(distances[: len(training)], task.k, nearest, ties)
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
