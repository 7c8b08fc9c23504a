"""This module computes the factor by which a row's value in a column multiplies each class's probability.

Weka sums a numeric column in an order that depends on the whole subset. `normal_factors` follows a given order, and
`bounds_of_factors` gives bounds that hold for any, and so serve every subset.
"""

import sys
from typing import NamedTuple

import numpy as np

from fsparity.native.counting.stored import ranges
from fsparity.native.learners.nb.normal import normal_integrals
from fsparity.native.numerics.sums import ordered_sums
from fsparity.plumbing.arrays import Array, Floats, Indices

FLOOR = 1e-75
EPSILON = sys.float_info.epsilon
LEAST_DEVIATION = 1e-10
GRID = 2.0**8  # sums of small multiples of its inverse, and of their squares, do not round
RIGHT_EDGE = 8.6  # beyond it the integral is exactly 1
LEFT_EDGE = -38.0  # beyond it the integral is exactly 0


def nominal_factors(trained: Floats, labels: Indices, tested: Floats, n_levels: int, n_classes: int) -> Floats:
    """Return the smoothed frequencies, as tested rows by classes."""
    codes, wanted = (np.where(np.isnan(own), n_levels, own).astype(np.int64) for own in (trained, tested))
    counts = np.bincount(codes * n_classes + labels, minlength=(n_levels + 1) * n_classes).reshape(-1, n_classes)
    factors = (counts + 1) / (counts[:-1].sum(axis=0) + n_levels)
    factors[-1] = 1
    return np.asarray(factors[wanted])


def precisions_of(trained: Floats) -> Floats:
    """Return each column's precision, the mean gap between its distinct values. Values are rounded to its multiples."""
    gaps = np.diff(np.sort(trained, axis=0), axis=0)
    n_gaps = (gaps > 0).sum(axis=0)
    return np.where(n_gaps > 0, ordered_sums(np.where(gaps > 0, gaps, 0.0)) / n_gaps, 0.01)


class Normals(NamedTuple):
    """`Normals` holds a normal distribution for each class and column."""

    precisions: Floats
    """There is one precision for each column."""
    means: Floats
    deviations: Floats
    values: Floats
    """The rounded values are laid out as each class's rows by classes by columns, and padded with NaN."""

    @classmethod
    def fitted(cls, trained: Floats, labels: Indices, n_classes: int, precisions: Floats) -> "Normals":
        """Fit the distributions as Weka does, which updates the deviation after each row unless it is nearly 0."""
        sizes = np.bincount(labels, minlength=n_classes)
        classes, ranks = ranges(np.zeros_like(sizes), sizes)
        values = np.full((sizes.max() + 1, n_classes, trained.shape[1]), np.nan)
        values[ranks, classes] = (np.rint(trained / precisions) * precisions)[labels.argsort(kind="stable")]
        is_known = ~np.isnan(values)
        terms = np.where(is_known, values, 0.0)
        counts, totals, squares = is_known.cumsum(axis=0), terms.cumsum(axis=0), (terms * terms).cumsum(axis=0)
        running = np.sqrt(np.abs(squares - totals / counts * totals) / counts)
        running = np.where(running > LEAST_DEVIATION, running, 0.0)[::-1]
        latest = np.take_along_axis(running, (running > 0).argmax(axis=0)[None], axis=0)[0]
        return cls(precisions, totals[-1] / np.maximum(counts[-1], 1), np.maximum(precisions / 6, latest), values)

    def limits(self, tested: Floats) -> tuple[Floats, Floats]:
        """Return the standard scores half a step below and above each value, as rows by classes by columns."""
        offsets = (np.rint(tested / self.precisions) * self.precisions)[:, None] - self.means
        return (offsets - self.precisions / 2) / self.deviations, (offsets + self.precisions / 2) / self.deviations


def normal_factors(normals: Normals, tested: Floats) -> Floats:
    """Return the factors of the tested values, as rows by classes by columns."""
    below, above = normal_integrals(np.array(normals.limits(tested)))
    return _floored(above - below, normals, tested)


def bounds_of_factors(normals: Normals, tested: Floats) -> Floats:
    """Return the least and most that `normal_factors` could give, allowing for rounding and cancellation."""
    (lower, upper), drift = (limits := normals.limits(tested)), _drift(normals)
    below, above = normal_integrals(np.array(limits))
    mass, reach = above - below, 1 + np.maximum(np.abs(lower), np.abs(upper))
    error = 4 * np.abs(mass) * drift * reach * reach + above * EPSILON * 16 * (1 + np.minimum(lower, 0) * lower)
    error = np.where((drift == 0) | (lower > RIGHT_EDGE) | (upper < LEFT_EDGE), 0.0, error)
    is_unknown = (drift == np.inf) | np.isnan(mass + error)
    bounds = np.where(is_unknown, 0.0, mass - error), np.where(is_unknown, np.inf, mass + error)
    return np.array([_floored(bound, normals, tested) for bound in bounds])


def _floored(mass: Floats, normals: Normals, tested: Floats) -> Floats:
    return np.where(np.isnan(tested)[:, None], 1.0, np.maximum(mass / normals.precisions, FLOOR))


def _drift(normals: Normals) -> Array:
    """Return how far another order of summing moves a standard score, relative to 1 + its size, or inf if unknown."""
    precision, values = normals.precisions, np.where(np.isnan(normals.values), 0.0, normals.values)
    rows, largest, squares = (
        (~np.isnan(normals.values)).sum(axis=0),
        np.abs(values).max(axis=0),
        np.square(values).sum(axis=0),
    )
    on_grid = (np.rint(values * GRID) == values * GRID).all(axis=0) & (squares * GRID * GRID * EPSILON < 1)
    # Only a constant class has a deviation near 0, and then it had none after any earlier row either.
    if_on_grid = np.where(rows * rows * EPSILON * largest * largest < 1e-3 * precision * precision, 0.0, np.inf)
    drift = np.where(on_grid, if_on_grid, 8 * (rows + 4) * EPSILON * (1 + np.square(largest / normals.deviations)))
    return np.where((drift < 1e-5) & (precision > 1e-5) & (squares < np.inf), drift, np.inf)
