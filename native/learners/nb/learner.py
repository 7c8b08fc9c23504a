"""This is naive Bayes (John and Langley 1995), as in Weka's NaiveBayes.

A class's probability is its prior times a factor for each known value: a smoothed frequency for a nominal one, and the
mass of a normal distribution round a numeric one. Bounds on the factors settle most rows of all folds at once. A fold
with a row in doubt is done again in Weka's order.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.learners.folds import MAX_REPEATS, Folds, fold_of, training_rows
from fsparity.native.learners.learner import NO_CLASS, Learner, OneByOne, Outputs
from fsparity.native.learners.nb.factors import (
    FLOOR,
    Normals,
    bounds_of_factors,
    nominal_factors,
    normal_factors,
    precisions_of,
)
from fsparity.native.numerics.quicksort import ascending_order
from fsparity.native.numerics.sums import ordered_sums
from fsparity.native.numerics.tangles import are_tangled
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.subsets import report_searching
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.plumbing.errors import InputError
from fsparity.tabular.table import Table

_CACHED_FACTORS = 1 << 24


@with_twin
def naive_bayes(table: Table, folds: Folds, params: Params, workers: Workers) -> Learner:
    return _AllRowsAtOnce(table, folds, workers)


def too_large() -> InputError:
    return InputError("A column's values are too large for naive Bayes, whose sums overflow. Rescale it.")


class _AllRowsAtOnce(OneByOne):
    def __init__(self, table: Table, folds: Folds, workers: Workers) -> None:
        super().__init__(folds, workers)
        self._table, self._values = table, table.as_float64()
        self._is_known, self._is_tangled = ~np.isnan(self._values.T), are_tangled(self._values.T)
        self._split, self._priors = cache(self._new_split), cache(self._new_priors)
        self._bounds = lru_cache(_CACHED_FACTORS // (2 * table.n_samples * table.n_classes))(self._new_bounds)

    def cross_validate(self, members: Indices, with_probabilities: bool) -> Iterator[Outputs]:
        for repeat in range(MAX_REPEATS):
            priors, bounds = self._priors(repeat), (self._bounds(column, repeat) for column in members.tolist())
            (least, most), scalings = _products(np.array([priors, priors]), bounds, self._is_known[members])
            predictions = _likeliest(least)
            may_change = with_probabilities or (most * (1 + 1e-12) >= least.max(axis=0)).sum(axis=0) > 1
            in_doubt = (least != most).any(axis=0) & (may_change | ~np.isfinite(most.sum(axis=0)))
            in_doubt |= scalings[0] != scalings[1]
            for trial in self._trials(repeat) if in_doubt.any() else ():
                if in_doubt[held_out := self._split(trial)[1]].any():
                    factors, is_known = self._in_order(members, trial), self._is_known[members[:, None], held_out]
                    least[:, held_out] = _products(priors[:, held_out], factors, is_known)[0]
                    predictions[held_out] = _likeliest(least[:, held_out])
                    self._workers.checkpoint()
            if np.isnan(least).any():
                raise too_large()
            self._workers.checkpoint()
            report_searching()
            yield Outputs(predictions, (least / ordered_sums(least)).T if with_probabilities else np.empty((0, 0)))

    def _trials(self, repeat: int) -> range:
        return range(repeat * self.folds.n_folds, (repeat + 1) * self.folds.n_folds)

    def _new_split(self, trial: int) -> tuple[Indices, Indices]:
        """Return the trial's labelled training rows and its held-out rows."""
        training = training_rows(self.folds, trial)
        return training[self._table.labels[training] >= 0], self.folds.rows[fold_of(self.folds, trial)]

    def _new_priors(self, repeat: int) -> Floats:
        """Return the priors as classes by rows, each row's from the trial that holds it out."""
        priors = np.ones((self._table.n_classes, self._table.n_samples))
        for training, held_out in map(self._split, self._trials(repeat)):
            smoothed = np.bincount(self._table.labels[training], minlength=len(priors)) + 1
            priors[:, held_out] = (smoothed / smoothed.sum())[:, None]
        return priors

    def _new_bounds(self, column: int, repeat: int) -> Floats:
        """Return the column's least and greatest factors, each as classes by rows like the priors."""
        table, values = self._table, self._values[:, column, None]
        bounds = np.ones((2, table.n_classes, table.n_samples))
        for training, held_out in map(self._split, self._trials(repeat)):
            if table.n_levels[column]:
                bounds[..., held_out] = self._nominal_factors(column, training, held_out)
            elif self._is_tangled[column]:
                bounds[0], bounds[1] = FLOOR, np.inf
            else:
                trained = values[training]
                normals = Normals.fitted(trained, table.labels[training], table.n_classes, precisions_of(trained))
                bounds[..., held_out] = bounds_of_factors(normals, values[held_out])[..., 0].swapaxes(1, 2)
        return bounds

    def _nominal_factors(self, column: int, training: Indices, held_out: Indices) -> Floats:
        table, values = self._table, self._values[:, column]
        sizes = table.n_levels[column], table.n_classes
        return nominal_factors(values[training], table.labels[training], values[held_out], *sizes).T

    def _in_order(self, members: Indices, trial: int) -> Floats:
        """Return the factors as members by classes by held-out rows, sorting by each numeric member as Weka does."""
        (training, held_out), table = self._split(trial), self._table
        is_numeric, factors = table.n_levels[members] == 0, np.empty((len(members), table.n_classes, len(held_out)))
        for place in np.flatnonzero(~is_numeric).tolist():
            factors[place] = self._nominal_factors(members[place], training, held_out)
        values = self._values[:, members[is_numeric]]
        seen = values[training]
        for place, column in enumerate(values.T):
            training = training[ascending_order(column[training])]
            if self._is_tangled[members[is_numeric][place]]:  # Weka's search for gaps ends at the first missing value
                seen[:, place] = np.where(np.isnan(column[training]).cumsum() > 0, np.nan, column[training])
        normals = Normals.fitted(values[training], table.labels[training], table.n_classes, precisions_of(seen))
        factors[is_numeric] = normal_factors(normals, values[held_out]).T
        return factors


def _products(priors: Floats, factors: Iterable[Floats], are_known: Mask) -> tuple[Floats, Array]:
    """Return the products, classes by rows, kept from underflow as in Weka, and how often each row was scaled up."""
    products, scalings = priors.copy(), np.zeros_like(priors[..., 0, :])
    for own, is_known in zip(factors, are_known, strict=True):
        products *= own
        if (is_small := (products.max(axis=-2) < FLOOR) & is_known).any():
            products *= np.where(is_small, 1e75, 1.0)[..., None, :]
            scalings += is_small
    return products, scalings


def _likeliest(products: Floats) -> Indices:
    """Return each row's first maximum after normalising, whose rounding can make a tie, or `NO_CLASS` on overflow."""
    shares = np.fmax(products / ordered_sums(products), 0)
    return np.where(shares.any(axis=0), shares.argmax(axis=0), NO_CLASS)
