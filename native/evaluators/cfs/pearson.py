"""These are the correlations that CFS uses for a numeric target, summed in Weka's order.

A column has components: a numeric one its deviations from its mean, and a nominal one those of each level's 0/1
indicator. Two columns' correlation is the mean size of their components', each pair weighed by its share of the rows.
Weka rounds it to float32, and counts a constant as fully correlated with any feature.
"""

from typing import NamedTuple

import numpy as np

from fsparity.native.counting.stored import owners_of
from fsparity.native.numerics.sums import known_means, product_sums, products_alone, sums_by
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Floats, Indices, Mask

_STEPS_PER_PIECE = 1 << 25
NO_COLUMN = -1


class Columns(NamedTuple):
    values: Floats
    """The shape is rows by columns, and values may be missing."""
    n_levels: Indices
    missing_separate: bool

    def take(self, columns: Indices) -> "Columns":
        return Columns(self.values.take(columns, axis=1), self.n_levels[columns], self.missing_separate)

    def codes(self, column: int) -> Indices:
        """Return a nominal column with its gaps filled, and without the levels that have no rows and so no weight."""
        cells = self.values[:, column]
        codes = np.where(np.isnan(cells), self.n_levels[column], cells).astype(np.int64)
        if not self.missing_separate:
            codes[np.isnan(cells)] = np.bincount(codes, minlength=self.n_levels[column] + 1)[:-1].argmax()
        return np.asarray((np.bincount(codes) > 0).cumsum()[codes] - 1)


class Components(NamedTuple):
    starts: Indices
    """Each column's components start at its entry here, and the last entry marks the end."""
    nominal: Mask
    """The mask flags the nominal columns."""
    squares: Floats
    """Each component has its sum of squared deviations here."""


class Correlations:
    """`relevance` has each column's correlation with the target, `scales` its deviation, and `row` gives the rest."""

    def __init__(self, columns: Columns, target: Floats, workers: Workers) -> None:
        self._workers = workers
        self._values, self._means, widths = _component_values(columns)
        starts, nominal = np.concatenate(([0], widths.cumsum())), columns.n_levels > 0
        self._is_indicator = np.repeat(nominal, widths)
        self._shares = np.where(self._is_indicator, self._means, 1.0)
        target = target[:, None] - known_means(target[:, None].copy())[0]
        self.squares, products = product_sums(self._values, self._means, target)
        self._components = Components(starts, nominal, self.squares)
        self.scales = scales_of(self._shares * (self.squares / len(target)), starts)
        target_squares = product_sums(target, np.zeros(1), target[:, :0])[0]
        self.relevance = combined(self._components, NO_COLUMN, target_squares, products, self._shares[None])

    def deviations(self, components: slice) -> Floats:
        return self._values[:, components] - self._means[components]

    def row(self, column: int) -> Floats:
        own = slice(*self._components.starts[column : column + 2])
        products, in_both = np.empty((2, own.stop - own.start, len(self._means)))
        for start, stop in spans(len(products), _STEPS_PER_PIECE // self._values.size):
            some = slice(own.start + start, own.start + stop)
            products[start:stop] = products_alone(self._values, self._means, self.deviations(some))
            if self._components.nominal[column]:
                in_both[start:stop] = self._values[:, some].T @ self._values / len(self._values)  # exact for indicators
            self._workers.checkpoint()
        shares = self._shares[None]
        if self._components.nominal[column]:
            shares = np.where(self._is_indicator, in_both, self._shares[own, None])
        return combined(self._components, column, self._components.squares[own], products, shares)


def _component_values(columns: Columns) -> tuple[Floats, Floats, Indices]:
    """Return the values as rows by components with gaps filled, the components' means, and their count per column."""
    means, has_gaps = known_means(values := columns.values)
    if not columns.n_levels.any():
        filled = np.where(np.isnan(values), means, values) if has_gaps.any() else values
        return filled, means, np.ones(len(means), np.int64)
    blocks, all_means = [], []
    for column, cells in enumerate(values.T):
        if columns.n_levels[column]:
            counts = np.bincount(codes := columns.codes(column))
            blocks.append(codes[:, None] == np.arange(len(counts)))
            all_means.append(counts / len(cells))
        else:
            blocks.append(np.where(np.isnan(cells), means[column], cells)[:, None])
            all_means.append(means[column : column + 1])
    return np.hstack(blocks, dtype=np.float64), np.concatenate(all_means), np.array([*map(len, all_means)])


def scales_of(variances: Floats, starts: Indices) -> Floats:
    """Return each column's standard deviation, from its components' weighted variances, or 1 for a constant."""
    totals = sums_by(owners_of(starts), variances, len(starts) - 1)
    return np.where(totals != 0, np.sqrt(totals), 1.0)


@with_twin
def combined(components: Components, column: int, squares: Floats, products: Floats, shares: Floats) -> Floats:
    """Return every column's correlation with `column`, or with the target if `column` is `NO_COLUMN`.

    `squares` has a place for each component of `column`. `products` and `shares` are those components by all
    components.
    """
    is_target, owners, n_columns = column == NO_COLUMN, owners_of(components.starts), len(components.nominal)
    scales = squares[:, None] * components.squares
    terms = shares * np.where(scales > 0, np.abs(products / np.sqrt(scales)), 0.0 if is_target else 1.0)
    # The later column's components are the outer loop.
    own_outside, own_inside = sums_by(np.tile(owners, len(terms)), terms.ravel(), 0), sums_by(owners, terms.T, 0)
    totals = np.where(column > np.arange(n_columns), own_outside, own_inside)
    if not is_target:
        totals[(totals == 0) & (components.nominal[column] | components.nominal)] = 1.0
    return totals.astype(np.float32).astype(np.float64)
