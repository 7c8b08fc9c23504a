"""The correlations of `pearson.py` are found from counts here, without a pass over the rows for each pair of levels.

Counts give a correlation up to the rounding of Weka's sums, and Weka then rounds it to float32. Nearly always, all that
lies within the margin of the estimate rounds to the same float32. The other correlations are left to `pearson.py`.
"""

from typing import NamedTuple

import numpy as np

from fsparity.native.counting.stored import owners_of
from fsparity.native.evaluators.cfs.pearson import Columns, Correlations, scales_of
from fsparity.native.numerics.sums import sums_by
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Floats, Indices, Mask

_CELLS_AT_ONCE = 1 << 18
_ROUNDING = 2.0**-52  # twice the error of one addition, as the estimate rounds too
_OTHER_STEPS = 32  # more than the operations on one term


class _Levels(NamedTuple):
    """Each level of one or more nominal columns has a place in each of these."""

    counts: Indices
    shares: Floats
    squares: Floats

    def at(self, places: Indices | slice) -> "_Levels":
        return _Levels(self.counts[places], self.shares[places], self.squares[places])


class _Terms(NamedTuple):
    """Each pair of components that shares a row has a place in each of these."""

    owners: Indices
    """The term belongs to the correlation with this column, counted among those in hand."""
    shares: Floats
    products: Floats
    sizes: Floats
    """This is no less than the summed sizes of the rows' products, to which the rounding error is proportional."""
    squares: Floats
    """This is the product of the two sums of squared deviations."""


class CountedCorrelations:
    """This class gives what `Correlations` gives, to the bit."""

    def __init__(self, columns: Columns, target: Floats, workers: Workers) -> None:
        self._columns, self._target, self._workers = columns, target, workers
        self._nominal, self._numeric = np.flatnonzero(columns.n_levels), np.flatnonzero(columns.n_levels == 0)
        numbers = np.column_stack((columns.values[:, self._numeric], target))  # the target is the last
        self._numbers = Correlations(Columns(numbers, np.zeros(numbers.shape[1], np.int64), False), target, workers)
        self._entries = np.array([columns.codes(column) for column in self._nominal.tolist()])
        self._starts = np.append(0, (self._entries.max(axis=1) + 1).cumsum())
        each = workers.map(_levels_of, list(self._entries))
        self._levels = _Levels(*map(np.concatenate, zip(*each, strict=True)))
        self._entries += self._starts[:-1, None]  # from here on, levels are numbered through all nominal columns
        self._owners, self._width = owners_of(self._starts), _CELLS_AT_ONCE // len(target)
        variances = self._levels.shares * (self._levels.squares / len(target))
        self.scales = self._joined(self._numbers.scales[:-1], scales_of(variances, self._starts))
        self.relevance = self._joined(self._numbers.relevance[:-1], self._number_with_nominal(len(self._numeric)))
        if len(doubtful := np.flatnonzero(np.isnan(self.relevance))):
            self.relevance[doubtful] = Correlations(columns.take(doubtful), target, workers).relevance

    def row(self, column: int) -> Floats:
        if self._columns.n_levels[column]:
            place = int(self._nominal.searchsorted(column))
            codes, own = self._entries[place] - self._starts[place], self._levels.at(slice(*self._starts[place:][:2]))
            row = self._joined(self._nominal_with_numbers(codes, own), self._nominal_with_nominal(codes, own))
        else:
            place = int(self._numeric.searchsorted(column))
            row = self._joined(self._numbers.row(place)[:-1], self._number_with_nominal(place))
        if len(doubtful := np.flatnonzero(np.isnan(row))):
            needed = np.union1d(doubtful, [column])
            exact = Correlations(self._columns.take(needed), self._target, self._workers)
            row[needed] = exact.row(int(needed.searchsorted(column)))
        return row

    def _joined(self, of_numeric: Floats, of_nominal: Floats) -> Floats:
        whole = np.empty(len(self._columns.n_levels))
        whole[self._numeric], whole[self._nominal] = of_numeric, of_nominal
        return whole

    def _number_with_nominal(self, place: int) -> Floats:
        deviations, found = self._numbers.deviations(slice(place, place + 1))[:, 0], np.empty(len(self._nominal))
        for start, stop in spans(len(found), self._width):
            some = slice(self._starts[start], self._starts[stop])
            levels, entries = self._levels.at(some), (self._entries[start:stop] - some.start).ravel()
            repeated, sizes = np.tile(deviations, stop - start), np.abs(deviations)
            terms = _Terms(
                self._owners[some] - start,
                levels.shares,
                sums_by(entries, repeated, 0) - levels.shares * deviations.sum(),
                sums_by(entries, np.abs(repeated), 0) + levels.shares * sizes.sum(),
                levels.squares * self._numbers.squares[place],
            )
            found[start:stop] = self._rounded(terms, is_target=place == len(self._numeric))
        return found

    def _nominal_with_numbers(self, codes: Indices, own: _Levels) -> Floats:
        found = np.empty(len(self._numeric))
        for start, stop in spans(len(found), self._width):
            deviations, places = self._numbers.deviations(slice(start, stop)), np.arange(stop - start)
            cells = (codes[:, None] + len(own.shares) * places).ravel()
            sums, sizes = (
                sums_by(cells, each.ravel(), 0).reshape(len(places), -1) for each in (deviations, np.abs(deviations))
            )
            terms = _Terms(
                places.repeat(len(own.shares)),
                np.tile(own.shares, len(places)),
                (sums - own.shares * sums.sum(axis=1, keepdims=True)).ravel(),
                (sizes + own.shares * sizes.sum(axis=1, keepdims=True)).ravel(),
                np.outer(self._numbers.squares[start:stop], own.squares).ravel(),
            )
            found[start:stop] = self._rounded(terms)
        return found

    def _nominal_with_nominal(self, codes: Indices, own: _Levels) -> Floats:
        found, n_rows, n_own = np.empty(len(self._nominal)), len(codes), len(own.shares)
        for start, stop in spans(len(found), self._width):
            cells, both = _counted(((self._entries[start:stop] - self._starts[start]) * n_own + codes).ravel())
            entries = cells // n_own + self._starts[start]
            a, b = own.at(cells % n_own), self._levels.at(entries)
            p, q = a.shares, b.shares
            alike = both * (1 - p) * (1 - q) + (n_rows - a.counts - b.counts + both) * p * q
            unlike = (a.counts - both) * (1 - p) * q + (b.counts - both) * p * (1 - q)
            owners = self._owners[entries] - start
            found[start:stop] = self._rounded(
                _Terms(owners, both / n_rows, alike - unlike, alike + unlike, a.squares * b.squares)
            )
        return found

    def _rounded(self, terms: _Terms, is_target: bool = False) -> Floats:
        """Return each column's correlation as Weka rounds it, or NaN where the margin leaves that open."""
        self._workers.checkpoint()
        roots, varies, of_constant = np.sqrt(terms.squares), terms.squares > 0, 0.0 if is_target else 1.0
        totals, sizes = (
            sums_by(terms.owners, terms.shares * np.where(varies, each / roots, of_constant), 0)
            for each in (np.abs(terms.products), terms.sizes)
        )
        margins = sizes * _ROUNDING * (len(self._target) + np.bincount(terms.owners) + _OTHER_STEPS)
        low, high = (totals - margins).astype(np.float32), (totals + margins).astype(np.float32)
        is_settled: Mask = (low == high) & (low > 0)  # a total of exactly 0 has a rule of its own
        return np.where(is_settled, low, np.nan).astype(np.float64)


def _counted(cells: Indices) -> tuple[Indices, Indices]:
    """Return the cells that occur, and how often."""
    if cells.max() > 4 * len(cells):
        return np.unique(cells, return_counts=True)
    counts = np.bincount(cells)
    return (occurring := np.flatnonzero(counts)), counts[occurring]


def _levels_of(codes: Indices) -> _Levels:
    counts = np.bincount(codes)
    return _Levels(counts, shares := counts / len(codes), indicator_squares(codes, shares))


@with_twin
def indicator_squares(codes: Indices, shares: Floats) -> Floats:
    """Return the sum of squared deviations of each level's indicator. The merit shows its last bit, so it is exact."""
    squares, terms = np.empty(len(shares)), np.empty(len(codes))
    rows_by_level = np.split(codes.argsort(), np.bincount(codes).cumsum()[:-1])
    for level, (share, rows) in enumerate(zip(shares, rows_by_level, strict=True)):
        terms.fill(share * share)
        terms[rows] = (1 - share) * (1 - share)
        squares[level] = terms.cumsum(out=terms)[-1]
    return squares
