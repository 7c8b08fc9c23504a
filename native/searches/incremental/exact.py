"""This module computes merits as an original does, for the few candidates that the estimates cannot tell apart."""

import numpy as np

from fsparity.native.counting.stored import ranges, spans_of_sizes
from fsparity.native.evaluators.pairs.measures import Arithmetic
from fsparity.native.numerics.sums import sums_by
from fsparity.native.searches.incremental.criterion import LATEST, LEAST, RELEVANCE_MINUS_SUM, Criterion
from fsparity.native.searches.incremental.tally import Totals
from fsparity.plumbing.arrays import Floats, Indices

_TERMS_AT_ONCE = 1 << 16
_FEW = 4


class ExactMerits:
    """This keeps each column's exact total, in the order of choice, and brings it up to date on request."""

    def __init__(self, arithmetic: Arithmetic, criterion: Criterion, estimates: Totals, ranking: Indices) -> None:
        """The search fills in `ranking` as it goes."""
        self._arithmetic, self._criterion, self._estimates, self._ranking = arithmetic, criterion, estimates, ranking
        n_features = len(estimates.total)
        self._relevance, self._n_terms = np.full(n_features, np.nan), np.zeros(n_features, np.int64)
        self._total = np.full(n_features, np.inf if criterion.form == LEAST else 0.0)

    def relevance(self, columns: Indices) -> Floats:
        if len(unknown := columns[np.isnan(self._relevance[columns])]):
            self._relevance[unknown] = self._arithmetic.relevance(unknown)
        return self._relevance[columns]

    def best(self, columns: Indices, count: int, floor: float) -> int | None:
        """Return the first of the best columns after `count` choices, or None if no merit is above `floor`."""
        columns = self._arithmetic.distinct(columns)
        if self._criterion.form == LEAST and len(columns) > _FEW:  # one term each usually settles it
            most = self._least(columns, self._estimates.first_least[columns])
            if most[leader := most.argmax()] <= floor:
                return None
            to_beat = self.of(columns[[leader]], count)[0]
            columns = columns[(most > to_beat) | ((most == to_beat) & (np.arange(len(most)) <= leader))]
        merits = self.of(columns, count)
        return int(columns[merits.argmax()]) if merits.max() > floor else None

    def of(self, columns: Indices, counts: int | Indices) -> Floats:
        """Return the merits of distinct columns after `counts` choices, for which they have their estimates."""
        form, counts = self._criterion.form, np.broadcast_to(counts, len(columns))
        if form == LEAST:
            return self._least(columns, self._estimates.last_least[columns])
        if form == LATEST:
            return self._terms(columns, counts)
        if self._criterion.starts_from_relevance:
            fresh = columns[self._n_terms[columns] == 0]
            self._total[fresh] = self.relevance(fresh)
        n_due = counts - self._n_terms[columns]
        for span in spans_of_sizes(n_due, _TERMS_AT_ONCE):
            some = columns[slice(*span)]
            places, numbers = ranges(self._n_terms[some] + 1, n_due[slice(*span)])
            terms = np.append(self._total[some], self._terms(some[places], numbers))
            self._total[some] = sums_by(np.append(np.arange(len(some)), places), terms, len(some))
        self._n_terms[columns] = counts
        relevance = self.relevance(columns) if form >= RELEVANCE_MINUS_SUM else None
        return np.asarray(self._criterion.merit(relevance, self._total[columns], counts))

    def _least(self, columns: Indices, last: Indices) -> Floats:
        """Return the least of the terms up to `last` that may be the least. Here `_n_terms` counts the relevance."""
        first = np.maximum(self._estimates.first_least[columns], self._n_terms[columns])
        fresh = columns[first == 0]
        self._total[fresh], first = self.relevance(fresh), np.maximum(first, 1)
        n_due = np.maximum(last + 1 - first, 0)
        for span in spans_of_sizes(n_due, _TERMS_AT_ONCE):
            places, numbers = ranges(first[slice(*span)], n_due[slice(*span)])
            due = columns[slice(*span)][places]
            np.minimum.at(self._total, due, self._terms(due, numbers))
        self._n_terms[columns] = np.maximum(self._n_terms[columns], last + 1)
        return self._total[columns]

    def _terms(self, columns: Indices, numbers: Indices) -> Floats:
        if not len(columns):
            return np.empty(0)
        chosen = self._ranking[numbers - 1]
        return self._criterion.terms(self._arithmetic.of_pairs(self._criterion.quantities, chosen, columns))
