"""This module makes Weka's stratified folds, and applies its rule for repeating a cross-validation."""

import math
from typing import NamedTuple

import numpy as np

from fsparity.native.numerics.java_random import seeded, shuffle, shuffle_one_by_one
from fsparity.native.runtime.jit import kernel, routine, step
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.plumbing.errors import InputError
from fsparity.tabular.table import Table

MAX_REPEATS = 5
UNSHUFFLED = -1
"""A trial with this state trains on its rows in their own order."""


class Folds(NamedTuple):
    """`Folds` covers every repeat. A trial is one fold of one repeat, and trials are numbered in the order they run."""

    rows: Indices
    """The held-out rows come trial after trial. With only one repeat, any rows that are never held out follow them."""
    bounds: Indices
    """Each trial starts at its entry here in `rows`, and the last entry marks the end."""
    states: Indices
    """Each trial has here the generator's state just before its training rows are shuffled."""
    n_folds: int
    n_samples: int

    @property
    def n_repeats(self) -> int:
        return len(self.states) // self.n_folds


def make_folds(table: Table, n_folds: int, seed: int, workers: Workers, n_repeats: int = MAX_REPEATS) -> Folds:
    """Make the folds, stratified by class with unlabelled rows as one more class, or only shuffled for numbers.

    With fewer labelled rows than folds, which Weka refuses, there are as many folds as labelled rows.
    """
    n_samples, n_labelled = table.n_samples, int(np.count_nonzero(table.is_labelled))
    if n_labelled < 2:
        raise InputError(f"There is no way to cross-validate on {n_labelled} sample. Give at least 2 labelled rows.")
    n_folds = min(n_folds, n_labelled)
    fold_of_position = np.arange(n_samples) % n_folds
    dealing = np.argsort(fold_of_position, kind="stable") if table.classes else np.arange(n_samples)
    sizes = np.bincount(fold_of_position)
    rows = np.empty((n_repeats, n_samples), np.int64)
    states = np.empty(n_repeats * n_folds, np.int64)
    state = seeded(seed)
    for repeat in range(n_repeats):
        order = np.arange(n_samples, dtype=np.int64)
        shuffle(state, order)
        if table.classes:
            _group_by_class(order, np.array(table.labels, np.int64))
        rows[repeat] = order[dealing]
        for fold in range(n_folds):
            states[repeat * n_folds + fold] = state[0]
            shuffle(state, order[sizes[fold] :])  # only to use up the draws
            workers.checkpoint()
    bounds = np.concatenate(([0], np.cumsum(np.tile(sizes, n_repeats))))
    return Folds(rows.ravel(), bounds, states, n_folds, n_samples)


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
    """Return the slice of `folds.rows` that holds the trial's held-out rows."""
    return slice(folds.bounds[trial], folds.bounds[trial + 1])


def training_rows(folds: Folds, trial: int) -> Indices:
    """Return the trial's training rows, in the order in which Weka's learner receives them."""
    first = folds.bounds[trial - trial % folds.n_folds]
    own = fold_of(folds, trial)
    training = np.append(folds.rows[first : own.start], folds.rows[own.stop : first + folds.n_samples])
    if folds.states[trial] != UNSHUFFLED:
        shuffle(folds.states[trial : trial + 1].copy(), training)
    return training


@routine
def list_training_rows(folds: Folds, trial: int) -> Indices:
    """Return the same rows as `training_rows`, from within a kernel."""
    n_samples, first = folds.n_samples, folds.bounds[trial - trial % folds.n_folds]
    start, held_out = folds.bounds[trial], folds.bounds[trial + 1] - folds.bounds[trial]
    training = np.empty(n_samples - held_out, np.int64)
    for position in range(first, first + len(training)):
        training[position - first] = folds.rows[position if position < start else position + held_out]
    state = np.empty(1, np.int64)
    state[0] = folds.states[trial]
    if state[0] != UNSHUFFLED:
        shuffle_one_by_one(state, training)
    return training


@step
def labelled_only(rows: Indices, labelled: Indices) -> int:
    """Move the rows that have a label to the front, in their order, and return how many there are."""
    count = 0
    for row in rows:
        rows[count] = row
        count += labelled[row]
    return count


@kernel
def mean_if_settled(measures: Floats, threshold: float) -> tuple[float, bool]:
    """Return the mean of the measures so far, and whether the rule for repeats says to stop."""
    repeats, total, squares = len(measures), 0.0, 0.0
    for repeat in range(repeats):
        total += measures[repeat]
    mean = total / repeats
    if threshold < 0 or repeats == MAX_REPEATS:
        return mean, True
    for repeat in range(repeats):
        squares += (measures[repeat] - mean) * (measures[repeat] - mean)
    varies = math.sqrt(squares / repeats) / mean > threshold if mean > 0 else mean == 0 and squares > 0
    return mean, repeats > 1 and not varies
