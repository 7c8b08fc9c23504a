"""The subsets that differ from a parent in one column are judged from the sums of the parent and that column.

A class's *lag* in a column is the logarithm of how far its factor falls short of the greatest. The class with the least
sum of lags wins. Lags are only known within bounds, so a subset with any row in doubt is left to `compiled_learner.py`.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from fsparity.native.learners.columns import Columns
from fsparity.native.learners.folds import MAX_REPEATS, Folds, fold_of, mean_if_settled
from fsparity.native.learners.nb.compiled_factors import bound_factors
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers, spans
from fsparity.native.searches.subsets import report_searching
from fsparity.plumbing.arrays import Array, Floats, Indices

_FEWEST_CHILDREN, _FEWEST_FACTORS, _FEWEST_VALUES = 8, 2048, 16
_CACHED_LAGS, _LAGS_AT_ONCE = 1 << 26, 1 << 16
_MOST_STEPS_A_CALL = 1 << 26
_OUTWARDS = np.array([1 - 2.0**-23, 1 + 2.0**-23])[:, None, None]  # so that bounds still hold as float32
_ROUNDING = 1e-12  # times the members squared, this exceeds the error of Weka's products and of the logarithms' sums
# Weka keeps the greatest product above 1e-150. So a winner that lags by less than this never underflows, and a class
# that has underflowed cannot catch up with it.
_MOST_LAG = 150.0
_MOST_GROWTH = 600.0  # the logarithm of a product that is safe from overflow


class _Lags(NamedTuple):
    bounds: Array
    """The least and the greatest lags are each held as classes by rows, from the trial that holds the row out."""
    growth: float
    """No factor's logarithm is above this, and it is not negative."""


def apply_to(columns: Columns, folds: Folds, parent: Indices, flips: Indices) -> bool:
    """Where columns have few values, merging equal rows is faster, and ties would leave many subsets in doubt."""
    return bool(
        len(flips) >= _FEWEST_CHILDREN
        and folds.n_samples * (len(parent) + 1) >= _FEWEST_FACTORS
        and len(columns.values) >= _FEWEST_VALUES * len(columns.codes)
        and folds.bounds[folds.n_folds] == folds.n_samples
        and folds.n_folds * folds.n_samples * columns.n_classes <= _MOST_STEPS_A_CALL
        and not columns.is_weighted
    )


class Siblings:
    def __init__(self, columns: Columns, folds: Folds, priors: Floats, workers: Workers) -> None:
        """`priors` is trials by classes."""
        self._columns, self._folds, self._priors, self._workers = columns, folds, priors, workers
        self._by_entry = np.empty((2, len(columns.values), columns.n_classes))  # threads write different columns
        self._is_own_class = columns.labels == np.arange(columns.n_classes)[:, None]
        self._known: dict[tuple[int, int], _Lags] = {}

    def mean_errors(self, parent: Indices, flips: Indices, adds: bool, threshold: float) -> Floats:
        """Return each child's mean error rate, or NaN if it is in doubt."""
        errors, means = np.empty((len(flips), MAX_REPEATS)), np.full(len(flips), np.nan)
        unsettled = np.arange(len(flips))
        for repeat in range(MAX_REPEATS):
            judge = partial(self._errors, self._summed(parent, repeat), len(parent), adds, repeat)
            pieces = spans(len(unsettled), _LAGS_AT_ONCE // (2 * self._is_own_class.size))
            errors[unsettled, repeat] = self._workers.joined(judge, [flips[unsettled[slice(*at)]] for at in pieces])
            unsettled = unsettled[~np.isnan(errors[unsettled, repeat])]
            for child in unsettled:
                mean, is_settled = mean_if_settled(errors[child, : repeat + 1], threshold)
                means[child] = mean if is_settled else np.nan
            report_searching()
            if not len(unsettled := unsettled[np.isnan(means[unsettled])]):
                break
        return means

    def _summed(self, members: Indices, repeat: int) -> _Lags:
        priors, folds = np.empty(self._is_own_class.shape), self._folds
        for trial in range(repeat * folds.n_folds, (repeat + 1) * folds.n_folds):
            priors[:, folds.rows[fold_of(folds, trial)]] = self._priors[trial, :, None]
        bounds, growth = np.array([np.log(priors.max(axis=0) / priors)] * 2), 0.0
        for column in members.tolist():
            lags = self._lags(column, repeat)
            bounds, growth = bounds + lags.bounds, growth + lags.growth
            self._workers.checkpoint()
        return _Lags(bounds, growth)

    def _errors(self, parent: _Lags, n_members: int, adds: bool, repeat: int, flips: Indices) -> Floats:
        own = [self._lags(column, repeat) for column in flips.tolist()]
        sums = (np.add if adds else np.subtract)(parent.bounds, np.array([each.bounds for each in own]))
        of_winner = sums[:, 1].min(axis=1, keepdims=True)
        may_win = sums[:, 0] <= of_winner + _ROUNDING * (n_members + 2) ** 2
        # The winner is among those that may win in every row, so a count tells whether it is alone.
        is_sure = (of_winner.max(axis=(1, 2)) < _MOST_LAG) & (may_win.sum(axis=(1, 2)) == self._folds.n_samples)
        is_sure &= parent.growth + np.array([each.growth for each in own]) < _MOST_GROWTH
        right = (may_win & (self._is_own_class & (self._columns.labelled > 0))).sum(axis=(1, 2))
        return np.where(is_sure, (self._columns.n_labelled - right) / self._columns.n_labelled, np.nan)

    def _lags(self, column: int, repeat: int) -> _Lags:
        if (lags := self._known.get((column, repeat))) is None:
            logarithms = np.log(_factors_by_row(self._columns, self._folds, column, repeat, self._by_entry))
            greatest = logarithms[1].max(axis=0)
            bounds = ((greatest - logarithms[::-1]) * _OUTWARDS).astype(np.float32, order="C")
            lags = _Lags(bounds, float(greatest.max(initial=0.0)))
            if len(self._known) * bounds.size < _CACHED_LAGS:
                self._known[column, repeat] = lags
        return lags


@kernel
def _factors_by_row(columns: Columns, folds: Folds, column: int, repeat: int, by_entry: Floats) -> Floats:
    """Return the least and the greatest factors, each as classes by rows."""
    factors = np.empty((2, columns.n_classes, folds.n_samples))
    for trial in range(repeat * folds.n_folds, (repeat + 1) * folds.n_folds):
        held_out = folds.rows[fold_of(folds, trial)]
        bound_factors(columns, column, held_out, by_entry[0], by_entry[1])
        for row in held_out:
            entry = columns.starts[column] + columns.codes[column, row]
            for label in range(columns.n_classes):
                factors[0, label, row], factors[1, label, row] = by_entry[0, entry, label], by_entry[1, entry, label]
    return factors
