"""This module collapses and prunes many trees side by side, from their deepest level up."""

import math
from collections.abc import Iterator
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.stored import ranges
from fsparity.native.learners.c45.tree import EPSILON, TOTAL, Forest, Items, Level, training_errors
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Floats, Indices
from fsparity.plumbing.errors import InputError

LENIENCE = 0.1
"""The simpler tree wins even if it is expected to make this many errors more."""


class Options(NamedTuple):
    least_leaf: float
    pruned: bool
    confidence: float
    normal_score: float
    """This standard score has the share `confidence` of the normal distribution above it."""


def options_of(params: Params) -> Options:
    confidence = np.float32(params["confidence"])  # as Weka holds it
    below = float(np.float32(1) - confidence)
    if below == 1:
        raise InputError(f"confidence={params['confidence']:g} rounds to 0, as it does in Weka. Give at least 1e-7.")
    normal_score = NormalDist().inv_cdf(below) if below else math.inf
    return Options(float(params["least_leaf"]), params["pruned"], float(confidence), normal_score)


def collapse(forest: Forest, levels: list[Level]) -> None:
    """Drop the subtrees that make no fewer training errors than a leaf."""
    for level in reversed(levels):
        nodes = forest.nodes[level.span]
        parents, children = ranges(nodes["first_child"], nodes["n_branches"])
        own, below = (
            training_errors(nodes["classes"]),
            np.bincount(parents, forest.nodes["errors"][children], len(nodes)),
        )
        nodes["errors"] = np.where(nodes["n_branches"] > 0, below, own)
        nodes["n_branches"][nodes["errors"] >= own - 1e-3] = 0


def prune(forest: Forest, levels: list[Level], options: Options, workers: Workers) -> None:
    """Turn each subtree, children first, into a leaf or its largest branch if that is no worse."""
    for level in reversed(levels):
        nodes = forest.nodes[level.span]
        parents, children = ranges(nodes["first_child"], nodes["n_branches"])
        nodes["errors"] = as_leaf = _estimated_errors(nodes["classes"], options)
        if not len(children):
            continue
        as_tree, as_raised = np.bincount(parents, forest.nodes["errors"][children], len(nodes)), as_leaf.copy()
        largest = _largest_children(parents, children, forest.nodes["inflow"][children, TOTAL], len(nodes))
        tried = np.flatnonzero((nodes["n_branches"] > 0) & (forest.nodes["n_branches"][largest] > 0))
        as_raised[tried] = _errors_of_subtrees(forest, largest[tried], level.items.of(tried, len(nodes)), options)
        nodes["n_branches"][as_leaf - (np.minimum(as_tree, as_raised) + LENIENCE) < EPSILON] = 0
        nodes["errors"] = np.where(nodes["n_branches"] > 0, as_tree, as_leaf)
        raised = np.flatnonzero((nodes["n_branches"] > 0) & (as_raised - (as_tree + LENIENCE) < EPSILON))
        if len(raised):
            copies = _sent_down(forest, largest[raised], level.items.of(raised, len(nodes)))
            again = [forest.add_level(own, items) for own, items in copies]
            prune(forest, again, options, workers)
            tops = forest.nodes[again[0].span]
            tops["inflow"] = nodes["inflow"][raised]
            forest.nodes[level.span.start + raised] = tops
        workers.checkpoint()


def _largest_children(parents: Indices, children: Indices, weights: Floats, n_nodes: int) -> Indices:
    """Return each node's last child with the most weight."""
    most, largest = np.zeros(n_nodes), np.zeros(n_nodes, np.int64)
    np.maximum.at(most, parents, weights)
    np.maximum.at(largest, parents, children * (most[parents] - weights < EPSILON))
    return largest


def _sent_down(forest: Forest, tops: Indices, items: Items) -> Iterator[tuple[Array, Items]]:
    """Pass other rows through copies of the subtrees, and yield the nodes and the items of each level."""
    nodes = forest.nodes.take(tops)
    while len(nodes):
        forest.tally(nodes, items)
        nodes["is_empty"] &= nodes["classes"][:, TOTAL] < EPSILON
        children = forest.nodes.take(ranges(nodes["first_child"], nodes["n_branches"])[1])
        passed = forest.hand_down(nodes, children, items) if len(children) else items
        yield nodes, items
        nodes, items = children, passed


def _errors_of_subtrees(forest: Forest, tops: Indices, items: Items, options: Options) -> Floats:
    """Return the errors that each subtree is expected to make if it is given these rows."""
    owners, of_leaves, classes = np.arange(len(tops)), [], []
    for nodes, _ in _sent_down(forest, tops, items):
        is_leaf = nodes["n_branches"] == 0
        of_leaves.append(owners[is_leaf])
        classes.append(nodes["classes"][is_leaf])
        owners = owners.repeat(nodes["n_branches"])
    if not classes:
        return np.empty(0)
    errors = _estimated_errors(np.concatenate(classes), options)
    return np.bincount(np.concatenate(of_leaves), errors, len(tops)).astype(np.float64, copy=False)


def _estimated_errors(classes: Floats, options: Options) -> Floats:
    """Return the upper confidence limit of the errors that each node would make as a leaf."""
    totals, errors, z = classes[:, TOTAL], training_errors(classes), options.normal_score
    if options.confidence <= 0.5:
        at_least_one = np.maximum(errors, 1.0)
        rates = (at_least_one + 0.5) / totals
        roots = np.sqrt(rates / totals - rates * rates / totals + z * z / (4 * totals * totals))
        limits = (rates + z * z / (2 * totals) + z * roots) / (1 + z * z / totals) * totals
        allowances = np.where(at_least_one + 0.5 >= totals, np.maximum(totals, at_least_one), limits) - at_least_one
        for_none = totals * (1 - options.confidence ** (1 / totals))
        errors = errors + np.where(errors >= 1, allowances, for_none + errors * (allowances - for_none))
    return np.where(totals < EPSILON, 0.0, errors)
