"""This module grows the same tree as `grow`, several times faster, from packed patterns of two classes.

`ones`, nodes by members, holds the weight of the rows in which a member's bit is set: the first class's in the low
half of an integer and the second's in the high half. A node's weights are its parent's less its sibling's.
"""

import numpy as np

from fsparity.native.learners.c45.compiled.nodes import (
    BRANCHES,
    CUT,
    FIRST_CHILD,
    ITEMS_USED,
    LABEL,
    NODES_USED,
    PATTERN,
    START,
    STOP,
    Tree,
    make_leaf,
    set_column,
    tally,
)
from fsparity.native.learners.c45.compiled.splits import NO_SPLIT, Scores, best_ratio, least_side
from fsparity.native.learners.c45.splits import UNUSABLE
from fsparity.native.learners.c45.tree import EPSILON
from fsparity.native.learners.columns import Columns
from fsparity.native.numerics.logarithm import LN2
from fsparity.native.runtime.jit import at_run_time, step
from fsparity.plumbing.arrays import Floats, Indices

FEWEST_ROWS = 14
"""With fewer rows, a training fold may be so small that a column of two levels counts as many-valued."""

_FIRST, _SECOND, _TOTAL = range(3)  # the places of the two classes' weights, and of their sum
_HALF = 32
_LOW_HALF = 2**_HALF - 1


@step
def _splittable(tree: Tree, node: int) -> bool:
    return bool(
        (tree.classes[node, _TOTAL] >= 2 * tree.options.least_leaf)
        & (tree.classes[node, _FIRST] * tree.classes[node, _SECOND] > 0)
    )


@step
def _count_ones(tree: Tree, words: Indices, node: int, ones: Indices) -> None:
    """Add up, for each member, the weights of the node's rows in which the member's bit is set."""
    counts = ones[node]
    counts[:] = 0
    for item in range(tree.nodes[node, START], tree.nodes[node, STOP]):
        word, weights = words[tree.items[item, PATTERN]], int(tree.weights[item]) << (_HALF * tree.items[item, LABEL])
        for place in range(len(counts)):
            counts[place] += weights & -(word >> place & 1)


@step
def _terms(xlogx: Floats, first: int, second: int) -> float:
    return float(xlogx[np.uint64(first)] + xlogx[np.uint64(second)])


@step
def _choose(columns: Columns, members: Indices, weights: Floats, ones: Indices, scores: Scores) -> int:
    """Return the place of the member to test, or `NO_SPLIT`, from one node's class `weights` and its row of `ones`."""
    first, second, total, xlogx = int(weights[_FIRST]), int(weights[_SECOND]), int(weights[_TOTAL]), scores.xlogx
    before, scale = xlogx[total] - _terms(xlogx, first, second), 1 / (LN2 * total)
    least_numeric, gains, usable = least_side(weights[_TOTAL], 2, scores.least_leaf), 0.0, 0
    for place in range(len(members)):
        nominal = columns.nominal[members[place]]
        first_right, second_right = ones[place] & _LOW_HALF, ones[place] >> _HALF
        right = first_right + second_right
        cells = _terms(xlogx, first_right, second_right) + _terms(xlogx, first - first_right, second - second_right)
        sides = _terms(xlogx, right, total - right)
        gain = (before + (cells - sides)) * scale
        gain = gain if gain * total >= EPSILON else 0.0
        large = (scores.least_leaf if nominal else least_numeric) - min(right, total - right) < EPSILON
        counts = large & (nominal | (gain > EPSILON))
        scores.gains[place] = gain if counts else UNUSABLE
        scores.ratios[place] = gain / max((xlogx[total] - sides) * scale, 1e-300)
        gains, usable = gains + (gain if counts else 0.0), usable + int(counts)
    return best_ratio(scores, len(members), gains / usable) if usable else NO_SPLIT


@step
def _weigh(tree: Tree, node: int, first: float, second: float) -> None:
    tree.classes[node, _FIRST] = tree.inflow[node, _FIRST] = first
    tree.classes[node, _SECOND] = tree.inflow[node, _SECOND] = second
    tree.classes[node, _TOTAL] = tree.inflow[node, _TOTAL] = first + second


@step
def _divide(tree: Tree, words: Indices, node: int, place: int, left: int) -> None:
    """Hand the rows down, filling the children's space from both ends, since their order does not matter."""
    start, stop = tree.nodes[node, START], tree.nodes[node, STOP]
    low = tree.nodes[left, START] = tree.used[ITEMS_USED] - (stop - start)
    high = tree.nodes[left + 1, STOP] = tree.used[ITEMS_USED]
    for item in range(start, stop):
        pattern = tree.items[item, PATTERN]
        bit = words[pattern] >> place & 1
        high -= bit
        position = np.uint64(low + ((high - low) & -bit))
        low += 1 - bit
        tree.items[position, PATTERN], tree.items[position, LABEL] = pattern, tree.items[item, LABEL]
        tree.weights[position] = tree.weights[item]
    tree.nodes[left, STOP] = tree.nodes[left + 1, START] = low


@step
def grow_packed(columns: Columns, members: Indices, words: Indices, tree: Tree, scores: Scores, ones: Indices) -> bool:
    """Grow the tree, and return False if there is no room."""
    tree.used[NODES_USED], node = 1, at_run_time(0)
    tally(tree, node)
    _count_ones(tree, words, node, ones)
    while node < tree.used[NODES_USED]:
        make_leaf(tree, node)
        place = NO_SPLIT
        if _splittable(tree, node):
            place = _choose(columns, members, tree.classes[node], ones[node], scores)
        if place != NO_SPLIT:
            fields, left = tree.nodes[node], tree.used[NODES_USED]
            tree.used[NODES_USED] += 2
            tree.used[ITEMS_USED] += fields[STOP] - fields[START]
            if tree.used[NODES_USED] > len(tree.errors) or tree.used[ITEMS_USED] > len(tree.weights):
                return False
            set_column(fields, columns.starts, members[place], place)
            fields[BRANCHES], fields[FIRST_CHILD], fields[CUT] = 2, left, columns.starts[members[place]]
            first, second = float(ones[node, place] & _LOW_HALF), float(ones[node, place] >> _HALF)
            _weigh(tree, left, tree.classes[node, _FIRST] - first, tree.classes[node, _SECOND] - second)
            _weigh(tree, left + 1, first, second)
            _divide(tree, words, node, place, left)
            if _splittable(tree, left) | _splittable(tree, left + 1):
                smaller = left + int(2 * (first + second) < tree.classes[node, _TOTAL])
                _count_ones(tree, words, smaller, ones)
                for member in range(len(members)):
                    ones[2 * left + 1 - smaller, member] = ones[node, member] - ones[smaller, member]
        node += 1
    return True
