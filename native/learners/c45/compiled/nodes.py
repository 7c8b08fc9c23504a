"""This module holds a tree in flat arrays, and passes weighted rows through its nodes. Sums keep the rows' order."""

from typing import NamedTuple

import numpy as np

from fsparity.native.learners.c45.prune import Options
from fsparity.native.learners.c45.tree import EPSILON
from fsparity.native.runtime.jit import step
from fsparity.plumbing.arrays import Floats, Indices

BRANCHES, FIRST_CHILD, PLACE, FIRST_ENTRY, MISSING_ENTRY, CUT, START, STOP, EMPTY, REACHED = range(10)
"""These are a node's fields. A leaf has 0 BRANCHES. PLACE is the tested column's place in the subset, and FIRST_ENTRY
and MISSING_ENTRY are entries of that column. Entries up to CUT take branch 0. The node's items lie from START to before
STOP. EMPTY marks a leaf without weight, and REACHED a leaf to which pruning has sent further rows.
"""
TEST_ABOVE, BRANCH_TAKEN = 10, 11
"""The memo knows a node by these two further fields."""
NO_CUT = -1
"""A nominal test has this as its cut."""
ROOT = 0

PATTERN, LABEL = range(2)
NODES_USED, ITEMS_USED = range(2)
OUTER, INNER = range(2)


class Tree(NamedTuple):
    """A tree holds nodes and items. An item is some weight of training rows of one pattern and class.

    The second halves of `nodes`, `classes`, `inflow` and `shares` are a shadow, in which pruning tries out a subtree.
    """

    nodes: Indices
    """The shape is nodes by fields."""
    classes: Floats
    """Each node has a row with the weight of each class, and then their total."""
    inflow: Floats
    """This is like `classes`, but for the branch that leads to each node, as the parent tallied it."""
    errors: Floats
    """Each node has the errors of its subtree here."""
    estimates: Floats
    """Small leaves' estimated errors are cached here, by whole total and whole errors. An entry is 0 until needed."""
    shares: Floats
    """Each node has its share of its parent's weight here."""
    stacks: Indices
    """The OUTER stack of nodes serves a walk through the tree, and the INNER one a walk within that walk."""
    items: Indices
    """Each item has a PATTERN and a LABEL."""
    weights: Floats
    """There is one weight for each item."""
    used: Indices
    """The numbers of nodes and items in use are at NODES_USED and ITEMS_USED."""
    options: Options


def empty_tree(n_nodes: int, n_items: int, n_classes: int, options: Options) -> Tree:
    return Tree(
        nodes=np.empty((2 * n_nodes, BRANCH_TAKEN + 1), np.int64),
        classes=np.empty((2 * n_nodes, n_classes + 1)),
        inflow=np.empty((2 * n_nodes, n_classes + 1)),
        errors=np.empty(n_nodes),
        estimates=np.zeros((64, 64)),
        shares=np.empty(2 * n_nodes),
        stacks=np.empty((2, n_nodes), np.int64),
        items=np.empty((n_items, 2), np.int64),
        weights=np.empty(n_items),
        used=np.zeros(2, np.int64),
        options=options,
    )


@step
def total_of(weights: Floats, node: int) -> float:
    return float(weights[node, weights.shape[1] - 1])


@step
def majority_weight(tree: Tree, node: int) -> float:
    best, most = 0, 0.0
    for label in range(tree.classes.shape[1] - 1):
        if tree.classes[node, label] - most > EPSILON:
            best, most = label, tree.classes[node, label]
    return float(tree.classes[node, best])


@step
def branch_of(entry: int, first_entry: int, cut: int) -> int:
    return entry - first_entry if cut == NO_CUT else int(entry > cut)


@step
def make_leaf(tree: Tree, node: int) -> None:
    tree.nodes[node, BRANCHES] = tree.nodes[node, REACHED] = 0
    tree.nodes[node, EMPTY] = total_of(tree.classes, node) < EPSILON


@step
def set_column(fields: Indices, starts: Indices, column: int, place: int) -> None:
    fields[PLACE], fields[FIRST_ENTRY], fields[MISSING_ENTRY] = place, starts[column], starts[column + 1] - 1


@step
def child_for(tree: Tree, node: int, entry: int) -> int:
    at = np.uint64(node)
    return int(tree.nodes[at, FIRST_CHILD] + branch_of(entry, tree.nodes[at, FIRST_ENTRY], tree.nodes[at, CUT]))


@step
def descend(tree: Tree, entries: Indices, node: int) -> int:
    """Return the leaf that a complete pattern reaches. Unsigned indices spare the check for negative ones."""
    while tree.nodes[np.uint64(node), BRANCHES]:
        node = child_for(tree, node, entries[np.uint64(tree.nodes[np.uint64(node), PLACE])])
    return node


@step
def tally(tree: Tree, node: int) -> None:
    """Weigh the classes among a node's rows."""
    last, total = tree.classes.shape[1] - 1, 0.0
    for label in range(last):
        tree.classes[node, label] = 0.0
    for item in range(tree.nodes[node, START], tree.nodes[node, STOP]):
        tree.classes[node, tree.items[item, LABEL]] += tree.weights[item]
        total += tree.weights[item]
    tree.classes[node, last] = total


@step
def tally_branches(tree: Tree, entries: Indices, node: int) -> None:
    """Weigh the rows whose tested value is known, and count them in each child's STOP."""
    fields, last, total = tree.nodes[node], tree.classes.shape[1] - 1, 0.0
    first, place, first_entry = fields[FIRST_CHILD], fields[PLACE], fields[FIRST_ENTRY]
    missing_entry, cut = fields[MISSING_ENTRY], fields[CUT]
    for label in range(last + 1):
        tree.classes[node, label] = 0.0
        for child in range(first, first + fields[BRANCHES]):
            tree.inflow[child, label], tree.nodes[child, STOP] = 0.0, 0
    for item in range(fields[START], fields[STOP]):
        entry, label, weight = entries[tree.items[item, PATTERN], place], tree.items[item, LABEL], tree.weights[item]
        if entry != missing_entry:
            child = first + branch_of(entry, first_entry, cut)
            tree.inflow[child, label] += weight
            tree.inflow[child, last] += weight
            tree.nodes[child, STOP] += 1
            tree.classes[node, label] += weight
            total += weight
    tree.classes[node, last] = total


@step
def _spread_missing(tree: Tree, entries: Indices, node: int) -> None:
    """Add the rows that miss the tested value to every branch, in proportion."""
    fields, last = tree.nodes[node], tree.classes.shape[1] - 1
    first, stop, known = fields[FIRST_CHILD], fields[FIRST_CHILD] + fields[BRANCHES], tree.classes[node, last]
    for child in range(first, stop):
        tree.shares[child] = 1 / fields[BRANCHES] if known < EPSILON else tree.inflow[child, last] / known
    for item in range(fields[START], fields[STOP]):
        if entries[tree.items[item, PATTERN], fields[PLACE]] == fields[MISSING_ENTRY]:
            label, weight = tree.items[item, LABEL], tree.weights[item]
            tree.classes[node, label] += weight
            tree.classes[node, last] += weight
            for child in range(first, stop):
                tree.inflow[child, label] += tree.shares[child] * weight
                tree.inflow[child, last] += tree.shares[child] * weight
    for child in range(first, stop):
        tree.shares[child] = tree.inflow[child, last] / tree.classes[node, last]


@step
def _append(tree: Tree, child: int, item: int, weight: float) -> None:
    position = tree.nodes[child, STOP]
    tree.nodes[child, STOP] = position + 1
    tree.items[position, PATTERN], tree.items[position, LABEL] = tree.items[item, PATTERN], tree.items[item, LABEL]
    tree.weights[position] = weight


@step
def hand_down(tree: Tree, entries: Indices, node: int) -> bool:
    """Give the children their rows, after `tally_branches`. Return False if there is no room."""
    fields = tree.nodes[node]
    first, stop = fields[FIRST_CHILD], fields[FIRST_CHILD] + fields[BRANCHES]
    place, first_entry, missing_entry, cut = fields[PLACE], fields[FIRST_ENTRY], fields[MISSING_ENTRY], fields[CUT]
    n_missing = fields[STOP] - fields[START]
    for child in range(first, stop):
        n_missing -= tree.nodes[child, STOP]
    if n_missing > 0:
        _spread_missing(tree, entries, node)
    for child in range(first, stop):
        size = tree.nodes[child, STOP] + (n_missing if n_missing > 0 and tree.shares[child] > EPSILON else 0)
        tree.nodes[child, START] = tree.nodes[child, STOP] = tree.used[ITEMS_USED]
        tree.used[ITEMS_USED] += size
    if tree.used[ITEMS_USED] > len(tree.weights):
        return False
    for item in range(fields[START], fields[STOP]):
        entry = entries[tree.items[item, PATTERN], place]
        if entry != missing_entry:
            _append(tree, first + branch_of(entry, first_entry, cut), item, tree.weights[item])
            continue
        for child in range(first, stop):
            if tree.shares[child] > EPSILON:
                _append(tree, child, item, tree.shares[child] * tree.weights[item])
    return True
