"""The exact solver of SVM-RFE is Platt's SMO (1998) with the two thresholds of Keerthi et al. (2001).

It takes Weka's steps one for one, because on discrete data weights tie and the rounding left by the path ranks them.
A row is free if its multiplier lies strictly between its bounds, and its error is its output less its target.
"""

import math
from bisect import bisect, insort
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from operator import mul

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.evaluators.svm_rfe.pairs import (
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
_CACHED_PRODUCTS = 2**22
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
    return lambda rows, weights: _Machine(rows, targets, cost).train(weights)


def _products_with(rows: Floats, row: int) -> list[float]:
    products: list[float] = ordered_sums(rows * rows[row], axis=1).tolist()
    return products


class _Machine:
    """A step touches only a few numbers, and Python's lists are quicker at that than NumPy's arrays."""

    def __init__(self, rows: Floats, targets: Floats, cost: float) -> None:
        self._rows, self._targets, self._cost = rows.tolist(), targets.tolist(), cost
        self._weights, self._alphas = [0.0] * rows.shape[1], [0.0] * len(rows)
        self._errors: list[float] = (-targets).tolist()  # a row that is not free keeps its last known error
        self._free: list[int] = []  # the row that became free last comes first, and wins a tie
        self._ascending_free: list[int] = []
        self._products = lru_cache(_CACHED_PRODUCTS // len(rows) + 2)(partial(_products_with, rows))
        self._up, self._low = -1.0, 1.0
        self._up_row, self._low_row = first_extremes(targets)

    def train(self, weights: Floats) -> Iterator[None]:
        """Sweep all rows, and then the free ones until they rest, until a sweep of all rows moves nothing."""
        n_steps = 0
        while True:
            has_moved = False
            for row in range(len(self._rows)):
                has_moved |= self._visit(row)
                if row % _VISITS_A_PAUSE == 0:
                    yield
            if not has_moved:
                weights[:] = self._weights
                return
            while has_moved:
                has_moved = self._sweep_free_rows()
                if (n_steps := n_steps + len(self._free)) > _VISITS_A_PAUSE:
                    n_steps = 0
                    yield

    def _sweep_free_rows(self) -> bool:
        """Return whether a row moved, and the thresholds are still too far apart."""
        has_moved, free, row = False, self._ascending_free, -1
        while (place := bisect(free, row)) < len(free):
            has_moved |= self._visit(row := free[place])
            if self._up > self._low - GAP:
                return False
        return has_moved

    def _output(self, row: int) -> float:
        total = 0.0
        for product in map(mul, self._weights, self._rows[row]):  # `sum` would compensate for rounding
            total += product
        return total

    def _visit(self, row: int) -> bool:
        """Take a step if the row violates a threshold."""
        if 0 < (alpha := self._alphas[row]) < self._cost:
            below, above = self._low - self._errors[row], self._errors[row] - self._up
            gap, partner = (below, self._low_row) if below > above else (above, self._up_row)
        else:
            error = self._errors[row] = self._output(row) - self._targets[row]
            self._challenge_thresholds(row)
            rises = can_rise(self._targets[row], alpha, self._cost)
            gap, partner = (self._low - error, self._low_row) if rises else (error - self._up, self._up_row)
        return gap > GAP and partner != row and self._take_step(partner, row)

    def _challenge_thresholds(self, row: int) -> None:
        error = self._errors[row]
        if error < self._up and can_rise(self._targets[row], self._alphas[row], self._cost):
            self._up, self._up_row = error, row
        if error > self._low and can_fall(self._targets[row], self._alphas[row], self._cost):
            self._low, self._low_row = error, row

    def _take_step(self, i: int, j: int) -> bool:
        """Move the multipliers of two rows, and the weights and errors with them. Return whether they moved."""
        alphas, errors, cost = self._alphas, self._errors, self._cost
        t_i, t_j, alpha_i, alpha_j, _ = pair = self._targets[i], self._targets[j], alphas[i], alphas[j], cost
        low, high = ends_of(pair)
        if low >= high:
            return False
        with_i, with_j = self._products(i), self._products(j)
        if (curvature := 2 * with_i[j] - with_i[i] - with_j[j]) < 0:
            new_j = alpha_j - t_j * (errors[i] - errors[j]) / curvature
            new_j = low if new_j < low else high if new_j > high else new_j
        else:
            new_j = better_end(pair, (with_i[i], with_i[j], with_j[j]), self._output(i), self._output(j))
        if is_no_step(alpha_j, new_j):
            return False
        new_i, new_j = alphas[i], alphas[j] = multipliers_after(pair, new_j)
        change_i, change_j = t_i * (new_i - alpha_i), t_j * (new_j - alpha_j)
        moves = zip(self._weights, self._rows[i], self._rows[j])  # noqa: B905  (`strict` would slow every step)
        self._weights = [weight + change_i * of_i + change_j * of_j for weight, of_i, of_j in moves]
        bound = []
        if not (0 < alpha_i < cost and 0 < alpha_j < cost and 0 < new_i < cost and 0 < new_j < cost):
            bound = self._free_or_bind(i, alpha_i) + self._free_or_bind(j, alpha_j)
        up, low = math.inf, -math.inf
        for row in self._free:
            errors[row] = error = errors[row] + (change_i * with_i[row] + change_j * with_j[row])
            if error < up:
                self._up_row, up = row, error
            if error > low:
                self._low_row, low = row, error
        self._up, self._low = up, low
        for row in bound:
            errors[row] += change_i * with_i[row] + change_j * with_j[row]
            self._challenge_thresholds(row)
        return True

    def _free_or_bind(self, row: int, alpha_before: float) -> list[int]:
        """Bring the lists of free rows up to date for a row that moved. Return a list of it if it is not free now."""
        was_free, is_free = 0 < alpha_before < self._cost, 0 < self._alphas[row] < self._cost
        if is_free and not was_free:
            self._free.insert(0, row)
            insort(self._ascending_free, row)
        elif was_free and not is_free:
            self._free.remove(row)
            self._ascending_free.remove(row)
        return [] if is_free else [row]
