"""Weka's stratified folds, and its rule for repeating a cross-validation."""

import math
from typing import NamedTuple

import numpy as np

from fsparity.core.arrays import Floats, Indices
from fsparity.core.errors import InputError
from fsparity.core.model.parameters import Params
from fsparity.native.numerics.java_random import seeded, shuffle
from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.workers import Workers

MAX_REPEATS = 5


class Folds(NamedTuple):
    """The folds of every repeat. A trial is one fold of one repeat, and trials are numbered in the order they run."""

    rows: Indices
    """The held-out rows, trial after trial."""
    bounds: Indices
    """Where each trial starts in `rows`, and where the last one ends."""
    states: Indices
    """The generator's state before it shuffles each trial's training rows."""
    n_folds: int
    threshold: float
    """Another repeat is due while the measures' deviation, over their mean, exceeds this."""


def make_folds(labels: Indices, params: Params, workers: Workers) -> Folds:
    """Every subset starts a fresh generator, so one set of folds serves a whole search."""
    n_samples = len(labels)
    if n_samples < 2:
        raise InputError(f"A wrapper cannot cross-validate on {n_samples} sample. Give at least 2 rows.")
    n_folds = min(params["folds"], n_samples)
    fold_of_position = np.arange(n_samples) % n_folds
    dealing = np.argsort(fold_of_position, kind="stable")
    sizes = np.bincount(fold_of_position)
    rows = np.empty((MAX_REPEATS, n_samples), np.int64)
    states = np.empty(MAX_REPEATS * n_folds, np.int64)
    state = seeded(params["seed"])
    for repeat in range(MAX_REPEATS):
        order = np.arange(n_samples, dtype=np.int64)
        shuffle(state, order)
        _group_by_class(order, labels)
        rows[repeat] = order[dealing]
        for fold in range(n_folds):
            states[repeat * n_folds + fold] = state[0]
            shuffle(state, order[sizes[fold] :])  # only to use up the draws
            workers.checkpoint()
    bounds = np.concatenate(([0], np.cumsum(np.tile(sizes, MAX_REPEATS))))
    return Folds(rows.ravel(), bounds, states, n_folds, float(params["threshold"]))


@kernel
def _group_by_class(order: Indices, labels: Indices) -> None:
    """Bring each class's rows together by exchanges, as Weka does. A stable sort would give other folds."""
    filled = 0
    while filled < len(order):
        label = labels[order[filled]]
        for position in range(filled, len(order)):
            if labels[order[position]] == label:
                order[filled], order[position] = order[position], order[filled]
                filled += 1


@step
def fold_of(folds: Folds, trial: int) -> slice:
    """Where the trial's held-out rows lie in `folds.rows`."""
    return slice(folds.bounds[trial], folds.bounds[trial + 1])


@kernel
def training_rows(folds: Folds, trial: int) -> Indices:
    """The trial's training rows, in the order in which Weka's learner receives them."""
    n_samples, first = len(folds.rows) // MAX_REPEATS, folds.bounds[trial - trial % folds.n_folds]
    start, held_out = folds.bounds[trial], folds.bounds[trial + 1] - folds.bounds[trial]
    training = np.empty(n_samples - held_out, np.int64)
    for position in range(first, first + len(training)):
        training[position - first] = folds.rows[position if position < start else position + held_out]
    state = np.empty(1, np.int64)
    state[0] = folds.states[trial]
    shuffle(state, training)
    return training


@kernel
def mean_if_settled(measures: Floats, threshold: float) -> tuple[float, bool]:
    """The mean of the repeats' measures so far, and whether they vary so little that no further repeat is due."""
    repeats, total, squares = len(measures), 0.0, 0.0
    for repeat in range(repeats):
        total += measures[repeat]
    mean = total / repeats
    if threshold < 0 or repeats == MAX_REPEATS:
        return mean, True
    for repeat in range(repeats):
        squares += (measures[repeat] - mean) * (measures[repeat] - mean)
    return mean, not (repeats == 1 or (mean > 0 and math.sqrt(squares / repeats) / mean > threshold))
