"""CFS (Hall 1999) looks for features that correlate with the class and not with each other.

The merit of k features is their summed correlation with the class, over the square root of k plus twice their summed
correlations with each other. The correlation is symmetrical uncertainty. Weka rounds it to float32, and counts two
features whose uncertainty is 0 as fully correlated. After the search it adds the locally predictive features.
"""

import sys

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.evaluators.cfs.locally_predictive import with_locally_predictive
from fsparity.native.evaluators.cfs.merit import (
    EXACT_RANGE,
    Correlations,
    Links,
    estimates_with,
    merit_among,
    merits_of_masks,
    merits_with,
    merits_without,
)
from fsparity.native.evaluators.cfs.narrow import forward_improvements
from fsparity.native.evaluators.uncertainty import Uncertainty
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.subsets import SubsetEvaluator
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask

_NEGLIGIBLE = 1e-6
_MOST_COLUMNS_AT_ONCE = 128


def _as_correlation(uncertainty: Floats, if_negligible: float) -> Array:
    return np.where(np.abs(uncertainty) < _NEGLIGIBLE, if_negligible, uncertainty).astype(np.float32)


class CorrelationMerit(SubsetEvaluator):
    """This evaluator keeps correlations only for features that have been members, and only with columns that vary."""

    def __init__(self, codes: Codes, params: Params, workers: Workers) -> None:
        self.n_features = codes.n_features
        self._codes, self._variable_of, self._workers = codes, codes.variable_of, workers
        self._uncertainty = Uncertainty(codes, params, workers)
        self._adds_locally_predictive = params["locally_predictive"]
        self._relevance = _as_correlation(self._uncertainty.with_class(), 0.0).astype(np.float64)
        # Row 0 and the last column stand for every constant feature, which counts as fully redundant.
        self._rows = np.ones((16, len(codes.columns) + 1), np.float32)
        self._row_of = np.where(codes.variable_of < 0, 0, -1)
        self._n_rows, self._links = 1, Links()

    def merit(self, members: Indices) -> float:
        rows = self._row_of[members]
        among = self._rows[rows[:, None], self._variable_of[members]]
        for place in (rows < 0).nonzero()[0]:
            among[place, :place] = self._correlations(members[place], members[:place])
        return merit_among(among, self._relevance[members])

    def merits_after_adding(self, members: Indices, columns: Indices) -> Floats:
        merits, are_exact = estimates_with(self._with_rows_for(members), members, columns, self._links)
        return merits if are_exact else self._in_order(members, columns)

    def leading_additions(self, members: Indices, count: int) -> tuple[Indices, Floats]:
        """Return the leading columns and their merits. Inexact sums rule out only those beyond any rounding error."""
        columns = self._codes.distinct_additions(members, count)
        merits, are_exact = estimates_with(self._with_rows_for(members), members, columns, self._links)
        if are_exact or not len(columns):
            return columns, merits
        generous = merits * (1 + (len(members) + 2) ** 2 * sys.float_info.epsilon)
        columns = columns[(generous >= np.maximum.accumulate(merits)) | (generous >= np.sort(merits)[-count:][0])]
        return columns, self._in_order(members, columns)

    def _in_order(self, members: Indices, columns: Indices) -> Floats:
        """Return the merits summed in Weka's order. Constant columns that fall at the same place share one sum."""
        kinds = np.where(self._variable_of[columns] < 0, -1 - members.searchsorted(columns), columns)
        _, firsts, kind_of = np.unique(kinds, return_index=True, return_inverse=True)
        return np.asarray(merits_with(self._with_rows_for(members), members, columns[firsts], self._workers)[kind_of])

    def merits_after_removing(self, members: Indices) -> Floats:
        return merits_without(self._with_rows_for(members), members, self._workers)

    def merits_of(self, subsets: Mask) -> Floats:
        return merits_of_masks(self._with_rows_for(np.flatnonzero(subsets.any(axis=0))), subsets, self._workers)

    def best_first_at_once(self, stale_limit: int) -> list[tuple[Indices, float]] | None:
        codes, n_variables = self._codes, len(self._codes.columns)
        if self.n_features > _MOST_COLUMNS_AT_ONCE or not self._uncertainty.has_few_pairs:
            return None
        high, low = np.tri(n_variables, k=-1, dtype=bool).nonzero()
        self._rows, self._n_rows = np.ones((n_variables + 1,) * 2, np.float32), n_variables + 1
        self._rows[high + 1, low] = self._rows[low + 1, high] = _as_correlation(self._uncertainty.among(high, low), 1.0)
        self._row_of = codes.variable_of + 1
        among = self._rows.take(self._row_of, axis=0).take(codes.variable_of, axis=1).astype(np.float64)
        is_exact = among.sum() < among.min() * EXACT_RANGE
        return forward_improvements(among, self._relevance, stale_limit) if is_exact else None

    def finished(self, members: Indices) -> Indices:
        if not self._adds_locally_predictive:
            return members
        return with_locally_predictive(members, self._relevance, self._correlations)

    def _correlations(self, column: int, others: Indices) -> Array:
        variables = self._variable_of[others]
        if self._row_of[column] >= 0:
            return np.asarray(self._rows[self._row_of[column], variables])
        correlations, varying = np.ones(len(others), np.float32), variables >= 0
        correlations[varying] = self._computed(self._variable_of[column], variables[varying])
        return correlations

    def _computed(self, variable: int, others: Indices) -> Array:
        return _as_correlation(self._uncertainty.between(variable, others, split=variable), 1.0)

    def _with_rows_for(self, members: Indices) -> Correlations:
        """Return the correlations, after computing a row for every member that lacks one."""
        self._workers.checkpoint()
        for column in members[self._row_of[members] < 0].tolist():
            if self._n_rows == len(self._rows):
                self._rows = np.concatenate((self._rows, np.ones_like(self._rows)))
            self._rows[self._n_rows, :-1] = self._computed(
                self._variable_of[column], np.arange(self._rows.shape[1] - 1)
            )
            self._rows[self._n_rows, self._variable_of[column]], self._row_of[column] = 1, self._n_rows
            self._n_rows += 1
        return Correlations(self._rows, self._row_of, self._variable_of, self._relevance)
