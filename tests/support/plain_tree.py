"""A slow, recursive twin of C4.5. A node's rows are (row, weight) pairs, never merged, in Weka's order."""

import math
from itertools import pairwise

import numpy as np
from plain_learners import order_by, running_sum

EPSILON = 1e-6
Z = 0.6744897501960816


def _xlogx(x):
    return 0.0 if x < EPSILON else x * math.log(x)


def _entropy(weights):
    """In bits, times the total weight."""
    return (_xlogx(sum(weights)) - sum(map(_xlogx, weights))) / math.log(2)


def _allowance(total, errors):
    if errors < 1:
        base = total * (1 - 0.25 ** (1 / total))
        return base + errors * (_allowance(total, 1) - base)
    if errors + 0.5 >= total:
        return max(total - errors, 0)
    f = (errors + 0.5) / total
    root = math.sqrt(f / total - f * f / total + Z * Z / (4 * total * total))
    return (f + Z * Z / (2 * total) + Z * root) / (1 + Z * Z / total) * total - errors


class _Node:
    def __init__(self, table, rows, test=None):
        """`test` is a column and its threshold, which is None if it is nominal."""
        self.table, self.rows, self.test, self.children = table, rows, test, []
        self.width = 1 if test is None else 2 if test[1] is not None else len(table.levels[test[0]])
        self.cells, self.branches = np.zeros((self.width, table.n_classes)), np.zeros(self.width)
        self.classes, self.total = np.zeros(table.n_classes), 0.0
        for row, weight in rows:
            if (branch := self.branch(row)) is not None:
                self._add(row, weight, np.eye(self.width)[branch])
        self.empty = self.total < EPSILON

    def _add(self, row, weight, shares):
        self.cells[:, self.table.labels[row]] += shares * weight
        self.branches += shares * weight
        self.classes[self.table.labels[row]] += weight
        self.total += weight

    def branch(self, row):
        if self.test is None:
            return 0
        value = self.table.values[row, self.test[0]]
        return None if np.isnan(value) else int(value if self.test[1] is None else value > self.test[1])

    def hand_down(self, rows):
        self.rows = rows
        shares = self.branches / self.total if self.total >= EPSILON else np.full(self.width, 1 / self.width)
        for row, weight in rows:
            if self.branch(row) is None:
                self._add(row, weight, shares)
        parts = [[] for _ in range(self.width)]
        for row, weight in rows:
            shares = self.branches / self.total if self.branch(row) is None else np.eye(self.width)[self.branch(row)]
            for branch in np.flatnonzero(shares > EPSILON):
                parts[branch].append((row, shares[branch] * weight))
        return parts

    def gain(self, weight):
        gain = self.total / weight * (_entropy(self.classes) - sum(map(_entropy, self.cells)))
        return 0.0 if abs(gain) < EPSILON else gain / self.total

    def errors(self):
        return self.total - self.classes.max()

    def estimate(self):
        return 0.0 if self.total < EPSILON else self.errors() + _allowance(self.total, self.errors())

    def over_leaves(self, measure):
        return sum(child.over_leaves(measure) for child in self.children) if self.children else measure(self)

    def refilled(self, rows):
        node = _Node(self.table, rows, self.test if self.children else None)
        node.empty &= self.empty
        if self.children:
            node.children = [
                child.refilled(part) for child, part in zip(self.children, node.hand_down(rows), strict=True)
            ]
        return node

    def scores(self, row, weight):
        if self.children and self.branch(row) is None:
            pairs = zip(self.children, self.branches / self.total * weight, strict=True)
            return running_sum(child.scores(row, share) for child, share in pairs if not child.empty)
        if self.children and not self.children[self.branch(row)].empty:
            return self.children[self.branch(row)].scores(row, weight)
        if self.children and self.branches[self.branch(row)] > EPSILON:
            return weight * (self.cells[self.branch(row)] / self.branches[self.branch(row)])
        return weight * (self.classes / self.total)


def _best_cut(table, train, rows, column, weight):
    values = table.values[:, column]
    distinct = np.unique([values[row] for row, _ in rows if not np.isnan(values[row])])
    best, best_gain, candidates = None, 0.0, 0
    for below, above in pairwise(distinct):
        middle = (below + above) / 2 if (below + above) / 2 != above else below
        node = _Node(table, rows, (column, max(value for value in values[train] if value <= middle)))
        least = min(max(0.1 * node.total / table.n_classes, 2), 25)
        if below + 1e-5 < above and least - node.branches.min() < EPSILON:
            candidates += 1
            if node.gain(weight) - best_gain > EPSILON:
                best, best_gain = node, node.gain(weight)
    if best is None or (gain := best_gain - math.log2(candidates) / weight) < EPSILON:
        return []
    best.total = best.branches[0] + best.branches[1]
    return [(best, gain)]


def _grow(table, train, rows):
    leaf, usable = _Node(table, rows), []
    if 4 - leaf.total > EPSILON or leaf.errors() < EPSILON:
        return leaf
    for column in range(table.n_features):
        if column in table.levels:
            node = _Node(table, rows, (column, None))
            usable += [(node, node.gain(leaf.total))] if np.sum(2 - node.branches < EPSILON) >= 2 else []
        else:
            rows = [rows[place] for place in order_by([table.values[row, column] for row, _ in rows])]
            usable += _best_cut(table, train, rows, column, leaf.total)
    many = (table.n_levels > 0) & ~(0.3 * len(train) - table.n_levels > EPSILON)
    gains = [gain for node, gain in usable if many.all() or not many[node.test[0]]]
    best, best_ratio = leaf, 0.0
    for node, gain in usable if gains else []:
        ratio = gain / (_entropy([*node.branches, leaf.total - node.total]) / leaf.total)
        if gain >= np.mean(gains) - 1e-3 and ratio - best_ratio > EPSILON:
            best, best_ratio = node, ratio
    if best is not leaf:
        best.children = [_grow(table, train, part) for part in best.hand_down(rows)]
    return best


def _collapse(node):
    if node.over_leaves(_Node.errors) >= node.errors() - 1e-3:
        node.children = []
    for child in node.children:
        _collapse(child)


def _pruned(node):
    if not node.children:
        return node
    node.children = [_pruned(child) for child in node.children]
    largest = np.flatnonzero(node.branches.max() - node.branches < EPSILON)[-1]
    raised = node.children[largest].refilled(node.rows)
    as_tree, as_raised = node.over_leaves(_Node.estimate), raised.over_leaves(_Node.estimate)
    if node.estimate() - (min(as_tree, as_raised) + 0.1) < EPSILON:
        node.children = []
    elif as_raised - (as_tree + 0.1) < EPSILON:
        return _pruned(raised)
    return node


def plain_c45(table, train, test):
    root = _grow(table, train, [(row, 1.0) for row in train])
    _collapse(root)
    root = _pruned(root)
    return [np.argmax(root.scores(row, 1.0)) for row in test]
