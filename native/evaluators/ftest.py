"""Each feature is scored by the F statistic of its association with the target.

For a number and classes this is one-way ANOVA, and for two numbers the F of their regression line. Both are cases of
Pillai's F, which also serves a nominal feature, taken as one indicator for each level. A pair of columns is judged on
the rows where both are known.
"""

from typing import NamedTuple

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.numerics.sums import known_means, ordered_sums, products_alone, sums_by
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Array, Floats, Indices
from fsparity.tabular.table import Table

_CELLS_PER_PIECE = 1 << 18
_ROUNDING = 1e-12


class Variable(NamedTuple):
    values: Floats
    is_nominal: bool


class Association(NamedTuple):
    """Each field is a number, or has one for each column of a piece."""

    trace: Array
    """This is Pillai's trace. If either side is numeric, it is R², the share of the variance that is explained."""
    n_rows: Array | int
    own_degrees: Array | int = 1
    other_degrees: Array | int = 1
    """A numeric column has one degree of freedom, and a nominal one has one fewer than the levels that occur."""

    def f_statistic(self) -> Floats:
        """Return F, which is 0 where it is undefined, and infinite where no more than rounding is unexplained."""
        fewer, more = np.minimum(self.own_degrees, self.other_degrees), np.maximum(self.own_degrees, self.other_degrees)
        unexplained, degrees_left = fewer - self.trace, fewer * (self.n_rows - 1 - more)
        ratio = np.where(unexplained > _ROUNDING, (self.trace / (fewer * more)) / (unexplained / degrees_left), np.inf)
        return np.where((fewer > 0) & (degrees_left > 0), ratio, 0.0)

    def correlation(self) -> Floats:
        """Return the size of Pearson's r, the correlation ratio or Cramér's V, as none, one or both are nominal."""
        fewer = np.minimum(self.own_degrees, self.other_degrees)
        return np.where(fewer > 0, np.sqrt(self.trace / fewer), 0.0)


def f_test(table: Table, params: Params, workers: Workers) -> Floats:
    scores, target = np.empty(table.n_features), target_of(table)

    def score(columns: Indices) -> None:
        scores[columns] = piece_of(table, columns).against(target).f_statistic()

    workers.map(score, columns_of_pieces(table), "Testing")
    return scores


def target_of(table: Table) -> Variable:
    return Variable(table.labels.astype(np.float64), bool(table.classes))


def columns_of_pieces(table: Table) -> list[Indices]:
    """Deal the columns into pieces: numeric ones a few at a time, and each nominal one by itself."""
    numeric, width = np.flatnonzero(table.n_levels == 0), max(1, _CELLS_PER_PIECE // table.n_samples)
    return [*(numeric[slice(*span)] for span in spans(len(numeric), width)), *np.flatnonzero(table.n_levels)[:, None]]


def piece_of(table: Table, columns: Indices) -> "Numbers | Codes":
    values = table.values.take(columns, axis=1) if table.values.flags.c_contiguous else table.values[:, columns]
    values = np.ascontiguousarray(values, np.float64)
    return Codes(values[:, 0]) if table.n_levels[columns[0]] else Numbers(values)


class Numbers:
    """These numeric columns are held as deviations from their means, with 0 in a gap."""

    def __init__(self, values: Floats) -> None:
        # On a scale from 0 to 1 no square overflows, and a constant column deviates by exactly 0.
        low, high = np.fmin.reduce(values) / 2, np.fmax.reduce(values) / 2
        scaled = (values / 2 - low) / np.where(high > low, high - low, 1.0)
        means, has_gaps = known_means(scaled)
        self._values, self._has_gaps = values, bool(has_gaps.any())
        self._deviations = np.nan_to_num(scaled - means, copy=False) if self._has_gaps else scaled - means
        self._squares = ordered_sums(self._deviations * self._deviations)

    def against(self, other: Variable) -> Association:
        if not (is_known := ~np.isnan(other.values)).any():
            return Association(np.zeros(len(self._squares)), 0)
        if not is_known.all():
            return Numbers(self._values[is_known]).against(other._replace(values=other.values[is_known]))
        return self._between_groups(other.values) if other.is_nominal else self._along_a_line(other.values)

    def _along_a_line(self, numbers: Floats) -> Association:
        if self._has_gaps:
            is_known = ~np.isnan(self._values)
            other, n_rows = Numbers(np.where(is_known, numbers[:, None], np.nan)), is_known.sum(axis=0)
            products = ordered_sums(self._deviations * other._deviations)
        else:
            other, n_rows = Numbers(np.ascontiguousarray(numbers[:, None])), len(numbers)
            products = products_alone(self._deviations, np.zeros(len(self._squares)), other._deviations)[0]
        return Association(_share(products * products, self._squares * other._squares), n_rows)

    def _between_groups(self, codes: Floats) -> Association:
        _, groups, counts = np.unique(codes, return_inverse=True, return_counts=True)
        width = len(self._squares)
        cells = (groups[:, None] * width + np.arange(width)).ravel()

        def by_group(terms: Array) -> Floats:
            return sums_by(cells, terms.ravel(), len(counts) * width).reshape(-1, width)

        sums, sizes = (
            by_group(self._deviations),
            by_group(~np.isnan(self._values)) if self._has_gaps else counts[:, None],
        )
        trace = _share(ordered_sums(_share(sums * sums, sizes)), self._squares)
        return Association(trace, sizes.sum(axis=0), other_degrees=np.count_nonzero(sizes, axis=0) - 1)


class Codes:
    """This is one nominal column."""

    def __init__(self, codes: Floats) -> None:
        self._codes = codes

    def against(self, other: Variable) -> Association:
        if not other.is_nominal:
            return Numbers(np.ascontiguousarray(other.values[:, None])).against(Variable(self._codes, True))
        is_known = ~np.isnan(self._codes + other.values)
        own, others = self._codes[is_known].astype(np.int64), other.values[is_known].astype(np.int64)
        own_sizes, other_sizes = np.bincount(own, minlength=1), np.bincount(others, minlength=1)
        cells, counts = np.unique(others * len(own_sizes) + own, return_counts=True)
        margins = other_sizes[cells // len(own_sizes)] * own_sizes[cells % len(own_sizes)]
        trace = np.maximum(ordered_sums(counts * counts / margins) - 1, 0.0)  # chi-squared over the number of rows
        return Association(trace, len(own), int((own_sizes > 0).sum()) - 1, int((other_sizes > 0).sum()) - 1)


def _share(part: Array, whole: Array) -> Floats:
    return np.where(whole > 0, part / whole, 0.0)
