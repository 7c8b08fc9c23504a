"""This is Fleuret's shortcut: where terms only lower a merit, a candidate gets more only while it may be the best."""

import numpy as np

from fsparity.native.counting.compiled.pair_counts import ByteCounter
from fsparity.native.counting.compiled.pair_sums import Counted, left_by_pair, sum_of_pair
from fsparity.native.evaluators.pairs.information import Information
from fsparity.native.evaluators.pairs.measures import Measures
from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.workers import Workers, spans
from fsparity.native.searches.incremental import tally
from fsparity.native.searches.incremental.criterion import LATEST, LEAST, RELEVANCE_MINUS_SUM, Criterion, merit
from fsparity.native.searches.incremental.tally import Tally, Totals
from fsparity.plumbing.arrays import Array, Floats, Indices

_LARGEST_SHARE = 0.25  # a longer ranking needs nearly every term of a sum anyway
_CELLS_A_CALL = 1 << 28
_BYTE = 256


@tally.new_tally.twin
def new_tally(measures: Measures, criterion: Criterion, share: float, workers: Workers) -> Tally:
    if isinstance(measures, Information) and isinstance(measures.counter, ByteCounter) and criterion.formula is None:
        takes_least = criterion.quantities == ("conditional",) and criterion.form == LEAST
        sums_losses = criterion.quantities == ("redundancy",) and criterion.form >= RELEVANCE_MINUS_SUM
        if takes_least or (sums_losses and share <= _LARGEST_SHARE and measures.counter.coded.weights is None):
            return _LazyTally(measures, measures.counter, criterion, workers)
    return Tally(measures, criterion)


class _LazyTally(Tally):
    def __init__(self, information: Information, counter: ByteCounter, criterion: Criterion, workers: Workers) -> None:
        super().__init__(information, criterion)
        alone = information.left_alone if criterion.form == LEAST else information.own_sums
        self._given = counter.counted, np.ascontiguousarray(alone), information.to_bits, counter.new_counts()
        self._n_terms, self._workers = np.zeros(len(alone), np.int64), workers
        self._n_samples = len(counter.coded.labels)

    def arranged(self, candidates: Indices) -> Indices:
        """Put the most relevant first, so that there is soon a good merit to beat."""
        return candidates[np.argsort(-self.totals.relevance[candidates])]

    def contenders(self, candidates: Indices, chosen: Indices) -> Indices:
        most, to_beat = np.empty(len(candidates)), -np.inf
        for span in spans(len(candidates), _CELLS_A_CALL // (len(chosen) * self._n_samples)):
            some = slice(*span)
            to_beat = _catch_up(*self._given, self.totals, self._n_terms, candidates[some], chosen, to_beat, most[some])
            self._workers.checkpoint()
        return (most >= to_beat).nonzero()[0]


@kernel
def _catch_up(
    counted: Counted,
    alone: Floats,
    to_bits: float,
    counts: Array,
    totals: Totals,
    n_terms: Indices,
    candidates: Indices,
    chosen: Indices,
    to_beat: float,
    most: Floats,
) -> float:
    """Fill in the `most` that each candidate could be worth, and return a lower bound on the best merit.

    `alone` holds the entropy that each column leaves if the least term counts, and otherwise each column's sum.
    """
    relevance, total, _, _, form, offset, doubt = totals
    count, spare = len(chosen), np.empty(_BYTE, np.int64)
    for place in range(len(candidates)):
        column = candidates[place]
        if form == LEAST and relevance[column] + doubt < to_beat:  # so is that of all the rest
            most[place:] = -np.inf
            break
        while True:
            most[place] = merit(form, offset, relevance[column], total[column], count, doubt)
            if most[place] < to_beat:
                break
            if n_terms[column] == count:
                to_beat = max(to_beat, merit(form, offset, relevance[column], total[column], count, -doubt))
                break
            other = chosen[n_terms[column]]
            if form == LEAST:
                term = alone[other] - left_by_pair(counted, other, column, counts)[0] * to_bits
            else:
                summed = sum_of_pair(counted, other, column, counts, spare)
                term = (summed - alone[column] + (counted.xlogx[-1] - alone[other])) * to_bits
            n_terms[column] += 1
            _add_term(totals, column, term, n_terms[column])
    return to_beat


@step
def _add_term(totals: Totals, column: int, term: float, number: int) -> None:
    at = np.uint64(column)
    if totals.form != LEAST:
        totals.total[at] = term if totals.form == LATEST else totals.total[at] + term
    elif term < totals.total[at] + 2 * totals.doubt:
        if term < totals.total[at] - 2 * totals.doubt:
            totals.first_least[at] = number
        totals.last_least[at], totals.total[at] = number, min(totals.total[at], term)


@tally.add_terms.twin
@kernel
def add_terms(totals: Totals, candidates: Indices, terms: Floats, count: int) -> Indices:
    relevance, total, _, _, form, offset, doubt = totals
    to_beat, places, n_places = -np.inf, np.empty(len(candidates), np.int64), 0
    for place in range(len(candidates)):
        _add_term(totals, candidates[place], terms[place], count)
        column = np.uint64(candidates[place])
        to_beat = max(to_beat, merit(form, offset, relevance[column], total[column], count, -doubt))
    for place in range(len(candidates)):
        column, places[np.uint64(n_places)] = np.uint64(candidates[place]), place
        n_places += merit(form, offset, relevance[column], total[column], count, doubt) >= to_beat
    return places[:n_places]
