"""This module collapses and prunes a grown tree, with subtree raising."""

import math

from fsparity.native.learners.c45.compiled.nodes import (
    BRANCHES,
    CUT,
    EMPTY,
    FIRST_CHILD,
    INNER,
    ITEMS_USED,
    LABEL,
    NODES_USED,
    OUTER,
    PATTERN,
    REACHED,
    ROOT,
    START,
    STOP,
    Tree,
    descend,
    hand_down,
    majority_weight,
    tally,
    tally_branches,
    total_of,
)
from fsparity.native.learners.c45.prune import LENIENCE, Options
from fsparity.native.learners.c45.tree import EPSILON
from fsparity.native.runtime.jit import at_run_time, routine, step
from fsparity.plumbing.arrays import Indices, Mask


@step
def _errors_below(tree: Tree, node: int) -> float:
    errors, first = 0.0, tree.nodes[node, FIRST_CHILD]
    for branch in range(tree.nodes[node, BRANCHES]):
        errors += tree.errors[first + branch]
    return errors


@step
def _collapse(tree: Tree) -> None:
    """Drop the subtrees that make no fewer training errors than a leaf."""
    for node in range(tree.used[NODES_USED] - 1, -1, -1):
        own = total_of(tree.classes, node) - majority_weight(tree, node)
        tree.errors[node] = _errors_below(tree, node) if tree.nodes[node, BRANCHES] else own
        if tree.errors[node] >= own - 1e-3:
            tree.nodes[node, BRANCHES] = 0


@step
def _allowance(total: float, errors: float, z: float) -> float:
    """Return how far the upper confidence limit lies above `errors`, which must be at least 1."""
    if errors + 0.5 >= total:
        return max(total - errors, 0.0)
    rate = (errors + 0.5) / total
    root = math.sqrt(rate / total - rate * rate / total + z * z / (4 * total * total))
    return (rate + z * z / (2 * total) + z * root) / (1 + z * z / total) * total - errors


@routine
def _estimate(total: float, errors: float, options: Options) -> float:
    if options.confidence > 0.5:
        return errors
    if errors >= 1:
        return errors + _allowance(total, errors, options.normal_score)
    base = total * (1 - math.pow(options.confidence, 1 / total))
    return base if errors == 0 else errors + (base + errors * (_allowance(total, 1.0, options.normal_score) - base))


@step
def _estimate_as_leaf(tree: Tree, node: int) -> float:
    total = total_of(tree.classes, node)
    if total < EPSILON:
        return 0.0
    errors = total - majority_weight(tree, node)
    rows, wrong = int(total), int(errors)
    if rows >= len(tree.estimates) or rows != total or wrong != errors:
        return _estimate(total, errors, tree.options)
    if tree.estimates[rows, wrong] == 0:
        tree.estimates[rows, wrong] = _estimate(total, errors, tree.options)
    return float(tree.estimates[rows, wrong])


@step
def _largest_child(tree: Tree, node: int) -> int:
    largest = first = int(tree.nodes[node, FIRST_CHILD])
    most = 0.0
    for child in range(first, first + tree.nodes[node, BRANCHES]):
        if most - total_of(tree.inflow, child) < EPSILON:
            largest, most = child, total_of(tree.inflow, child)
    return largest


@step
def _copy_test(tree: Tree, source: int, target: int) -> None:
    for field in range(CUT + 1):
        tree.nodes[target, field] = tree.nodes[source, field]


@routine
def _send_down(tree: Tree, entries: Indices, top: int, shift: int, enough: float) -> float:
    """Pass the rows of `top` through its subtree, or through the shadow that lies `shift` further on.

    Return the estimated errors, which may be cut short once they pass `enough`, or NaN if there is no room.
    """
    pending, waiting, estimate = tree.stacks[INNER], 1, 0.0
    pending[0] = top
    while waiting > 0 and estimate <= enough:
        waiting -= 1
        node = pending[waiting] + shift
        _copy_test(tree, node - shift, node)
        if tree.nodes[node, BRANCHES] == 0:
            tally(tree, node)
            estimate += _estimate_as_leaf(tree, node)
            if total_of(tree.classes, node) >= EPSILON:
                tree.nodes[node, EMPTY] = 0
            continue
        for branch in range(tree.nodes[node, BRANCHES]):
            pending[waiting] = tree.nodes[node, FIRST_CHILD] + branch
            waiting += 1
        tree.nodes[node, FIRST_CHILD] += shift
        tally_branches(tree, entries, node)
        if not hand_down(tree, entries, node):
            return math.nan
    return estimate


@step
def _estimate_if_raised(tree: Tree, entries: Indices, node: int, child: int, enough: float) -> float:
    """Return the estimated errors if all of the node's rows went through the subtree of `child`."""
    shift, items_used = len(tree.errors), tree.used[ITEMS_USED]
    tree.nodes[child + shift, START] = tree.nodes[node, START]
    tree.nodes[child + shift, STOP] = tree.nodes[node, STOP]
    estimate = _send_down(tree, entries, child, shift, enough)
    if not math.isnan(estimate):
        tree.used[ITEMS_USED] = items_used
    return estimate


@step
def _estimate_with_siblings(tree: Tree, entries: Indices, node: int, child: int) -> float:
    """Compute `_estimate_if_raised` where no value is missing, so that the child's own rows stay in their leaves."""
    shift, last, reached, n_reached = len(tree.errors), tree.classes.shape[1] - 1, tree.stacks[INNER], 0
    for sibling in range(tree.nodes[node, FIRST_CHILD], tree.nodes[node, FIRST_CHILD] + tree.nodes[node, BRANCHES]):
        if sibling == child:
            continue
        for item in range(tree.nodes[sibling, START], tree.nodes[sibling, STOP]):
            leaf = descend(tree, entries[tree.items[item, PATTERN]], child)
            if not tree.nodes[leaf, REACHED]:
                tree.nodes[leaf, REACHED], reached[n_reached] = 1, leaf
                n_reached += 1
                for label in range(last + 1):
                    tree.classes[leaf + shift, label] = tree.classes[leaf, label]
            tree.classes[leaf + shift, tree.items[item, LABEL]] += tree.weights[item]
            tree.classes[leaf + shift, last] += tree.weights[item]
    estimate = float(tree.errors[child])
    for leaf in reached[:n_reached]:
        tree.nodes[leaf, REACHED] = 0
        estimate += _estimate_as_leaf(tree, leaf + shift) - tree.errors[leaf]
    return estimate


@step
def prune(tree: Tree, entries: Indices, has_fractions: bool, halt: Mask) -> bool:
    """Turn each subtree, children first, into a leaf or its largest branch if that is no worse.

    Return False if there is no room, or on a `halt`.
    """
    _collapse(tree)
    if not tree.options.pruned:
        return True
    pending, waiting = tree.stacks[OUTER], 1
    pending[0] = ROOT
    while waiting > 0:
        node = pending[waiting - 1]
        if node >= 0 and tree.nodes[node, BRANCHES]:
            pending[waiting - 1] = ~node  # comes up again once its children are done
            for branch in range(tree.nodes[node, BRANCHES]):
                pending[waiting] = tree.nodes[node, FIRST_CHILD] + branch
                waiting += 1
            continue
        waiting -= 1
        node = max(node, ~node)
        as_leaf = as_raised = tree.errors[node] = _estimate_as_leaf(tree, node)
        if tree.nodes[node, BRANCHES] == 0:
            continue
        as_tree, child = _errors_below(tree, node), _largest_child(tree, node)
        if tree.nodes[child, BRANCHES] and has_fractions:
            as_raised = _estimate_if_raised(tree, entries, node, child, as_tree + 2 * LENIENCE)
        elif tree.nodes[child, BRANCHES]:
            as_raised = _estimate_with_siblings(tree, entries, node, child)
        if math.isnan(as_raised) or halt[0]:
            return False
        if as_leaf - (min(as_tree, as_raised) + LENIENCE) < EPSILON:
            tree.nodes[node, BRANCHES] = 0
        elif as_raised - (as_tree + LENIENCE) < EPSILON:
            _copy_test(tree, child, node)
            if math.isnan(_send_down(tree, entries, node, at_run_time(0), math.inf)):
                return False
            pending[waiting] = node
            waiting += 1
        else:
            tree.errors[node] = as_tree
    return True
