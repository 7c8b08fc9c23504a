"""This module grows a tree from the rows at its root."""

from fsparity.native.learners.c45.compiled.memo import ABOVE_ROOTS, make_room
from fsparity.native.learners.c45.compiled.nodes import (
    BRANCH_TAKEN,
    BRANCHES,
    CUT,
    FIRST_CHILD,
    FIRST_ENTRY,
    MISSING_ENTRY,
    NO_CUT,
    NODES_USED,
    PATTERN,
    PLACE,
    ROOT,
    START,
    STOP,
    TEST_ABOVE,
    Tree,
    hand_down,
    majority_weight,
    make_leaf,
    set_column,
    tally,
    tally_branches,
    total_of,
)
from fsparity.native.learners.c45.compiled.sorting import first_missing, sort_rows
from fsparity.native.learners.c45.compiled.splits import (
    ABOVE,
    BELOW,
    NO_SPLIT,
    Scores,
    best_place,
    score_members,
)
from fsparity.native.learners.c45.compiled.splits_in_order import score_in_order
from fsparity.native.learners.c45.tree import EPSILON
from fsparity.native.learners.columns import Columns
from fsparity.native.runtime.jit import at_run_time, step
from fsparity.plumbing.arrays import Floats, Indices


@step
def _cut_between(values: Floats, trained: Indices, below: int, above: int) -> int:
    """Return the entry of the largest training value that is not above the midpoint of two entries."""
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
        fields[BRANCHES], fields[CUT] = fields[MISSING_ENTRY] - fields[FIRST_ENTRY], NO_CUT
    else:
        below, above = scores.around_cut[place, BELOW], scores.around_cut[place, ABOVE]
        fields[BRANCHES], fields[CUT] = 2, _cut_between(columns.values, trained, below, above)


@step
def _tally_test(columns: Columns, members: Indices, entries: Indices, tree: Tree, node: int, in_order: bool) -> None:
    """Tally the node's test in the row order that Weka has then, as it sorts by each numeric member in turn."""
    fields = tree.nodes[node]
    start, stop = fields[START], fields[STOP]
    for place in range(len(members)):
        if in_order and not columns.nominal[members[place]]:
            sort_rows(columns.values, entries, place, tree.items[start:stop], tree.weights[start:stop])
        if place == fields[PLACE]:
            if columns.tangled[members[place]]:
                fields[STOP] = start + first_missing(columns.values, entries, place, tree.items[start:stop])
            tally_branches(tree, entries, node)
            for item in range(fields[STOP], stop):  # rows that the tally overlooked are still handed down
                tree.nodes[fields[FIRST_CHILD] + 1, STOP] += (
                    entries[tree.items[item, PATTERN], place] != fields[MISSING_ENTRY]
                )
            fields[STOP] = stop
    if fields[CUT] != NO_CUT:
        left = fields[FIRST_CHILD]
        tree.classes[node, columns.n_classes] = total_of(tree.inflow, left) + total_of(tree.inflow, left + 1)


@step
def has_tangle(columns: Columns, members: Indices) -> bool:
    tangled = False
    for column in members:
        tangled |= columns.tangled[column]
    return tangled


@step
def grow(
    columns: Columns,
    members: Indices,
    entries: Indices,
    tree: Tree,
    scores: Scores,
    trained: Indices,
    n_training: int,
    trial: int,
    in_order: bool,
) -> bool:
    """Grow the tree, and return False if there is no room or on a halt.

    `trained` is non-zero at the entries that training rows have. Unlabelled training rows count there, and in
    `n_training`.
    """
    make_room(scores.memo)
    tree.used[NODES_USED], tree.nodes[ROOT, TEST_ABOVE], tree.nodes[ROOT, BRANCH_TAKEN] = 1, ABOVE_ROOTS, trial
    node = at_run_time(ROOT)
    while node < tree.used[NODES_USED]:
        tally(tree, node)
        fields, total, place = tree.nodes[node], total_of(tree.classes, node), NO_SPLIT
        make_leaf(tree, node)
        if not (2 * scores.least_leaf - total > EPSILON or abs(total - majority_weight(tree, node)) < EPSILON):
            if in_order and (columns.is_weighted or has_tangle(columns, members)):
                score_in_order(columns, members, entries, tree, node, scores)
            else:
                score_members(columns, members, entries, tree, node, scores)
            if columns.halt[0]:
                return False
            place = best_place(columns, members, scores, n_training)
        if place != NO_SPLIT:
            _set_test(columns, members[place], place, scores, trained, fields)
            fields[FIRST_CHILD] = tree.used[NODES_USED]
            tree.used[NODES_USED] += fields[BRANCHES]
            if tree.used[NODES_USED] > len(tree.errors):
                return False
            for branch in range(fields[BRANCHES]):
                child = fields[FIRST_CHILD] + branch
                tree.nodes[child, TEST_ABOVE], tree.nodes[child, BRANCH_TAKEN] = scores.memo.of_members[place], branch
            _tally_test(columns, members, entries, tree, node, in_order)
            if not hand_down(tree, entries, node):
                return False
        node += 1
    return True
