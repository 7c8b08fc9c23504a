"""CFS (Hall 1999): features that correlate with the class and not with each other."""

import numpy as np

from fsparity.core import progress
from fsparity.core.arrays import Array, Floats, Indices
from fsparity.core.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.discrete.codes import Codes, discretise
from fsparity.native.discrete.uncertainty import Uncertainty
from fsparity.native.filters.cfs_merit import merits_with, merits_without, ordered_merit
from fsparity.native.runtime.workers import Workers, spans
from fsparity.native.search.run import search

_NEGLIGIBLE = 1e-6
_STEPS_PER_PIECE = 1 << 28


def _as_correlation(uncertainty: Floats, if_negligible: float) -> Array:
    return np.where(np.abs(uncertainty) < _NEGLIGIBLE, if_negligible, uncertainty).astype(np.float32)


class CorrelationEvaluator:
    """Keeps the correlations only of features that have been members, and only with columns that vary."""

    def __init__(self, codes: Codes, missing_separate: bool, workers: Workers) -> None:
        self.n_features = codes.n_features
        self._slots, self._workers = codes.slots, workers
        self._uncertainty = Uncertainty(codes, workers, missing_separate)
        self._relevance = _as_correlation(self._uncertainty.with_class(), 0.0).astype(np.float64)
        # Row 0 and the last column stand for every constant feature, which counts as fully redundant.
        self._rows = np.ones((16, len(codes.columns) + 1), np.float32)
        self._row_of = np.where(codes.slots < 0, 0, -1)
        self._n_rows = 1

    def merit(self, members: Indices) -> float:
        slots = self._slots[members]
        among = np.ones((len(members), len(members)), np.float32)
        for place, column in enumerate(members):
            among[place, :place] = self._correlations(column, members[:place])
        places = np.arange(len(slots))
        return ordered_merit(among, places, places, self._relevance[members])

    def merits_after_adding(self, members: Indices, columns: Indices) -> Floats:
        parent = self._parent(members)
        pieces = spans(len(columns), _STEPS_PER_PIECE // (len(members) ** 2 + 1))
        return np.concatenate(self._workers.map(lambda span: merits_with(*parent, columns[slice(*span)]), pieces))

    def merits_after_removing(self, members: Indices) -> Floats:
        parent = self._parent(members)
        pieces = spans(len(members), _STEPS_PER_PIECE // len(members) ** 2)
        return np.concatenate(self._workers.map(lambda span: merits_without(*parent, *span), pieces))

    def with_locally_predictive(self, members: Indices) -> Indices:
        """Add, best first, each feature that correlates with the class at least as much as with any chosen one."""
        candidates = np.delete(np.arange(self.n_features), members)
        chosen = members.tolist()
        for column in chosen:
            candidates = self._undominated(column, candidates)
        while len(candidates):
            place = int(self._relevance[candidates].argmax())
            chosen.append(candidates[place])
            candidates = self._undominated(chosen[-1], np.delete(candidates, place))
            progress.advance("Adding locally predictive features", len(chosen))
        return np.array(sorted(chosen), np.int64)

    def _undominated(self, column: int, candidates: Indices) -> Indices:
        return candidates[self._correlations(column, candidates) <= self._relevance[candidates]]

    def _correlations(self, column: int, others: Indices) -> Array:
        slots = self._slots[others]
        if self._row_of[column] >= 0:
            return np.asarray(self._rows[self._row_of[column], slots])
        correlations, varying = np.ones(len(others), np.float32), slots >= 0
        correlations[varying] = self._computed(self._slots[column], slots[varying])
        return correlations

    def _computed(self, slot: int, others: Indices) -> Array:
        return _as_correlation(self._uncertainty.between(slot, others, split=slot), 1.0)

    def _parent(self, members: Indices) -> tuple[Array, Indices, Indices, Floats, Indices]:
        """What the merit kernels need, with every member's row in place."""
        for column in members[self._row_of[members] < 0]:
            if self._n_rows == len(self._rows):
                self._rows = np.concatenate((self._rows, np.ones_like(self._rows)))
            self._rows[self._n_rows, :-1] = self._computed(self._slots[column], np.arange(self._rows.shape[1] - 1))
            self._row_of[column] = self._n_rows
            self._n_rows += 1
        return self._rows, self._row_of, self._slots, self._relevance, members


def evaluator(table: Table, params: Params, workers: Workers) -> CorrelationEvaluator:
    return CorrelationEvaluator(discretise(table, workers), params["missing_separate"], workers)


def fit(table: Table, params: Params, workers: Workers) -> Selection:
    correlations = evaluator(table, params, workers)
    subset = search(correlations, params)
    if params["locally_predictive"]:
        subset = correlations.with_locally_predictive(subset)
    return Selection(subset=subset, merit=correlations.merit(subset))
