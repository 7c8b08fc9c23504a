"""For a numeric target, CFS uses Pearson's correlation and discretises nothing (Hall 2000).

The merit is the sum of the members' correlations with the target, over the square root of the sum of their correlations
with each other. Weka multiplies each by the standard deviations of its features, so the merit depends on their units.
"""

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.evaluators.cfs.locally_predictive import with_locally_predictive
from fsparity.native.evaluators.cfs.many_levels import CountedCorrelations
from fsparity.native.evaluators.cfs.pearson import NO_COLUMN, Columns, Correlations
from fsparity.native.numerics.sums import ordered_sums
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers, spans
from fsparity.native.searches.subsets import SubsetEvaluator
from fsparity.plumbing.arrays import Floats, Indices, Mask
from fsparity.plumbing.errors import InputError
from fsparity.tabular.table import Table

_STEPS_PER_PIECE = 1 << 25
_MOST_INDICATORS = 1 << 28
_FEWEST_PAIRS_TO_COUNT = 64  # of components, between the column with the most levels and an average one


class PearsonMerit(SubsetEvaluator):
    def __init__(self, table: Table, params: Params, workers: Workers) -> None:
        self.n_features, self._workers = table.n_features, workers
        self._adds_locally_predictive = params["locally_predictive"]
        self._pearson = _correlations_of(table, params["missing_separate"], workers)
        self._relevance, self._scales = self._pearson.relevance, self._pearson.scales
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
            self._rows = np.concatenate((self._rows, self._workers.map(self._pearson.row, new.tolist())))


def _correlations_of(table: Table, missing_separate: bool, workers: Workers) -> Correlations | CountedCorrelations:
    if table.n_samples * int(table.n_levels.sum()) > _MOST_INDICATORS:
        name = table.features[table.n_levels.argmax()]
        raise InputError(f"Column {name!r} has too many levels for CFS on a numeric target. Drop it, or merge levels.")
    n_pairs = int(table.n_levels.max()) * int(np.maximum(table.n_levels, 1).sum())
    kind = CountedCorrelations if n_pairs >= _FEWEST_PAIRS_TO_COUNT * table.n_features else Correlations
    return kind(Columns(table.as_float64(), table.n_levels, missing_separate), table.labels.astype(np.float64), workers)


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
