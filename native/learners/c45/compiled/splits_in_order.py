"""This module scores a node's tests row by row, in Weka's order, where a histogram would not give its result.

That is so for rows with weights, whose sums round and which count towards a cut even if they weigh nothing. It is also
so for a tangled column, whose rows Weka weighs only up to the first missing value.
"""

import math

import numpy as np

from fsparity.native.learners.c45.compiled.nodes import LABEL, PATTERN, START, STOP, Tree, total_of
from fsparity.native.learners.c45.compiled.sorting import first_missing, sort_rows
from fsparity.native.learners.c45.compiled.splits import ABOVE, BELOW, Scores, gain_of, least_side
from fsparity.native.learners.c45.splits import LEAST_GAP, UNUSABLE
from fsparity.native.learners.c45.tree import EPSILON
from fsparity.native.learners.columns import Columns
from fsparity.native.numerics.logarithm import LN2
from fsparity.native.runtime.jit import at_run_time, routine, step
from fsparity.plumbing.arrays import Floats, Indices

_LEFT, _RIGHT = range(2)


@step
def _xlogx(weight: float) -> float:
    return 0.0 if weight < EPSILON else weight * math.log(weight)


@step
def _add(table: Floats, branch: int, label: int, weight: float) -> None:
    """Add to a table of branches by classes. Its last row and its last column are running totals."""
    last_row, last = table.shape[0] - 1, table.shape[1] - 1
    table[branch, label] += weight
    table[branch, last] += weight
    table[last_row, label] += weight
    table[last_row, last] += weight


@routine
def _gain(table: Floats, total: float) -> float:
    known, last, of_classes, terms = len(table) - 1, table.shape[1] - 1, 0.0, 0.0
    for label in range(last):
        of_classes += _xlogx(table[known, label])
    for branch in range(known):
        for label in range(last):
            terms += _xlogx(table[branch, label])
        terms -= _xlogx(table[branch, last])
    return gain_of((_xlogx(table[known, last]) - of_classes) / LN2, terms, table[known, last], total)


@routine
def _ratio(table: Floats, gain: float, total: float) -> float:
    terms = 0.0
    for branch in range(len(table) - 1):
        terms -= _xlogx(total_of(table, branch))
    spread = (terms - _xlogx(total - total_of(table, len(table) - 1)) + _xlogx(total)) / LN2
    return 0.0 if abs(spread) < EPSILON else gain / (spread / total)


@step
def _score_nominal(
    table: Floats, codes: Indices, items: Indices, weights: Floats, total: float, least_leaf: float
) -> tuple[float, float]:
    n_levels, large_branches = len(table) - 1, 0
    for item in range(len(items)):
        if codes[item] < n_levels:
            _add(table, codes[item], items[item, LABEL], weights[item])
    for branch in range(n_levels):
        large_branches += int(least_leaf - total_of(table, branch) < EPSILON)
    if large_branches < 2:
        return UNUSABLE, 0.0
    gain = _gain(table, total)
    return gain, _ratio(table, gain, total)


@step
def _best_cut(
    table: Floats, values: Floats, codes: Indices, items: Indices, weights: Floats, total: float, least_leaf: float
) -> tuple[float, int]:
    """Return the best cut's gain, and how many of the sorted rows lie below it. `codes` has only the known rows."""
    last = table.shape[1] - 1
    for item in range(len(codes)):
        _add(table, at_run_time(_RIGHT), items[item, LABEL], weights[item])
    least = least_side(total_of(table, len(table) - 1), last, least_leaf)
    if 2 * least - len(codes) > EPSILON:  # here Weka counts the rows, and does not weigh them
        return UNUSABLE, 0
    best, n_below, candidates = 0.0, 0, 0
    for item in range(len(codes) - 1):
        table[_LEFT, items[item, LABEL]] += weights[item]
        table[_RIGHT, items[item, LABEL]] -= weights[item]
        table[_LEFT, last] += weights[item]
        table[_RIGHT, last] -= weights[item]
        is_gap = values[codes[item]] + LEAST_GAP < values[codes[item + 1]]
        if is_gap and least - min(table[_LEFT, last], table[_RIGHT, last]) < EPSILON:
            candidates += 1
            gain = _gain(table, total)
            if gain - best > EPSILON:
                best, n_below = gain, item + 1
    if candidates > 1:
        best -= math.log(candidates) / LN2 / total
    return UNUSABLE if best < EPSILON else best, n_below


@routine
def score_in_order(columns: Columns, members: Indices, entries: Indices, tree: Tree, node: int, scores: Scores) -> None:
    """Fill in each member's gain and gain ratio at this node. Each sort starts from the order that the last left."""
    own, total = slice(tree.nodes[node, START], tree.nodes[node, STOP]), total_of(tree.classes, node)
    items, weights = tree.items[own].copy(), tree.weights[own].copy()
    codes = np.empty(len(items), np.int64)
    for place in range(len(members)):
        if columns.halt[0]:
            return
        first, missing = columns.starts[members[place]], columns.starts[members[place] + 1] - 1
        is_nominal = columns.nominal[members[place]]
        if not is_nominal:
            sort_rows(columns.values, entries, place, items, weights)
        for item in range(len(items)):
            codes[item] = entries[items[item, PATTERN], place] - first
        table = np.zeros((missing - first + 1 if is_nominal else 3, columns.n_classes + 1))
        if is_nominal:
            found = _score_nominal(table, codes, items, weights, total, scores.least_leaf)
            scores.gains[place], scores.ratios[place] = found
            continue
        known = codes[: first_missing(columns.values, entries, place, items)]
        gain, n_below = _best_cut(table, columns.values[first:], known, items, weights, total, scores.least_leaf)
        scores.gains[place] = gain
        if gain != UNUSABLE:
            scores.around_cut[place, BELOW] = first + codes[n_below - 1]
            scores.around_cut[place, ABOVE] = first + codes[n_below]
            table = np.zeros((3, columns.n_classes + 1))
            for item in range(len(known)):
                _add(table, int(item >= n_below), items[item, LABEL], weights[item])
            table[2, columns.n_classes] = total_of(table, at_run_time(_LEFT)) + total_of(table, at_run_time(_RIGHT))
            scores.ratios[place] = _ratio(table, gain, total)
