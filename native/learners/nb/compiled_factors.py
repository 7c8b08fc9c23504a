"""These kernels compute the factors of `factors.py`, for one column in one trial.

Here `values` is one column's run of entries, missing last; `counts` and the factors are those entries by classes.
"""

import math

import numpy as np

from fsparity.native.learners.columns import Columns
from fsparity.native.learners.nb.factors import EPSILON, FLOOR, GRID, LEAST_DEVIATION, LEFT_EDGE, RIGHT_EDGE
from fsparity.native.learners.nb.normal import normal_integral
from fsparity.native.numerics.quicksort import sort_together
from fsparity.native.numerics.tangles import LARGEST
from fsparity.native.runtime.jit import routine, step
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask


@step
def _precision(values: Floats, counts: Floats) -> float:
    """Return the mean gap between the distinct training values."""
    total, gaps, previous = 0.0, -1, 0.0
    for code in range(len(values) - 1):
        rows = 0.0
        for label in range(counts.shape[1]):
            rows += counts[code, label]
        if rows > 0:
            if gaps >= 0:
                total += values[code] - previous
            gaps, previous = gaps + 1, values[code]
    return total / gaps if gaps > 0 else 0.01


@step
def _snap(value: float, precision: float) -> float:
    return float(np.rint(value / precision) * precision)


@step
def _deviation(rows: float, total: float, squares: float) -> float:
    return math.sqrt(abs(squares - total / rows * total) / rows)


@step
def _limits(value: float, precision: float, mean: float, deviation: float) -> tuple[float, float]:
    offset = _snap(value, precision) - mean
    return (offset - precision / 2) / deviation, (offset + precision / 2) / deviation


@step
def _moments(values: Floats, counts: Floats, label: int, precision: float) -> tuple[float, float, float]:
    """Return a class's mean and deviation, and a bound on how far another order of summing moves a standard score.

    The bound is relative to 1 + |score|. It is 0 where no sum rounds, and infinite where none is known.
    """
    rows = total = squares = largest = 0.0
    on_grid = True
    for code in range(len(values) - 1):
        count = counts[code, label]
        if count > 0:
            value = _snap(values[code], precision)
            rows, total, squares = rows + count, total + count * value, squares + count * (value * value)
            largest = max(largest, abs(value))
            on_grid &= np.rint(value * GRID) == value * GRID
    if rows == 0:
        return 0.0, precision / 6, 0.0
    deviation = max(precision / 6, _deviation(rows, total, squares))
    if on_grid and squares * GRID * GRID * EPSILON < 1 and precision > 1e-5:
        # Only a constant class has a deviation near 0, and then it had none after any earlier row either.
        drift = 0.0 if rows * EPSILON * largest * largest < 1e-3 * precision * precision / rows else math.inf
    else:
        size = largest / deviation
        drift = 8 * (rows + 4) * EPSILON * (1 + size * size)
    trusted = drift < 1e-5 and precision > 1e-5 and squares < math.inf
    return total / rows, deviation, drift if trusted else math.inf


@step
def _mass_bounds(lower: float, upper: float, drift: float) -> tuple[float, float]:
    """Return bounds on the computed normal mass between two standard scores, allowing for rounding and cancellation."""
    if drift == math.inf:
        return 0.0, math.inf
    if drift > 0 and (lower > RIGHT_EDGE or upper < LEFT_EDGE):
        return 0.0, 0.0
    below_upper = normal_integral(upper)
    mass = below_upper - normal_integral(lower)
    if drift == 0:
        return mass, mass
    reach = 1 + max(abs(lower), abs(upper))
    rounding = below_upper * EPSILON * 16 * (1 + min(lower, 0.0) * lower)
    error = 4 * abs(mass) * drift * reach * reach + rounding
    return mass - error, mass + error


@step
def _nominal_factors(counts: Floats, factors: Floats) -> None:
    n_levels = len(counts) - 1
    for label in range(counts.shape[1]):
        known = 0.0
        for code in range(n_levels):
            known += counts[code, label]
        for code in range(n_levels):
            factors[code, label] = (counts[code, label] + 1) / (known + n_levels)


@step
def _count(columns: Columns, column: int, rows: Indices, change: int, counts: Floats) -> None:
    for row in rows:
        counts[columns.codes[column, row], columns.labels[row]] += change * columns.labelled[row]


@routine
def bound_factors(columns: Columns, column: int, held_out: Indices, least: Floats, most: Floats) -> bool:
    """Fill in the bounds for the entries that held-out rows have. Return whether the two are equal throughout."""
    start, stop = columns.starts[column], columns.starts[column + 1]
    values, least, most = columns.values[start:stop], least[start:stop], most[start:stop]
    counts, wanted = np.zeros((stop - start, columns.n_classes)), np.zeros(stop - start, np.bool_)
    for row in range(len(columns.labels)):
        counts[columns.codes[column, row], columns.labels[row]] += columns.labelled[row]
    _count(columns, column, held_out, -1, counts)
    least[-1], most[-1] = 1.0, 1.0
    if columns.nominal[column]:
        _nominal_factors(counts, least)
        _nominal_factors(counts, most)
        return True
    for row in held_out:
        wanted[columns.codes[column, row]] = True
    precision, exact = _precision(values, counts), True
    for label in range(columns.n_classes):
        if columns.halt[0]:
            break
        mean, deviation, drift = _moments(values, counts, label, precision)
        drift = math.inf if columns.tangled[column] else drift  # the precision itself then depends on the order
        exact &= drift == 0
        for code in range(len(values) - 1):
            if wanted[code]:
                lower, upper = _limits(values[code], precision, mean, deviation)
                low, high = _mass_bounds(lower, upper, drift)
                least[code, label], most[code, label] = max(FLOOR, low / precision), max(FLOOR, high / precision)
    return exact


@routine
def sort_as_weka(columns: Columns, members: Indices, training: Indices) -> Mask:
    """Sort the training rows by each numeric column in turn and keep the last order, as Weka does.

    Return for each member whether it is tangled and has a missing value sorted before the largest float.
    """
    keys, overlooks = np.empty(len(training)), np.zeros(len(members), np.bool_)
    for place in range(len(members)):
        column = members[place]
        if not columns.nominal[column]:
            for position in range(len(training)):
                value = columns.values[columns.starts[column] + columns.codes[column, training[position]]]
                keys[position] = LARGEST if math.isnan(value) else value
            sort_together(keys, training)
            for position in range(len(training) * columns.tangled[column]):
                if keys[position] == LARGEST:
                    entry = columns.starts[column] + columns.codes[column, training[position]]
                    overlooks[place] = math.isnan(columns.values[entry])
                    break
    return overlooks


@routine
def _weigh_levels(levels: Array, labels: Indices, weights: Floats, training: Indices, shares: Floats) -> None:
    """Fill in each level's smoothed share of the weight, as levels by classes. A code past the levels is missing."""
    totals = np.empty(shares.shape[1])
    totals[:], shares[:] = len(shares), 1.0
    for row in training:
        if levels[row] < len(shares):
            shares[levels[row], labels[row]] += weights[row]
            totals[labels[row]] += weights[row]
    for level in range(len(shares)):
        for label in range(len(totals)):
            shares[level, label] /= totals[label]


@routine
def replay_factors(
    columns: Columns, column: int, overlooks: bool, training: Indices, held_out: Indices, factors: Floats
) -> None:
    """Fill in Weka's own factors for the entries that held-out rows have, summing `training` in its order."""
    start, stop = columns.starts[column], columns.starts[column + 1]
    values, factors, codes = columns.values[start:stop], factors[start:stop], columns.codes[column]
    factors[-1] = 1.0
    if columns.nominal[column]:
        _weigh_levels(codes, columns.labels, columns.weights, training, factors[:-1])
        return
    counts = np.zeros((stop - start, columns.n_classes))
    _count(columns, column, training, 1, counts)
    precision = _precision(values[: len(values) - int(overlooks)], counts)
    for label in range(columns.n_classes):
        if columns.halt[0]:
            break
        rows = total = squares = 0.0
        deviation = precision / 6
        for row in training:
            if columns.labels[row] == label and columns.weights[row] > 0 and not math.isnan(values[codes[row]]):
                value, weight = _snap(values[codes[row]], precision), columns.weights[row]
                rows, total, squares = rows + weight, total + value * weight, squares + value * value * weight
                if _deviation(rows, total, squares) > LEAST_DEVIATION:
                    deviation = max(precision / 6, _deviation(rows, total, squares))
        for row in held_out:
            if not math.isnan(values[codes[row]]):
                lower, upper = _limits(values[codes[row]], precision, total / rows if rows else 0.0, deviation)
                factor = (normal_integral(upper) - normal_integral(lower)) / precision
                factors[codes[row], label] = FLOOR if factor < FLOOR else factor
