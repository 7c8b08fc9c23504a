"""The exact solver of SVM-RFE is Platt's SMO (1998) with the two thresholds of Keerthi et al. (2001).

It takes Weka's steps one for one, because on discrete data weights tie and the rounding left by the path ranks them.
A row is free if its multiplier lies strictly between its bounds, and its error is its output less its target.
"""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.evaluators.linear.vectors import ordered_dot
from fsparity.native.evaluators.svm_rfe.pairs import (
    Pair,
    better_end,
    can_fall,
    can_rise,
    ends_of,
    is_no_step,
    multipliers_after,
)
from fsparity.native.numerics.sums import ordered_sums
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import spans
from fsparity.plumbing.arrays import Floats, Indices

GAP = 2 * 1e-10
"""This is twice Weka's tolerance."""
_CACHED_PRODUCTS = 2**24
_VISITS_A_PAUSE = 256

Training = Callable[[Floats, Floats], Iterator[None]]
"""Given rows and weights of 0, a training fills in the weights, and pauses now and then."""


def eliminate(rows: Floats, targets: Floats, ranking: Indices, params: Params) -> Iterator[int]:
    """Fill in `ranking` from its end, yielding now and then how many features are gone."""
    n_features = rows.shape[1]
    remaining, train = np.arange(n_features), training(targets, n_features, params["C"])
    for count in dropped_each_round(n_features, params):
        weights = np.zeros(len(remaining))
        for _ in train(rows, weights) if len(remaining) > 1 else ():
            yield n_features - len(remaining)
        weakest = np.argsort(weights * weights, kind="stable")[:count]
        ranking[len(remaining) - count : len(remaining)] = remaining[weakest[::-1]]
        remaining, rows = np.delete(remaining, weakest), np.ascontiguousarray(np.delete(rows, weakest, axis=1))
        yield n_features - len(remaining)


def dropped_each_round(n_features: int, params: Params) -> Iterator[int]:
    """Yield how many features each round drops. Weka takes the percentage of the features and the class together."""
    left, until = n_features, min(params["percent_until"], n_features)
    while params["step_percent"] and left > until:
        count = min(max(1, int((left + 1) * (params["step_percent"] / 100))), left - until)
        yield count
        left -= count
    yield from (stop - start for start, stop in spans(left, params["step"]))


def first_extremes(targets: Floats) -> list[int]:
    """Return the rows that set the two thresholds at the start, which are the last of each class."""
    return [int(np.flatnonzero(targets == side)[-1]) for side in (1, -1)]


@with_twin
def training(targets: Floats, n_features: int, cost: float) -> Training:
    """Return the function that trains each round's SVM from scratch."""
    return lambda rows, weights: _Machine(rows, targets, weights, cost).train()


def _products_with(rows: Floats, row: int) -> Floats:
    return ordered_sums(rows * rows[row], axis=1)


class _Machine:
    def __init__(self, rows: Floats, targets: Floats, weights: Floats, cost: float) -> None:
        self._rows, self._weights, self._cost = rows, weights, cost
        self._targets: list[float] = targets.tolist()
        self._alphas, self._errors = [0.0] * len(rows), -targets  # a row that is not free keeps its last known error
        self._free = np.empty(0, np.int64)  # the row that became free last comes first, and wins a tie
        self._products = lru_cache(_CACHED_PRODUCTS // len(rows) + 2)(partial(_products_with, rows))
        self._up, self._low = -1.0, 1.0
        self._up_row, self._low_row = first_extremes(targets)

    def train(self) -> Iterator[None]:
        """Sweep all rows, and then the free ones until they rest, until a sweep of all rows moves nothing."""
        alphas, cost, is_full, n_visits = self._alphas, self._cost, True, 0
        while True:
            has_moved = False
            for row, alpha in enumerate(alphas):
                if not (is_full or 0 < alpha < cost):
                    continue
                has_moved |= self._visit(row)
                if (n_visits := n_visits + 1) % _VISITS_A_PAUSE == 0:
                    yield
                if not is_full and self._up > self._low - GAP:
                    has_moved = False
                    break
            if is_full and not has_moved:
                return
            is_full = not has_moved

    def _visit(self, row: int) -> bool:
        """Take a step if the row violates a threshold."""
        target, alpha = self._targets[row], self._alphas[row]
        if 0 < alpha < self._cost:
            error = self._errors.item(row)
            below, above = self._low - error, error - self._up
            violates, partner = max(below, above) > GAP, self._low_row if below > above else self._up_row
        else:
            error = self._errors[row] = ordered_dot(self._weights, self._rows, row) - target
            self._challenge_thresholds(row, error)
            if can_rise(target, alpha, self._cost):
                violates, partner = self._low - error > GAP, self._low_row
            else:
                violates, partner = error - self._up > GAP, self._up_row
        return violates and partner != row and self._take_step(partner, row)

    def _challenge_thresholds(self, row: int, error: float) -> None:
        if error < self._up and can_rise(self._targets[row], self._alphas[row], self._cost):
            self._up, self._up_row = error, row
        if error > self._low and can_fall(self._targets[row], self._alphas[row], self._cost):
            self._low, self._low_row = error, row

    def _take_step(self, i: int, j: int) -> bool:
        """Move the multipliers of two rows, and the weights and errors with them. Return whether they moved."""
        rows, weights, errors, cost = self._rows, self._weights, self._errors, self._cost
        t_i, t_j, alpha_i, alpha_j = self._targets[i], self._targets[j], self._alphas[i], self._alphas[j]
        low, high = ends_of(pair := Pair(t_i, t_j, alpha_i, alpha_j, cost))
        if low >= high:
            return False
        with_i, with_j = self._products(i), self._products(j)
        k = k_ii, k_ij, k_jj = with_i.item(i), with_i.item(j), with_j.item(j)
        if (curvature := 2 * k_ij - k_ii - k_jj) < 0:
            new_j = min(max(alpha_j - t_j * (errors.item(i) - errors.item(j)) / curvature, low), high)
        else:
            new_j = better_end(pair, k, ordered_dot(weights, rows, i), ordered_dot(weights, rows, j))
        if is_no_step(pair, new_j):
            return False
        new_i, new_j = self._alphas[i], self._alphas[j] = multipliers_after(pair, new_j)
        change_i, change_j = t_i * (new_i - alpha_i), t_j * (new_j - alpha_j)
        weights += change_i * rows[i]
        weights += change_j * rows[j]
        free = self._free
        if arriving := [row for row, alpha in ((j, alpha_j), (i, alpha_i)) if not 0 < alpha < cost]:
            free = np.concatenate((arriving, free))
        errors[free] += change_i * with_i[free] + change_j * with_j[free]
        leaving = [row for row, alpha in ((i, new_i), (j, new_j)) if not 0 < alpha < cost]
        for row in leaving:
            free = free[free != row]
        self._set_free(free)
        for row in leaving:
            self._challenge_thresholds(row, errors.item(row))
        return True

    def _set_free(self, free: Indices) -> None:
        """Note the free rows, and set the thresholds to their least and their greatest error."""
        self._free, self._up, self._low = free, math.inf, -math.inf
        if len(free):
            errors = self._errors[free]
            self._up_row, self._low_row = free.item(errors.argmin()), free.item(errors.argmax())
            self._up, self._low = self._errors.item(self._up_row), self._errors.item(self._low_row)
