"""This module grows many trees side by side, a level at a time."""

from typing import NamedTuple

import numpy as np

from fsparity.native.counting.stored import starts_of
from fsparity.native.learners.c45.splits import Splitter, best_places
from fsparity.native.learners.c45.tree import EPSILON, TOTAL, Forest, Items, Level, training_errors
from fsparity.native.learners.columns import Columns
from fsparity.native.numerics.quicksort import ascending_order
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Indices, Mask


class Seeds(NamedTuple):
    """`Seeds` holds what the trees of a forest start from."""

    members: Indices
    """The shape is places by trees. Each tree may test its own columns."""
    n_training: Indices
    """Each tree has this many training rows, labelled or not."""
    items: Items
    """These are the labelled rows at the roots."""


def grow(
    forest: Forest, seeds: Seeds, columns: Columns, least_leaf: int, sorts_rows: bool, workers: Workers
) -> list[Level]:
    """Grow the trees, and return their levels from the roots down.

    If `sorts_rows` is set, the rows come to each sum in Weka's very order, which is slower.
    """
    splitter, n_levels = Splitter(columns, least_leaf, forest.has_fractions), np.diff(columns.starts) - 1
    is_averaged = _are_averaged(columns.nominal[seeds.members], n_levels[seeds.members], seeds.n_training)
    levels, nodes, items = [], forest.new_nodes(np.arange(len(seeds.n_training))), seeds.items
    while len(nodes):
        forest.tally(nodes, items)
        totals = nodes["classes"][:, TOTAL]
        nodes["is_empty"] = totals < EPSILON
        is_done = (2 * least_leaf - totals > EPSILON) | (np.abs(training_errors(nodes["classes"])) < EPSILON)
        impure = np.flatnonzero(~is_done)
        if len(impure) and len(seeds.members):
            trees = nodes["tree"][impure]
            members = seeds.members.take(trees, axis=1)
            tests = splitter.best_tests(members, items.of(impure, len(nodes)), totals[impure])
            split, places = best_places(tests, is_averaged.take(trees, axis=1))
            tested = members[places, split]
            nodes["column"][impure[split]], nodes["cut"][impure[split]] = tested, tests.cuts[places, split]
            nodes["n_branches"][impure[split]] = np.where(columns.nominal[tested], n_levels[tested], 2)
        items, as_tested = _sorted(forest, nodes, items, seeds.members, columns) if sorts_rows else (items, None)
        children = forest.new_nodes(nodes["tree"].repeat(nodes["n_branches"]))
        passed = forest.hand_down(nodes, children, items, as_tested)
        levels.append(forest.add_level(nodes, items))
        nodes, items = children, passed
        workers.checkpoint()
    return levels


def _are_averaged(is_nominal: Mask, n_levels: Indices, n_training: Indices) -> Mask:
    """Flag the members whose gains make the average. One with very many levels counts only if all are like that."""
    has_many = is_nominal & ~(0.3 * n_training - n_levels > EPSILON)
    return np.asarray(~has_many | has_many.all(axis=0))


def _sorted(forest: Forest, nodes: Array, items: Items, members: Indices, columns: Columns) -> tuple[Items, Items]:
    """Sort each node's rows by each numeric member in turn, as Weka does.

    Return the items as they end up, and as they stood when the tested member had its turn.
    """
    order, starts = items.nodes.argsort(kind="stable"), starts_of(np.bincount(items.nodes, minlength=len(nodes)))
    as_tested = order.copy()
    for node in np.flatnonzero(nodes["n_branches"]).tolist():
        own = slice(starts[node], starts[node + 1])
        for column in members[:, nodes["tree"][node]].tolist():
            if not columns.nominal[column]:
                order[own] = order[own][ascending_order(forest.cells[column, items.rows[order[own]]])]
            if column == nodes["column"][node]:
                as_tested[own] = order[own]
    return items.at(order), items.at(as_tested)
