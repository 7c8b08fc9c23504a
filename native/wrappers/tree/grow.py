"""Grows a tree from the rows at its root."""

import math
import sys

import numpy as np

from fsparity.core.arrays import Floats, Indices
from fsparity.native.numerics.quicksort import sort_together
from fsparity.native.runtime.jit import variable
from fsparity.native.runtime.steps import phase, routine, step
from fsparity.native.wrappers.columns import Columns
from fsparity.native.wrappers.tree.nodes import (
    BRANCHES,
    CUT,
    EPSILON,
    FIRST_CHILD,
    FIRST_SLOT,
    MISSING_SLOT,
    NO_CUT,
    NODES_USED,
    PLACE,
    START,
    STOP,
    Tree,
    hand_down,
    majority_weight,
    make_leaf,
    set_column,
    tally,
    tally_branches,
    total_of,
)
from fsparity.native.wrappers.tree.splits import LEAST_LEAF, NO_SPLIT, Scores, best_place, score_members

_LARGEST = sys.float_info.max


@step
def _cut_between(values: Floats, trained: Indices, below: int, above: int) -> int:
    """The slot of the largest training value that is not above the midpoint of two slots."""
    middle = (values[below] + values[above]) / 2
    if middle == values[above]:
        return below
    cut = above - 1
    while cut > below and not (values[cut] <= middle and trained[cut]):
        cut -= 1
    return cut


@step
def _set_test(columns: Columns, column: int, place: int, scores: Scores, trained: Indices, fields: Indices) -> None:
    set_column(fields, columns.starts, column, place)
    if columns.nominal[column]:
        fields[BRANCHES], fields[CUT] = fields[MISSING_SLOT] - fields[FIRST_SLOT], NO_CUT
    else:
        below, above = scores.neighbours[place, 0], scores.neighbours[place, 1]
        fields[BRANCHES], fields[CUT] = 2, _cut_between(columns.values, trained, below, above)


@routine
def _sort_rows(values: Floats, slots: Indices, place: int, items: Indices, weights: Floats) -> None:
    keys, order = np.empty(len(weights)), np.empty(len(weights), np.int64)
    unsorted = np.empty((len(weights), 3))
    for item in range(len(weights)):
        value = values[slots[items[item, 0], place]]
        keys[item], order[item] = _LARGEST if math.isnan(value) else value, item
        unsorted[item, 0], unsorted[item, 1], unsorted[item, 2] = items[item, 0], items[item, 1], weights[item]
    sort_together(keys, order)
    for item in range(len(weights)):
        source = order[item]
        items[item, 0], items[item, 1], weights[item] = unsorted[source, 0], unsorted[source, 1], unsorted[source, 2]


@phase
def _tally_test(columns: Columns, members: Indices, slots: Indices, tree: Tree, node: int, in_order: bool) -> None:
    """Weka sorts a node's rows by each numeric member in turn, and tallies a test in the order of that moment."""
    fields = tree.nodes[node]
    start, stop = fields[START], fields[STOP]
    for place in range(len(members)):
        if in_order and not columns.nominal[members[place]]:
            _sort_rows(columns.values, slots, place, tree.items[start:stop], tree.weights[start:stop])
        if place == fields[PLACE]:
            tally_branches(tree, slots, node)
    if fields[CUT] != NO_CUT:
        left = fields[FIRST_CHILD]
        tree.classes[node, columns.n_classes] = total_of(tree.inflow, left) + total_of(tree.inflow, left + 1)


@phase
def grow(
    columns: Columns, members: Indices, slots: Indices, tree: Tree, scores: Scores, trained: Indices, in_order: bool
) -> bool:
    """Return False if there is no room. `trained` is not 0 at the slots that training rows have."""
    tree.used[NODES_USED] = 1
    node = n_training = variable(0)
    while node < tree.used[NODES_USED]:
        tally(tree, node)
        fields, total, place = tree.nodes[node], total_of(tree.classes, node), NO_SPLIT
        make_leaf(tree, node)
        if node == 0:
            n_training = int(total)
        if not (2 * LEAST_LEAF - total > EPSILON or abs(total - majority_weight(tree, node)) < EPSILON):
            score_members(columns, members, slots, tree, node, scores)
            place = best_place(columns, members, scores, n_training)
        if place != NO_SPLIT:
            _set_test(columns, members[place], place, scores, trained, fields)
            fields[FIRST_CHILD] = tree.used[NODES_USED]
            tree.used[NODES_USED] += fields[BRANCHES]
            if tree.used[NODES_USED] > len(tree.errors):
                return False
            _tally_test(columns, members, slots, tree, node, in_order)
            if not hand_down(tree, slots, node):
                return False
        node += 1
    return True
