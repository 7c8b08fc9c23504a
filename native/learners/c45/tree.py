"""This module holds many trees in one array of nodes, and passes weighted rows down them, a level at a time.

Every sum of weights runs in the order of the rows. With missing values the weights are fractions, and their rounding
settles ties between classes.
"""

from typing import NamedTuple

import numpy as np

from fsparity.native.counting.stored import ranges
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask

EPSILON = 1e-6
"""Weka counts numbers that are closer than this as equal."""
TOTAL = -1
"""The weights of the classes are followed by their total."""


def node_type(n_classes: int) -> np.dtype[np.void]:
    weights = np.float64, (n_classes + 1,)
    return np.dtype(
        [
            ("tree", np.int64),
            ("n_branches", np.int64),  # 0 for a leaf
            ("first_child", np.int64),
            ("column", np.int64),
            ("cut", np.float64),  # values above it take the second branch; NaN for a nominal test
            ("classes", *weights),
            ("inflow", *weights),  # the weights of the branch that leads here, as the parent tallied them
            ("errors", np.float64),  # of the node's subtree
            ("is_empty", np.bool_),
            ("is_whole", np.bool_),  # no weight is a fraction, so no sum has rounded
        ],
        align=True,
    )


class Items(NamedTuple):
    """An item is some weight of a training row, at one of the nodes of a level."""

    nodes: Indices
    rows: Indices
    weights: Floats

    def at(self, places: Indices) -> "Items":
        return Items(self.nodes.take(places), self.rows.take(places), self.weights.take(places))

    def of(self, nodes: Indices, n_nodes: int) -> "Items":
        """Return the items of these nodes, which are numbered anew from 0."""
        numbers = np.full(n_nodes, -1)
        numbers[nodes] = np.arange(len(nodes))
        renumbered = numbers.take(self.nodes)
        return self._replace(nodes=renumbered).at(np.flatnonzero(renumbered >= 0))


class Level(NamedTuple):
    span: slice
    """The level's nodes lie here in the forest."""
    items: Items


class Forest:
    def __init__(self, cells: Floats, labels: Indices, n_classes: int, has_fractions: bool) -> None:
        """Make an empty forest for a table whose `cells` are columns by rows."""
        self.cells, self.labels, self.has_fractions = cells, labels, has_fractions
        self.nodes, self._size, self._width = np.zeros(0, node_type(n_classes)), 0, n_classes + 1

    def new_nodes(self, trees: Indices) -> Array:
        nodes = np.zeros(len(trees), self.nodes.dtype)
        nodes["tree"] = trees
        return nodes

    def add_level(self, nodes: Array, items: Items) -> Level:
        """Add the nodes to the forest. Their children must be the next level that is added."""
        span = slice(self._size, self._size + len(nodes))
        if span.stop > len(self.nodes):
            self.nodes = np.concatenate((self.nodes, np.zeros(2 * span.stop, nodes.dtype)))
        nodes["first_child"] = span.stop + nodes["n_branches"].cumsum() - nodes["n_branches"]
        self.nodes[span], self._size = nodes, span.stop
        return Level(span, items)

    def tally(self, nodes: Array, items: Items) -> None:
        """Weigh the classes among each node's rows."""
        nodes["classes"] = self._weigh(items, len(nodes))
        if self.has_fractions:
            nodes["is_whole"] = np.bincount(items.nodes, items.weights != 1, len(nodes)) == 0

    def hand_down(self, nodes: Array, children: Array, items: Items, as_tested: Items | None = None) -> Items:
        """Weigh the nodes' branches, and return the items of their children.

        `as_tested` has the items in the order in which Weka weighed the branches, if that differs.
        """
        n_branches = nodes["n_branches"].copy()
        firsts = n_branches.cumsum() - n_branches
        items, branches = self._branches(nodes, items)
        is_missing = branches < 0
        if as_tested is None and not is_missing.any():
            passed = items._replace(nodes=firsts.take(items.nodes) + branches)
            children["inflow"] = self._weigh(passed, len(children))
            return passed
        tested, tested_branches = (items, branches) if as_tested is None else self._branches(nodes, as_tested)
        known = tested.at(places := np.flatnonzero(tested_branches >= 0))
        classes = self._weigh(known, len(nodes))
        inflow = self._weigh(known._replace(nodes=firsts[known.nodes] + tested_branches[places]), len(children))
        if as_tested is not None:
            by_cut = np.flatnonzero((n_branches > 0) & ~np.isnan(nodes["cut"]))
            classes[by_cut, TOTAL] = inflow[firsts[by_cut], TOTAL] + inflow[firsts[by_cut] + 1, TOTAL]
        shares = self._spread(items.at(np.flatnonzero(is_missing)), firsts, n_branches, classes, inflow)
        nodes["classes"][n_branches > 0], children["inflow"] = classes[n_branches > 0], inflow
        n_copies = np.where(is_missing, n_branches[items.nodes], 1)
        copied, child = ranges(firsts[items.nodes] + np.maximum(branches, 0), n_copies)
        share = np.where(is_missing[copied], shares[child], 1.0)
        return Items(child, items.rows[copied], share * items.weights[copied]).at(np.flatnonzero(share > EPSILON))

    def _branches(self, nodes: Array, items: Items) -> tuple[Items, Indices]:
        """Return the items that are not at a leaf, and the branch that each takes."""
        items = items.at(np.flatnonzero((nodes["n_branches"] > 0).take(items.nodes)))
        values = self.cells.take((nodes["column"] * self.cells.shape[1]).take(items.nodes) + items.rows)
        return items, branches_of(values, nodes["cut"].take(items.nodes))

    def _spread(self, missing: Items, firsts: Indices, n_branches: Indices, classes: Floats, inflow: Floats) -> Floats:
        """Add the rows that miss the tested value to every branch, in proportion. Return each branch's share."""
        parents = np.arange(len(classes)).repeat(n_branches)
        known = classes[parents, TOTAL]
        shares = np.where(known < EPSILON, 1 / n_branches[parents], inflow[:, TOTAL] / known)
        copied, child = ranges(firsts[missing.nodes], n_branches[missing.nodes])
        self._add(classes, missing)
        self._add(inflow, Items(child, missing.rows[copied], shares[child] * missing.weights[copied]))
        return np.asarray(inflow[:, TOTAL] / classes[parents, TOTAL])

    def _weigh(self, items: Items, n_nodes: int) -> Floats:
        places = items.nodes * self._width + self.labels.take(items.rows)
        weights = np.bincount(places, items.weights, n_nodes * self._width).astype(np.float64, copy=False)
        weights = weights.reshape(n_nodes, self._width)
        weights[:, TOTAL] = np.bincount(items.nodes, items.weights, n_nodes)
        return weights

    def _add(self, weights: Floats, items: Items) -> None:
        for label in self.labels[items.rows], self._width - 1:
            np.add.at(weights.ravel(), items.nodes * self._width + label, items.weights)


def branches_of(values: Floats, cuts: Floats) -> Indices:
    """Return the branch that each value takes at its test, or -1 if it is missing."""
    is_nominal: Mask = np.isnan(cuts)
    branches = (np.where(is_nominal, values, values > cuts) if is_nominal.any() else values > cuts).astype(np.int64)
    branches[np.isnan(values)] = -1
    return branches


def training_errors(classes: Floats) -> Floats:
    """Return the weight that each node would get wrong as a leaf."""
    most = classes[:, 0]
    for weights in classes.T[1:TOTAL]:
        most = np.where(weights - most > EPSILON, weights, most)
    return np.asarray(classes[:, TOTAL] - most)
