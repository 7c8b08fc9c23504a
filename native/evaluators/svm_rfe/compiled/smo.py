"""This version of SMO keeps the free rows packed together, and runs its sweeps in a kernel."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fsparity.native.evaluators.linear.vectors import add_row, ordered_dot
from fsparity.native.evaluators.svm_rfe import smo
from fsparity.native.evaluators.svm_rfe.compiled.free_rows import (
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
from fsparity.native.evaluators.svm_rfe.pairs import (
    better_end,
    can_fall,
    can_rise,
    ends_of,
    is_no_step,
    multipliers_after,
)
from fsparity.native.runtime.jit import at_run_time, kernel, step
from fsparity.plumbing.arrays import Floats, Indices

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


@smo.training.twin
def training(targets: Floats, n_features: int, cost: float) -> smo.Training:
    free = no_free_rows(len(targets), n_features)

    def train(rows: Floats, weights: Floats) -> Iterator[None]:
        alphas, cursor = np.zeros(len(rows)), np.zeros(_CLOCK + 1, np.int64)
        cursor[_FULL_SWEEP] = True
        thresholds, extremes = np.array([-1.0, 1.0]), np.array(smo.first_extremes(targets), np.int64)
        machine = _Machine(rows, targets, alphas, weights, -targets, thresholds, extremes, cursor, cost)
        vacate(free)
        while not _sweep(machine, free, _EFFORT_A_CALL):
            yield

    return train


@step
def _challenge_thresholds(machine: _Machine, row: int) -> None:
    error = machine.errors[row]
    if can_rise(machine.targets[row], machine.alphas[row], machine.cost) and error < machine.thresholds[_UP]:
        machine.thresholds[_UP], machine.extremes[_UP] = error, row
    if can_fall(machine.targets[row], machine.alphas[row], machine.cost) and error > machine.thresholds[_LOW]:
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
def _optimise_pair(machine: _Machine, free: FreeRows, i: int, j: int) -> bool:
    """Move the multipliers of two seated rows, and the weights and errors with them. Return whether they moved."""
    t_i, t_j, alpha_i, alpha_j = machine.targets[i], machine.targets[j], machine.alphas[i], machine.alphas[j]
    pair = t_i, t_j, alpha_i, alpha_j, machine.cost
    low, high = ends_of(pair)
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
        weights, rows = machine.weights, machine.rows
        new_j = better_end(pair, (k_ii, k_ij, k_jj), ordered_dot(weights, rows, i), ordered_dot(weights, rows, j))
    if is_no_step(alpha_j, new_j):
        return False
    new_i, new_j = multipliers_after(pair, new_j)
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
        violates, side = max(below, above) > smo.GAP, _LOW if below > above else _UP
    elif can_rise(machine.targets[row], machine.alphas[row], machine.cost):
        violates, side = below > smo.GAP, _LOW
    else:
        violates, side = above > smo.GAP, _UP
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
            if not full_sweep and machine.thresholds[_UP] > machine.thresholds[_LOW] - smo.GAP:
                cursor[_MOVED] = 0
                break
        if full_sweep and not cursor[_MOVED]:
            return True
        effort -= n_samples
        cursor[_POSITION], cursor[_FULL_SWEEP], cursor[_MOVED] = 0, not cursor[_MOVED], 0
