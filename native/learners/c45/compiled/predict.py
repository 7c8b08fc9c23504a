"""This module computes the class scores that a tree gives a pattern."""

from fsparity.native.learners.c45.compiled.nodes import (
    BRANCHES,
    EMPTY,
    FIRST_CHILD,
    INNER,
    MISSING_ENTRY,
    OUTER,
    PLACE,
    Tree,
    child_for,
    total_of,
)
from fsparity.native.learners.c45.tree import EPSILON
from fsparity.native.runtime.jit import at_run_time, step
from fsparity.plumbing.arrays import Floats, Indices

ANSWER = 0


@step
def _scale_shares(weights: Floats, node: int, weight: float, scores: Floats) -> None:
    total = total_of(weights, node)
    for label in range(len(scores)):
        scores[label] = 0.0 if total < EPSILON else weight * (weights[node, label] / total)


@step
def _follow(tree: Tree, entries: Indices, node: int, weight: float, scores: Floats) -> int:
    """Follow known values down. Return the node whose value is missing, or -1 once `scores` are filled in."""
    while tree.nodes[node, BRANCHES]:
        entry = entries[tree.nodes[node, PLACE]]
        if entry == tree.nodes[node, MISSING_ENTRY]:
            return node
        child = child_for(tree, node, entry)
        if tree.nodes[child, EMPTY]:
            if total_of(tree.inflow, child) <= EPSILON:
                break
            _scale_shares(tree.inflow, child, weight, scores)
            return -1
        node = child
    _scale_shares(tree.classes, node, weight, scores)
    return -1


@step
def class_scores(tree: Tree, entries: Indices, sums: Floats) -> None:
    """Compute the pattern's class scores, and leave them in `sums[ANSWER]`.

    At a missing value the walk forks into every branch. `sums`, depths by classes, has a row for each open fork.
    """
    forks, next_branches, weights = tree.stacks[OUTER], tree.stacks[INNER], tree.shares
    node, depth = at_run_time(0), ANSWER
    weights[depth] = 1.0
    while True:
        forks[depth], next_branches[depth] = _follow(tree, entries, node, weights[depth], sums[depth]), 0
        if forks[depth] >= 0:
            sums[depth] = 0.0
        while True:
            fork = forks[depth]
            if fork >= 0 and next_branches[depth] < tree.nodes[fork, BRANCHES]:
                node = tree.nodes[fork, FIRST_CHILD] + next_branches[depth]
                next_branches[depth] += 1
                if not tree.nodes[node, EMPTY]:
                    break
            elif depth == ANSWER:
                return
            else:
                depth -= 1
                for label in range(sums.shape[1]):
                    sums[depth, label] += sums[depth + 1, label]
        weights[depth + 1] = total_of(tree.inflow, node) / total_of(tree.classes, fork) * weights[depth]
        depth += 1
