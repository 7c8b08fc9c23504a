"""For a numeric target, CFS uses Pearson's correlation and discretises nothing (Hall 2000).

The merit is the sum of the members' correlations with the target, over the square root of the sum of their correlations
with each other. Weka multiplies each by the standard deviations of its features, so the merit depends on their units.

A column has components: a numeric one its deviations from its mean, and a nominal one those of each level's 0/1
indicator. Two columns' correlation is the mean size of their components', each pair weighed by its share of the rows.
Weka rounds it to float32, and counts a constant as fully correlated with any feature.
"""

from typing import NamedTuple

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.stored import owners_of
from fsparity.native.evaluators.cfs.locally_predictive import with_locally_predictive
from fsparity.native.numerics.sums import known_means, ordered_sums, product_sums, products_alone, sums_by
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers, spans
from fsparity.native.searches.subsets import SubsetEvaluator
from fsparity.plumbing.arrays import Floats, Indices, Mask
from fsparity.plumbing.errors import InputError
from fsparity.tabular.table import Table

_STEPS_PER_PIECE = 1 << 25
_MOST_INDICATORS = 1 << 28
NO_COLUMN = -1


class Components(NamedTuple):
    starts: Indices
    """Each column's components start at its entry here, and the last entry marks the end."""
    nominal: Mask
    """The mask flags the nominal columns."""
    squares: Floats
    """Each component has its sum of squared deviations here."""


class PearsonMerit(SubsetEvaluator):
    def __init__(self, table: Table, params: Params, workers: Workers) -> None:
        self.n_features, self._workers = table.n_features, workers
        self._adds_locally_predictive = params["locally_predictive"]
        self._values, self._means, widths = _component_values(table, params["missing_separate"])
        starts, nominal = np.concatenate(([0], widths.cumsum())), table.n_levels > 0
        self._is_indicator = np.repeat(nominal, widths)
        self._shares = np.where(self._is_indicator, self._means, 1.0)
        target = table.labels[:, None].astype(np.float64)
        target -= known_means(target)[0]
        squares, products = product_sums(self._values, self._means, target)
        self._components = Components(starts, nominal, squares)
        self._scales = _scales(self._shares * (squares / table.n_samples), starts)
        target_squares = product_sums(target, np.zeros(1), target[:, :0])[0]
        self._relevance = combined(self._components, NO_COLUMN, target_squares, products, self._shares[None])
        self._rows, self._row_of = np.empty((0, table.n_features)), np.full(table.n_features, -1)

    def merit(self, members: Indices) -> float:
        return float(self.merits(members, members[None])[0])

    def merits_after_adding(self, members: Indices, columns: Indices) -> Floats:
        return self.merits(members, np.sort(np.column_stack((np.tile(members, (len(columns), 1)), columns)), axis=1))

    def merits_after_removing(self, members: Indices) -> Floats:
        return self.merits(members, np.where(np.eye(len(members), dtype=bool), NO_COLUMN, members))

    def merits_of(self, subsets: Mask) -> Floats:
        return self.merits(
            np.flatnonzero(subsets.any(axis=0)), np.where(subsets, np.arange(self.n_features), NO_COLUMN)
        )

    def finished(self, members: Indices) -> Indices:
        if not self._adds_locally_predictive:
            return members
        return with_locally_predictive(members, self._relevance, self._correlations)

    def merits(self, needing_rows: Indices, subsets: Indices) -> Floats:
        self._add_rows(needing_rows)
        known = self._rows, self._row_of, self._relevance, self._scales
        pieces = spans(len(subsets), _STEPS_PER_PIECE // (subsets.shape[1] ** 2 + 1))
        return self._workers.joined(lambda span: merits(*known, subsets[slice(*span)]), pieces)

    def _correlations(self, column: int, others: Indices) -> Floats:
        self._add_rows(np.array([column]))
        return np.asarray(self._rows[self._row_of[column], others])

    def _add_rows(self, columns: Indices) -> None:
        new = columns[self._row_of[columns] < 0]
        if len(new):
            self._row_of[new] = len(self._rows) + np.arange(len(new))
            self._rows = np.concatenate((self._rows, self._workers.map(self._row, new.tolist())))

    def _row(self, column: int) -> Floats:
        own = slice(*self._components.starts[column : column + 2])
        products, in_both = np.empty((2, own.stop - own.start, len(self._means)))
        for start, stop in spans(len(products), _STEPS_PER_PIECE // self._values.size):
            some = slice(own.start + start, own.start + stop)
            products[start:stop] = products_alone(self._values, self._means, self._values[:, some] - self._means[some])
            if self._components.nominal[column]:
                in_both[start:stop] = self._values[:, some].T @ self._values / len(self._values)  # exact for indicators
            self._workers.checkpoint()
        shares = self._shares[None]
        if self._components.nominal[column]:
            shares = np.where(self._is_indicator, in_both, self._shares[own, None])
        return combined(self._components, column, self._components.squares[own], products, shares)


def _component_values(table: Table, missing_separate: bool) -> tuple[Floats, Floats, Indices]:
    """Return the values as rows by components with gaps filled, the components' means, and their count per column."""
    values = table.as_float64()
    means, has_gaps = known_means(values)
    if not table.levels:
        return (
            np.where(np.isnan(values), means, values) if has_gaps.any() else values,
            means,
            np.ones(len(means), np.int64),
        )
    if table.n_samples * int(table.n_levels.sum()) > _MOST_INDICATORS:
        name = table.features[table.n_levels.argmax()]
        raise InputError(f"Column {name!r} has too many levels for CFS on a numeric target. Drop it, or merge levels.")
    blocks, all_means = [], []
    for column, cells in enumerate(values.T):
        if not (n_levels := table.n_levels[column]):
            blocks.append(np.where(np.isnan(cells), means[column], cells)[:, None])
            all_means.append(means[column : column + 1])
            continue
        mode = np.bincount(cells[~np.isnan(cells)].astype(np.int64), minlength=1).argmax()
        codes = np.nan_to_num(cells, nan=int(n_levels if missing_separate else mode))
        blocks.append(codes[:, None] == np.unique(codes))  # a level without rows would have no weight
        all_means.append(blocks[-1].sum(axis=0) / len(cells))
    return np.hstack(blocks, dtype=np.float64), np.concatenate(all_means), np.array([*map(len, all_means)])


def _scales(variances: Floats, starts: Indices) -> Floats:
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


@with_twin
def merits(rows: Floats, row_of: Indices, relevance: Floats, scales: Floats, subsets: Indices) -> Floats:
    """Return each subset's merit. Its columns ascend, with `NO_COLUMN` anywhere between, and one may lack a row."""
    is_member, redundancy = subsets != NO_COLUMN, np.zeros(len(subsets))
    for place in np.flatnonzero(is_member.any(axis=0)):
        high, low = subsets[:, place, None], subsets[:, :place]
        correlations = np.where(row_of[high] >= 0, rows[row_of[high], low], rows[row_of[low], high]) if place else 0.0
        terms = np.where(is_member[:, :place], 2 * scales[high] * scales[low] * correlations, 0.0)
        terms = np.where(is_member[:, place, None], np.hstack((scales[high] * scales[high], terms)), 0.0)
        redundancy = ordered_sums(np.column_stack((redundancy, terms)), axis=1)
    summed = ordered_sums(np.where(is_member, scales[subsets] * relevance[subsets], 0.0), axis=1)
    return np.where(redundancy != 0, summed / np.sqrt(redundancy), 0.0)
