"""The wrapper around C4.5.

A tree is first built from merged rows. Their weights are exact unless values are missing; if they are, and rounding
could decide a prediction, the tree is built again from single rows in Weka's order.
"""

from typing import NamedTuple

import numpy as np

from fsparity.core.arrays import Floats, Indices
from fsparity.core.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.runtime.steps import driver, phase, routine, step
from fsparity.native.runtime.workers import Workers
from fsparity.native.wrappers.columns import Columns
from fsparity.native.wrappers.evaluator import CrossValidation, Learner, best_subset
from fsparity.native.wrappers.folds import Folds, fold_of, training_rows
from fsparity.native.wrappers.patterns import Patterns, packs
from fsparity.native.wrappers.tree.grow import grow
from fsparity.native.wrappers.tree.grow_packed import FEWEST_ROWS, grow_packed
from fsparity.native.wrappers.tree.nodes import ITEMS_USED, START, STOP, Tree, empty_tree
from fsparity.native.wrappers.tree.predict import class_scores
from fsparity.native.wrappers.tree.prune import prune
from fsparity.native.wrappers.tree.splits import Scores, empty_scores
from fsparity.native.wrappers.trials import N_PATTERNS, TRIAL, Batch, begin_trial, end_trial

_UNKNOWN, _IN_DOUBT, _NO_ROOM, _NO_CLASS = -1, -2, -3, -4
_ROUNDING = 1e-9  # far more than any order of summing moves a score


def fit(table: Table, params: Params, workers: Workers) -> Selection:
    return best_subset(evaluator(table, params, workers), params)


def evaluator(table: Table, params: Params, workers: Workers) -> CrossValidation:
    return CrossValidation(table, params, workers, _C45)


class _Memory(NamedTuple):
    trained: Indices
    """1 at the members' slots that training rows have."""
    ones: Indices
    """Nodes by members, for `grow_packed`."""
    sums: Floats
    predictions: Indices


class _C45(Learner):
    def __init__(self, columns: Columns, folds: Folds) -> None:
        super().__init__(columns, folds)
        self._scores = empty_scores(columns)
        self._tree = empty_tree(256, 8 * len(columns.labels), columns.n_classes)
        self._trained = np.zeros(len(columns.values), np.int64)

    def advance(self, batch: Batch, patterns: Patterns) -> None:
        columns, tree, n_nodes = self.columns, self._tree, len(self._tree.errors)
        memory = _Memory(
            trained=self._trained,
            ones=np.empty((n_nodes, min(len(batch.members), 64)), np.int64),
            sums=np.empty((n_nodes, columns.n_classes)),
            predictions=np.empty(len(columns.labels), np.int64),
        )
        if not _run_trials(columns, self.folds, batch, patterns, tree, self._scores, memory):
            n_nodes, n_items = np.maximum(2 * tree.used, (n_nodes, len(tree.weights)))
            self._tree = empty_tree(n_nodes, n_items, columns.n_classes)


@step
def _start_root(tree: Tree, n_items: int) -> None:
    tree.nodes[0, START], tree.nodes[0, STOP], tree.used[ITEMS_USED] = 0, n_items, n_items


@step
def _plant_merged(patterns: Patterns, n_patterns: int, tree: Tree) -> None:
    size = 0
    for pattern in range(n_patterns):
        for label in range(patterns.counts.shape[1]):
            count = patterns.counts[pattern, label]
            tree.items[size, 0], tree.items[size, 1], tree.weights[size] = pattern, label, count
            size += int(count > 0)
    _start_root(tree, size)


@routine
def _plant_in_order(folds: Folds, trial: int, labels: Indices, of_row: Indices, tree: Tree) -> None:
    training = training_rows(folds, trial)
    for item in range(len(training)):
        row = training[item]
        tree.items[item, 0], tree.items[item, 1], tree.weights[item] = of_row[row], labels[row], 1.0
    _start_root(tree, len(training))


@step
def _mark_trained(columns: Columns, members: Indices, slots: Indices, tree: Tree, trained: Indices) -> None:
    for place in range(len(members)):
        start, stop = columns.starts[members[place]], columns.starts[members[place] + 1]
        if stop - start > 3 and not columns.nominal[members[place]]:  # else no value lies between two others
            trained[start:stop] = 0
            for item in range(tree.nodes[0, STOP]):
                trained[slots[tree.items[item, 0], place]] = 1


@step
def _winner(scores: Floats, rounded: bool) -> int:
    best, top, runner_up = _NO_CLASS, 0.0, 0.0
    for label in range(len(scores)):
        runner_up = max(runner_up, min(top, scores[label]))
        if scores[label] > top:
            best, top = label, scores[label]
    return _IN_DOUBT if rounded and top - runner_up < _ROUNDING else best


@step
def _mistakes(
    labels: Indices, held_out: Indices, patterns: Patterns, tree: Tree, memory: _Memory, rounded: bool
) -> int:
    mistakes = 0
    for row in held_out:
        pattern = patterns.of_row[row]
        if memory.predictions[pattern] == _UNKNOWN:
            class_scores(tree, patterns.slots[pattern], memory.sums)
            memory.predictions[pattern] = _winner(memory.sums[0], rounded)
            if memory.predictions[pattern] == _IN_DOUBT:
                return _IN_DOUBT
        mistakes += int(memory.predictions[pattern] != labels[row]) & int(memory.predictions[pattern] != _NO_CLASS)
    return mistakes


@phase
def _run_trial(
    columns: Columns, folds: Folds, batch: Batch, patterns: Patterns, tree: Tree, scores: Scores, memory: _Memory
) -> int:
    members, trial, n_patterns = batch.members, batch.cursor[TRIAL], batch.cursor[N_PATTERNS]
    incomplete = in_order = False
    for column in members:
        incomplete |= columns.incomplete[column]
    _plant_merged(patterns, n_patterns, tree)
    _mark_trained(columns, members, patterns.slots, tree, memory.trained)
    while True:
        if columns.n_classes == 2 and len(columns.labels) >= FEWEST_ROWS and packs(columns, members):
            grown = grow_packed(columns, members, patterns.words, tree, scores, memory.ones)
        else:
            grown = grow(columns, members, patterns.slots, tree, scores, memory.trained, in_order)
        if not (grown and prune(tree, patterns.slots, incomplete)):
            return _NO_ROOM
        memory.predictions[:n_patterns] = _UNKNOWN
        held_out = folds.rows[fold_of(folds, trial)]
        mistakes = _mistakes(columns.labels, held_out, patterns, tree, memory, incomplete and not in_order)
        if mistakes != _IN_DOUBT:
            return mistakes
        _plant_in_order(folds, trial, columns.labels, patterns.of_row, tree)
        in_order = True


@driver
def _run_trials(
    columns: Columns, folds: Folds, batch: Batch, patterns: Patterns, tree: Tree, scores: Scores, memory: _Memory
) -> bool:
    """Return False if the tree needs more room."""
    while begin_trial(columns, folds, batch, patterns):
        mistakes = _run_trial(columns, folds, batch, patterns, tree, scores, memory)
        if mistakes == _NO_ROOM:
            return False
        end_trial(columns, folds, batch, patterns, mistakes)
    return True
