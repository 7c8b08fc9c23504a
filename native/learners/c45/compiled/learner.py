"""This version of C4.5 runs through the trials in a kernel, one tree at a time.

A tree is first built from merged rows, whose weights are exact unless values are missing. If values are missing, and
either rounding could decide a prediction or probabilities are wanted, the tree is built from single rows in Weka's
order. So it is if the rows have weights.
"""

from typing import NamedTuple

import numpy as np

from fsparity.native.learners.c45 import learner
from fsparity.native.learners.c45.compiled.grow import grow, has_tangle
from fsparity.native.learners.c45.compiled.grow_packed import FEWEST_ROWS, grow_packed
from fsparity.native.learners.c45.compiled.nodes import ITEMS_USED, LABEL, PATTERN, ROOT, START, STOP, Tree, empty_tree
from fsparity.native.learners.c45.compiled.predict import ANSWER, class_scores
from fsparity.native.learners.c45.compiled.prune import prune
from fsparity.native.learners.c45.compiled.splits import Scores, empty_scores
from fsparity.native.learners.c45.prune import options_of
from fsparity.native.learners.columns import Columns
from fsparity.native.learners.compiled import CompiledLearner
from fsparity.native.learners.folds import Folds, fold_of, labelled_only, list_training_rows
from fsparity.native.learners.learner import NO_CLASS
from fsparity.native.learners.patterns import Patterns, packs
from fsparity.native.learners.trials import N_PATTERNS, TRIAL, Batch, begin_trial, end_trial
from fsparity.native.runtime.jit import kernel, routine, step
from fsparity.plumbing.arrays import Floats, Indices

_UNKNOWN, _IN_DOUBT = -1, -2


class _Memory(NamedTuple):
    tree: Tree
    scores: Scores
    trained: Indices
    """An entry of the members' columns has 1 here if a training row has that entry."""
    ones: Indices
    """`grow_packed` uses this array of nodes by members."""
    sums: Floats
    """`class_scores` uses this array of depths by classes."""
    predictions: Indices
    """Each pattern's prediction is kept here during one trial."""


@learner.c45.twin
class C45(CompiledLearner[_Memory]):
    def _new_memory(self) -> _Memory:
        return self._memory_for(256, 8 * len(self.columns.labels))

    def _memory_for(self, n_nodes: int, n_items: int) -> _Memory:
        columns, options = self.columns, options_of(self.params)
        return _Memory(
            empty_tree(n_nodes, n_items, columns.n_classes, options),
            empty_scores(columns, options.least_leaf),
            trained=np.zeros(len(columns.values), np.int64),
            ones=np.empty((0, 0), np.int64),
            sums=np.empty((n_nodes, columns.n_classes)),
            predictions=np.empty(len(columns.labels), np.int64),
        )

    def _advance(self, batch: Batch, patterns: Patterns, memory: _Memory) -> _Memory:
        room = len(memory.tree.errors), len(memory.tree.weights)
        ones = np.empty((len(memory.sums), min(len(batch.members), 64)), np.int64)
        if _run_trials(self.columns, self.folds, batch, patterns, memory._replace(ones=ones)) or self.columns.halt[0]:
            return memory
        return self._memory_for(*np.maximum(2 * memory.tree.used, room))


@step
def _start_root(tree: Tree, n_items: int) -> None:
    tree.nodes[ROOT, START], tree.nodes[ROOT, STOP], tree.used[ITEMS_USED] = 0, n_items, n_items


@step
def _plant_merged(patterns: Patterns, n_patterns: int, tree: Tree) -> None:
    """Give the root one item for each pattern and class that training rows have."""
    size = 0
    for pattern in range(n_patterns):
        for label in range(patterns.counts.shape[1]):
            count = patterns.counts[pattern, label]
            tree.items[size, PATTERN], tree.items[size, LABEL], tree.weights[size] = pattern, label, count
            size += int(count > 0)
    _start_root(tree, size)


@routine
def _plant_in_order(folds: Folds, trial: int, columns: Columns, of_row: Indices, tree: Tree) -> None:
    """Give the root one item for each labelled training row."""
    training = list_training_rows(folds, trial)
    training = training[: labelled_only(training, columns.labelled)]
    for item in range(len(training)):
        row = training[item]
        tree.items[item, PATTERN], tree.items[item, LABEL] = of_row[row], columns.labels[row]
        tree.weights[item] = columns.weights[row]
    _start_root(tree, len(training))


@step
def _mark_trained(columns: Columns, members: Indices, entries: Indices, tree: Tree, trained: Indices) -> None:
    for place in range(len(members)):
        start, stop = columns.starts[members[place]], columns.starts[members[place] + 1]
        if stop - start > 3 and not columns.nominal[members[place]]:  # else no value lies between two others
            trained[start:stop] = 0
            for item in range(tree.nodes[ROOT, STOP]):
                trained[entries[tree.items[item, PATTERN], place]] = 1


@routine
def _mark_all_training_rows(folds: Folds, trial: int, patterns: Patterns, trained: Indices) -> None:
    """Mark the entries of all training rows, since Weka lowers a cut to the value of any row, labelled or not."""
    for row in list_training_rows(folds, trial):
        for entry in patterns.entries[patterns.of_row[row]]:
            trained[entry] = 1


@step
def _winner(scores: Floats, rounded: bool) -> int:
    """Return the first class with the top score, or `_IN_DOUBT` if scores are `rounded` and another is too close."""
    best, top, runner_up = NO_CLASS, 0.0, 0.0
    for label in range(len(scores)):
        runner_up = max(runner_up, min(top, scores[label]))
        if scores[label] > top:
            best, top = label, scores[label]
    return _IN_DOUBT if rounded and top - runner_up < learner.ROUNDING else best


@step
def _predict(held_out: Indices, batch: Batch, patterns: Patterns, memory: _Memory, rounded: bool) -> bool:
    """Write the held-out rows' outputs into the batch. Return False if rounding leaves one in doubt."""
    with_probabilities = len(batch.probabilities) > 0
    for row in held_out:
        pattern = patterns.of_row[row]
        if with_probabilities or memory.predictions[pattern] == _UNKNOWN:
            class_scores(memory.tree, patterns.entries[pattern], memory.sums)
            memory.predictions[pattern] = _winner(memory.sums[ANSWER], rounded)
            if memory.predictions[pattern] == _IN_DOUBT:
                return False
            for label in range(memory.sums.shape[1] * with_probabilities):
                batch.probabilities[row, label] = memory.sums[ANSWER, label]
        batch.predictions[row] = memory.predictions[pattern]
    return True


@step
def _run_trial(columns: Columns, folds: Folds, batch: Batch, patterns: Patterns, memory: _Memory) -> bool:
    """Grow, prune and test one trial's tree. Return False if the tree needs more room, or on a halt."""
    members, trial, n_patterns = batch.members, batch.cursor[TRIAL], batch.cursor[N_PATTERNS]
    tree, has_fractions = memory.tree, columns.is_weighted
    for column in members:
        has_fractions |= columns.incomplete[column]
    _plant_merged(patterns, n_patterns, tree)
    _mark_trained(columns, members, patterns.entries, tree, memory.trained)
    held_out = folds.rows[fold_of(folds, trial)]
    if columns.n_labelled < folds.n_samples:
        _mark_all_training_rows(folds, trial, patterns, memory.trained)
    in_order = has_fractions and (columns.is_weighted or len(batch.probabilities) > 0 or has_tangle(columns, members))
    while True:
        if in_order:
            _plant_in_order(folds, trial, columns, patterns.of_row, tree)
        if not in_order and columns.n_classes == 2 and len(columns.labels) >= FEWEST_ROWS and packs(columns, members):
            grown = grow_packed(columns, members, patterns.words, tree, memory.scores, memory.ones)
        else:
            grown = grow(
                columns,
                members,
                patterns.entries,
                tree,
                memory.scores,
                memory.trained,
                folds.n_samples - len(held_out),
                trial,
                in_order,
            )
        if not (grown and prune(tree, patterns.entries, has_fractions, columns.halt)):
            return False
        memory.predictions[:n_patterns] = _UNKNOWN
        if _predict(held_out, batch, patterns, memory, has_fractions and not in_order):
            return True
        in_order = True


@kernel
def _run_trials(columns: Columns, folds: Folds, batch: Batch, patterns: Patterns, memory: _Memory) -> bool:
    """Run trials until the slice is over. Return False if a tree needs more room, or on a halt."""
    while begin_trial(columns, folds, batch, patterns):
        if not _run_trial(columns, folds, batch, patterns, memory):
            return False
        end_trial(columns, folds, batch, patterns)
    return True
