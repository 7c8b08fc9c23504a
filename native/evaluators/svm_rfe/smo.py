"""The exact solver of SVM-RFE is Platt's SMO (1998) with the two thresholds of Keerthi et al. (2001).

It takes Weka's steps one for one, because on discrete data weights tie and the rounding left by the path ranks them.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.evaluators.linear.vectors import add_row, ordered_dot
from fsparity.native.evaluators.svm_rfe.free_rows import (
    NO_SEAT,
    SPARE_LINES,
    FreeRows,
    leave_seat,
    line_of,
    n_free,
    next_seated,
    no_free_rows,
    take_seat,
    vacate,
)
from fsparity.native.runtime.jit import at_run_time, kernel, step
from fsparity.native.runtime.workers import spans
from fsparity.plumbing.arrays import Floats, Indices

_GAP = 2 * 1e-10  # twice the tolerance
_LEAST_STEP = 1e-25
_SNAP = 1000 * 2.0**-1074
_TINY = 1e-290  # tested first, as arithmetic on a number as small as `_SNAP` is slow
_EFFORT_A_CALL = 2**27
_MAGNITUDE = 2**63 - 1
_ROW_BITS = 26
_ROW_MASK = 2**_ROW_BITS - 1

_UP, _LOW = range(2)
_POSITION, _FULL_SWEEP, _MOVED, _CLOCK = range(4)


class _Machine(NamedTuple):
    rows: Floats
    """The shape is rows by remaining features."""
    targets: Floats
    """Each row's target is +1 or -1."""
    alphas: Floats
    """Each row has a multiplier from 0 to the cost."""
    weights: Floats
    """There is one weight for each remaining feature."""
    errors: Floats
    """Each row that is not free has its last known w.x - t here."""
    thresholds: Floats
    """The two thresholds are at `_UP` and `_LOW`."""
    extremes: Indices
    """These are the rows that set the two thresholds."""
    cursor: Indices
    """The cursor holds the next row, whether this sweep is full, whether it moved any row, and how many became free."""
    cost: float


def eliminate(rows: Floats, targets: Floats, ranking: Indices, params: Params) -> Iterator[int]:
    """Fill in `ranking` from its end, yielding now and then how many features are gone."""
    n_samples, n_features = rows.shape
    remaining = np.arange(n_features)
    free = no_free_rows(n_samples, n_features)
    extremes = np.array([np.flatnonzero(targets == side)[-1] for side in (1, -1)], np.int64)
    for count in dropped_each_round(n_features, params):
        alphas, weights, cursor = np.zeros(n_samples), np.zeros(len(remaining)), np.zeros(_CLOCK + 1, np.int64)
        cursor[_FULL_SWEEP] = True
        thresholds = np.array([-1.0, 1.0])
        machine = _Machine(rows, targets, alphas, weights, -targets, thresholds, extremes.copy(), cursor, params["C"])
        vacate(free)
        while len(remaining) > 1 and not _sweep(machine, free, _EFFORT_A_CALL):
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


@step
def _can_rise(machine: _Machine, row: int) -> bool:
    return bool(machine.alphas[row] < machine.cost if machine.targets[row] > 0 else machine.alphas[row] > 0)


@step
def _can_fall(machine: _Machine, row: int) -> bool:
    return bool(machine.alphas[row] > 0 if machine.targets[row] > 0 else machine.alphas[row] < machine.cost)


@step
def _challenge_thresholds(machine: _Machine, row: int) -> None:
    error = machine.errors[row]
    if _can_rise(machine, row) and error < machine.thresholds[_UP]:
        machine.thresholds[_UP], machine.extremes[_UP] = error, row
    if _can_fall(machine, row) and error > machine.thresholds[_LOW]:
        machine.thresholds[_LOW], machine.extremes[_LOW] = error, row


@step
def _thresholds_of_free_rows(machine: _Machine, free: FreeRows) -> None:
    """Set the thresholds to the least and the greatest error. Among equals, the row that became free last wins."""
    machine.thresholds[_UP], machine.thresholds[_LOW] = math.inf, -math.inf
    if n_free(free) == 0:
        return
    # Integer minima vectorise and float ones do not. No error is -0.0, so equal errors have equal bits.
    bits, least, most = free.error_bits, _MAGNITUDE, -_MAGNITUDE
    for seat in range(n_free(free)):
        least, most = min(least, _sortable(bits[seat])), max(most, _sortable(bits[seat]))
    least, most, up, low = _sortable(least), _sortable(most), 0, 0
    for seat in range(n_free(free)):
        arrival = free.arrivals[seat]
        up, low = max(up, arrival if bits[seat] == least else 0), max(low, arrival if bits[seat] == most else 0)
    for side, row in ((_UP, up & _ROW_MASK), (_LOW, low & _ROW_MASK)):
        machine.thresholds[side], machine.extremes[side] = free.errors[free.seats[row]], row


@step
def _sortable(bits: int) -> int:
    """Turn a float's bits into an integer that sorts as the float does, or turn such an integer back."""
    return bits ^ (bits >> 63 & _MAGNITUDE)


@step
def _better_end(machine: _Machine, i: int, j: int, ends: tuple[float, float], k: tuple[float, float, float]) -> float:
    """Return the end with the higher objective along a flat direction, such as that between duplicate rows."""
    k_ii, k_ij, k_jj = k
    t_i, t_j, alpha_i, alpha_j = machine.targets[i], machine.targets[j], machine.alphas[i], machine.alphas[j]
    sign = t_i * t_j
    v_i = ordered_dot(machine.weights, machine.rows, i) - t_i * alpha_i * k_ii - t_j * alpha_j * k_ij
    v_j = ordered_dot(machine.weights, machine.rows, j) - t_i * alpha_i * k_ij - t_j * alpha_j * k_jj
    at_low = at_high = 0.0
    for a in ends:
        u = (alpha_i + sign * alpha_j) - sign * a
        objective = (
            u + a - 0.5 * k_ii * u * u - 0.5 * k_jj * a * a - sign * k_ij * u * a - t_i * u * v_i - t_j * a * v_j
        )
        at_low, at_high = at_high, objective
    low, high = ends
    if at_low > at_high + _LEAST_STEP:
        return low
    return high if at_low < at_high - _LEAST_STEP else float(alpha_j)


@step
def _snapped(alpha: float, cost: float) -> float:
    return cost if alpha > cost else 0.0 if alpha <= _TINY and alpha <= _SNAP * cost else alpha


@step
def _optimise_pair(machine: _Machine, free: FreeRows, i: int, j: int) -> bool:
    """Move the multipliers of two seated rows, and the weights and errors with them. Return whether they moved."""
    t_i, t_j, alpha_i, alpha_j = machine.targets[i], machine.targets[j], machine.alphas[i], machine.alphas[j]
    cost = machine.cost
    if t_i != t_j:
        low, high = max(0.0, alpha_j - alpha_i), min(cost, cost + alpha_j - alpha_i)
    else:
        low, high = max(0.0, alpha_i + alpha_j - cost), min(cost, alpha_i + alpha_j)
    if low >= high:
        return False
    seat_i, seat_j = free.seats[i], free.seats[j]
    with_i = free.products[line_of(free, seat_i, at_run_time(0), len(machine.weights))]
    with_j = free.products[line_of(free, seat_j, at_run_time(1), len(machine.weights))]
    k_ii, k_ij, k_jj = with_i[seat_i], with_i[seat_j], with_j[seat_j]
    curvature = 2 * k_ij - k_ii - k_jj
    if curvature < 0:
        new_j = min(max(alpha_j - t_j * (free.errors[seat_i] - free.errors[seat_j]) / curvature, low), high)
    else:
        new_j = _better_end(machine, i, j, (low, high), (k_ii, k_ij, k_jj))
    if abs(new_j - alpha_j) < _LEAST_STEP * (new_j + alpha_j + _LEAST_STEP):
        return False
    new_j = _snapped(new_j, cost)
    new_i = _snapped(alpha_i + t_i * t_j * (alpha_j - new_j), cost)
    machine.alphas[i], machine.alphas[j] = new_i, new_j
    change_i, change_j = t_i * (new_i - alpha_i), t_j * (new_j - alpha_j)
    add_row(machine.weights, change_i, machine.rows, i)
    add_row(machine.weights, change_j, machine.rows, j)
    for seat in range(n_free(free)):
        free.errors[seat] += change_i * with_i[seat] + change_j * with_j[seat]
    return True


@step
def _take_step(machine: _Machine, free: FreeRows, i: int, j: int) -> bool:
    for row in (i, j):
        if free.seats[row] == NO_SEAT:
            take_seat(free, row, machine.rows[row], machine.errors[row])
            machine.cursor[_CLOCK] += 1
            free.arrivals[free.seats[row]] = machine.cursor[_CLOCK] << _ROW_BITS | row
    moved = _optimise_pair(machine, free, i, j)
    for row in (j, i):
        if not 0 < machine.alphas[row] < machine.cost:
            machine.errors[row] = free.errors[free.seats[row]]
            leave_seat(free, row, len(machine.weights))
    if moved:
        _thresholds_of_free_rows(machine, free)
        for row in (i, j):
            if free.seats[row] == NO_SEAT:
                _challenge_thresholds(machine, row)
    return moved


@step
def _visit(machine: _Machine, free: FreeRows, row: int) -> bool:
    """Take a step if the row violates a threshold."""
    is_free = free.seats[row] != NO_SEAT
    if is_free:
        error = free.errors[free.seats[row]]
    else:
        error = machine.errors[row] = ordered_dot(machine.weights, machine.rows, row) - machine.targets[row]
        _challenge_thresholds(machine, row)
    below, above = machine.thresholds[_LOW] - error, error - machine.thresholds[_UP]
    if is_free:
        violates, side = max(below, above) > _GAP, _LOW if below > above else _UP
    elif _can_rise(machine, row):
        violates, side = below > _GAP, _LOW
    else:
        violates, side = above > _GAP, _UP
    partner = machine.extremes[side]
    return bool(violates and partner != row and _take_step(machine, free, partner, row))


@kernel
def _sweep(machine: _Machine, free: FreeRows, effort: int) -> bool:
    """Train for about `effort` more operations. Return True once training is over."""
    cursor, n_samples = machine.cursor, len(machine.rows)
    while True:
        full_sweep, row = cursor[_FULL_SWEEP], cursor[_POSITION] - 1
        while (row := row + 1 if full_sweep else next_seated(free, row + 1)) < n_samples:
            if effort <= 0:
                cursor[_POSITION] = row
                return False
            clock = cursor[_CLOCK]
            cursor[_MOVED] |= _visit(machine, free, row)
            multiplied = clock != cursor[_CLOCK] or n_free(free) > len(free.products) - SPARE_LINES
            effort -= 32 + len(machine.weights) + n_free(free) * (1 + multiplied * len(machine.weights) // 4)
            if not full_sweep and machine.thresholds[_UP] > machine.thresholds[_LOW] - _GAP:
                cursor[_MOVED] = 0
                break
        if full_sweep and not cursor[_MOVED]:
            return True
        effort -= n_samples
        cursor[_POSITION], cursor[_FULL_SWEEP], cursor[_MOVED] = 0, not cursor[_MOVED], 0
