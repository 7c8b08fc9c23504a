"""This module computes the class scores that the trees of a forest give to held-out rows."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from fsparity.native.counting.stored import ranges
from fsparity.native.learners.c45.tree import EPSILON, TOTAL, branches_of
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask

Values = Callable[[Indices, Indices], Floats]
"""Given the numbers of some queries and a column for each, this returns their values."""


def class_scores(nodes: Array, roots: Indices, values_of: Values) -> tuple[Floats, Mask]:
    """Return the scores of each query, which starts at its root, and whether they come from whole weights alone.

    At a missing value the walk forks into every branch, and the branches' scores are added in their order.
    """
    queries, starts, weights = np.arange(len(roots)), roots, np.ones(len(roots))
    rounds, origins, are_whole = [], queries, []
    while len(queries):
        ends, classes, is_whole = _follow(nodes, starts, queries, values_of)
        n_branches, totals = nodes["n_branches"][ends], classes[:, TOTAL:]
        is_void = (totals < EPSILON) | (n_branches[:, None] > 0)
        rounds.append((np.where(is_void, 0.0, weights[:, None] * (classes[:, :TOTAL] / totals)), origins))
        are_whole.append(is_whole & (n_branches == 0))
        origins, starts = ranges(nodes["first_child"][ends], n_branches)
        is_open = ~nodes["is_empty"][starts]
        origins, starts = origins[is_open], starts[is_open]
        queries, weights = queries[origins], nodes["inflow"][starts, TOTAL] / totals[origins, 0] * weights[origins]
    for (scores, _), (deeper, forks) in reversed(list(pairwise(rounds))):
        np.add.at(scores, forks, deeper)
    return rounds[0][0], are_whole[0]


def _follow(nodes: Array, starts: Indices, queries: Indices, values_of: Values) -> tuple[Indices, Floats, Mask]:
    """Follow known values down to a leaf, or to a test whose value is missing.

    Return those nodes, the weights of the classes that answer there, and whether these are whole.
    """
    ends, before = starts.copy(), starts.copy()
    moving = np.flatnonzero(nodes["n_branches"][ends])
    while len(moving):
        at = ends[moving]
        branches = branches_of(values_of(queries[moving], nodes["column"][at]), nodes["cut"][at])
        moving, at, branches = moving[is_known := branches >= 0], at[is_known], branches[is_known]
        before[moving], ends[moving] = at, (reached := nodes["first_child"][at] + branches)
        moving = moving[nodes["n_branches"][reached] > 0]
    is_empty = nodes["is_empty"][ends]
    answering = np.where(is_empty, before, ends)  # an empty leaf answers as its parent does
    classes, has_inflow = nodes["classes"][answering], is_empty & (nodes["inflow"][ends, TOTAL] > EPSILON)
    classes[has_inflow] = nodes["inflow"][ends[has_inflow]]
    return ends, classes, nodes["is_whole"][answering] & ~has_inflow
