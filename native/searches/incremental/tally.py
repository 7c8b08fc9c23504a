"""A tally keeps each candidate's total of estimated terms, and rules out those that cannot be the best."""

from typing import NamedTuple

import numpy as np

from fsparity.native.evaluators.pairs.measures import Measures
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.incremental.criterion import LATEST, LEAST, Criterion, merit
from fsparity.plumbing.arrays import Floats, Indices


class Totals(NamedTuple):
    """Each array is by column. Term t belongs to the t-th choice, and term 0 is the relevance."""

    relevance: Floats
    total: Floats
    first_least: Indices
    last_least: Indices
    """No term before `first_least` or after `last_least` can be the least."""
    form: int
    offset: float
    doubt: float


class Tally:
    """This tally gives every candidate its term at every step."""

    def __init__(self, measures: Measures, criterion: Criterion) -> None:
        self._measures, self._criterion, relevance = measures, criterion, measures.relevance
        total = relevance.copy() if criterion.starts_from_relevance else np.zeros(len(relevance))
        least, doubt = np.zeros((2, len(relevance)), np.int64), measures.doubt * max(criterion.sensitivity, 1.0)
        self.totals = Totals(relevance, total, least[0], least[1], criterion.form, criterion.offset, doubt)

    def arranged(self, candidates: Indices) -> Indices:
        """Return the candidates in the order in which they are best visited."""
        return np.sort(candidates)

    def contenders(self, candidates: Indices, chosen: Indices) -> Indices:
        """Return the places of the candidates that may be the best. This is called once after each choice."""
        terms = self._criterion.terms(self._measures.beside(self._criterion.quantities, chosen[-1], candidates))
        return add_terms(self.totals, candidates, np.ascontiguousarray(terms), len(chosen))


@with_twin
def new_tally(measures: Measures, criterion: Criterion, share: float, workers: Workers) -> Tally:
    """Return the tally for a search that will choose this share of its candidates."""
    return Tally(measures, criterion)


@with_twin
def add_terms(totals: Totals, candidates: Indices, terms: Floats, count: int) -> Indices:
    """Take in each candidate's term number `count`, and return the places of those that may be the best."""
    relevance, total, first_least, last_least, form, offset, doubt = totals
    own = total[candidates]
    if form == LEAST:
        first_least[candidates[terms < own - 2 * doubt]] = count
        last_least[candidates[terms < own + 2 * doubt]] = count
    total[candidates] = own = np.minimum(own, terms) if form == LEAST else terms if form == LATEST else own + terms
    given = form, offset, relevance[candidates], own, count
    return np.flatnonzero(merit(*given, doubt) >= merit(*given, -doubt).max())
