"""This module finds Fayyad and Irani's MDL cut points (1993).

Sort a column, and find the cut between two values that leaves the least class entropy. Keep it if the information
gained exceeds the cost of describing it, and cut each side again. Here all parts of all columns are cut side by side.

Weka's "better encoding", which its evaluators use, prices a cut by the number of gaps between values, not of rows.
"""

from typing import NamedTuple

import numpy as np

from fsparity.native.counting.stored import Stored, distinct_values, opens_run, ranges, starts_of, stored_pieces
from fsparity.native.numerics.logarithm import LN2, exact_logs, xlogx_table
from fsparity.native.numerics.sums import ordered_sums
from fsparity.native.numerics.tangles import LARGEST
from fsparity.native.preparations.mdl.overlooked import Overlooked
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.plumbing.reuse import reused
from fsparity.tabular.table import Table

MOST_CLASSES = 646
"""With more classes, 3 to the power of their number overflows, and Weka then accepts no cut."""
_ROUNDING_OF_A_PRICE = 1e-9
_FEWEST_CELLS_A_SEARCH = 64


class Cuts(NamedTuple):
    """The cuts are listed column after column, and ascend within each column."""

    columns: Indices
    points: Floats

    def bins(self, columns: Indices, values: Floats) -> Indices:
        """Return for each value how many of its column's cuts lie below it. `columns` must be ascending."""
        points, cut = np.where(np.isnan(self.points), np.inf, self.points), self.columns[opens_run(self.columns)]
        if len(values) < _FEWEST_CELLS_A_SEARCH * len(cut):
            places = _pairs(self.columns, points).searchsorted(_pairs(columns, values))
            return np.asarray(places - self.columns.searchsorted(columns))
        bins, ends = np.zeros(len(values), np.int64), np.column_stack((cut, cut + 1))
        for own, cells in zip(
            self.columns.searchsorted(ends).tolist(), columns.searchsorted(ends).tolist(), strict=True
        ):
            bins[slice(*cells)] = points[slice(*own)].searchsorted(values[slice(*cells)])
        return bins


def _pairs(first: Array, second: Array) -> Array:
    """Pack the pairs into complex numbers, which NumPy orders by their first part and then by their second."""
    return np.column_stack((first, second)).astype(np.float64).view(np.complex128)[:, 0]


class CutFinder:
    def __init__(self, table: Table, workers: Workers, better_encoding: bool) -> None:
        self._table, self._workers, self._better_encoding = table, workers, better_encoding
        self._labels, self._class_sizes = reused(_classes_that_occur, table.labels)
        self._overlooked = Overlooked(table, np.arange(table.n_samples), workers)
        self.xlogx = reused(xlogx_table, table.n_samples)
        n_classes = min(len(self._class_sizes), MOST_CLASSES)
        self._codings = np.array([1.0, *(3.0**count - 2 for count in range(1, n_classes + 1))])

    def pieces(self) -> list[tuple[int, int]]:
        return stored_pieces(self._table, 1 + len(self._class_sizes) // 4)

    def find(self, start: int, stored: Stored) -> Cuts:
        """Find the cuts of the `stored` columns, the first of which is column `start` of the table."""
        columns, values, below = self._count_below(start, stored)
        firsts = np.flatnonzero(opens_run(columns))
        stops, found = np.append(firsts[1:], len(columns))[: len(firsts)], [np.empty(0, np.int64)]
        while (has_gap := stops - firsts > 1).any():
            firsts, stops = firsts[has_gap], stops[has_gap]
            cuts, accepted = self._best_cuts(below, firsts, stops)
            found.append(cuts[accepted])
            firsts, stops = np.append(firsts[accepted], found[-1]), np.append(found[-1], stops[accepted])
            self._workers.checkpoint()
        places = np.sort(np.concatenate(found))
        with np.errstate(all="ignore"):
            return Cuts(columns[places], (values[places - 1] + values[places]) / 2)

    def _count_below(self, start: int, stored: Stored) -> tuple[Indices, Floats, Indices]:
        """Return each distinct number's column, the number itself, and the rows before it, as classes by numbers."""
        n_classes, is_cut = len(self._class_sizes), self._table.n_levels[start : start + stored.width] == 0
        labels, is_known = self._labels[stored.rows], ~np.isnan(self._values_seen(start, stored))
        zeros = self._class_sizes[:, None] - _counts(labels, stored.columns, n_classes, stored.width)
        if n_classes > MOST_CLASSES:
            known = zeros + _counts(labels[is_known], stored.columns[is_known], n_classes, stored.width)
            is_cut &= np.count_nonzero(known, axis=0) <= MOST_CLASSES
        is_known &= is_cut[stored.columns]
        with_zero = np.flatnonzero(is_cut & zeros.any(axis=0))
        distinct = distinct_values(stored.where(is_known), with_zero)
        counts = _counts(labels[is_known], distinct.of_cell + 1, n_classes, len(distinct.values) + 1)
        counts[:, distinct.of_zero + 1] = zeros[:, with_zero]
        return distinct.columns, distinct.values, counts.cumsum(axis=1, out=counts)

    def _values_seen(self, start: int, stored: Stored) -> Floats:
        """Return the stored values, with NaN in place of those that Weka overlooks."""
        values = stored.values.copy()
        are_tangled = stored.where(values >= LARGEST).counts() * stored.where(np.isnan(values)).counts()
        for column in np.flatnonzero(are_tangled).tolist():
            block, own = self._table.column_block(start + column, start + column + 1).T, stored.columns == column
            seen = self._overlooked.blanked(np.array([start + column]), block.astype(np.float64), np.ones(1, np.int64))
            values[own] = values[own] if seen is None else seen[0, stored.rows[own]]
        return values

    def _best_cuts(self, below: Indices, firsts: Indices, stops: Indices) -> tuple[Indices, Mask]:
        """Return for each part the place of the first number above its best cut, and whether that cut is accepted."""
        xlogx, n_gaps = self.xlogx, stops - firsts - 1
        parts, places = ranges(firsts + 1, n_gaps)
        before, left = below.take(firsts, axis=1), below.take(places, axis=1)
        totals = below.take(stops, axis=1) - before
        left -= before.repeat(n_gaps, axis=1)
        right, sizes, summed = totals.repeat(n_gaps, axis=1) - left, totals.sum(axis=0), np.zeros(len(places))
        for side in (left, right):
            for of_class in side:
                summed += xlogx[of_class]
            summed -= xlogx[side.sum(axis=0)]
        entropies = -summed / (sizes * LN2)[parts]
        least = np.minimum.reduceat(entropies, starts_of(n_gaps)[:-1])
        best = np.flatnonzero(entropies == least[parts])
        best = best[opens_run(parts[best])]
        n_candidates = n_gaps if self._better_encoding else sizes - 1
        return places[best], self._is_worth(least, left[:, best], right[:, best], n_candidates)

    def _is_worth(self, split_entropy: Floats, left: Indices, right: Indices, n_candidates: Indices) -> Mask:
        """Return whether each cut gains more than it costs. `left` and `right` count the classes on its two sides."""
        sizes, of_each = (
            left.sum(axis=0) + right.sum(axis=0),
            _entropy(np.hstack((left + right, left, right)), self.xlogx),
        )
        (entropy, of_left, of_right), (present, on_left, on_right) = (each.reshape(3, -1) for each in of_each)
        gain, saved = entropy - split_entropy, (present * entropy - on_right * of_right) - on_left * of_left
        choices = np.array([n_candidates, self._codings[present.astype(np.int64)]])

        def price(logs: Floats) -> Floats:
            return np.asarray((logs[0] / LN2 + (logs[1] / LN2 - saved)) / sizes)

        estimate = price(np.log(choices))
        is_clear = (np.abs(gain - estimate) > _ROUNDING_OF_A_PRICE).all()
        return np.asarray((gain > 0) & (gain > (estimate if is_clear else price(exact_logs(choices)))))


def _classes_that_occur(labels: Indices) -> tuple[Indices, Indices]:
    """Return each row's number among the classes that occur, and the sizes of those."""
    return np.unique(labels, return_inverse=True, return_counts=True)[1:]


def _counts(labels: Indices, places: Indices, n_classes: int, n_places: int) -> Indices:
    return np.bincount(labels * n_places + places, minlength=n_classes * n_places).reshape(n_classes, n_places)


def _entropy(counts: Indices, xlogx: Floats) -> tuple[Floats, Indices]:
    """Return for each column of class counts the entropy in bits, and how many classes occur."""
    sizes = counts.sum(axis=0)
    return (xlogx[sizes] - ordered_sums(xlogx[counts])) / (sizes * LN2), (counts > 0).sum(axis=0)
