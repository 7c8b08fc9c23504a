"""In CMIM (Fleuret 2004), a feature is worth the least that it tells of the class, alone or given any chosen one.

The feature of the greatest worth is chosen next, and of equal ones the first. Once none is worth anything, Tribuo
repeats one that it has chosen, whereas here the rest follow in column order.
"""

from typing import NamedTuple

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.stored import ranges
from fsparity.native.evaluators.pairs.exact import ExactInformation
from fsparity.native.evaluators.pairs.information import DOUBT, PairInformation, reported
from fsparity.native.evaluators.pairs.rows import ALONE
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table


class Estimates(NamedTuple):
    """Each array is by column. A column's term 0 is its relevance, and term t its information given the t-th choice."""

    worth: Floats
    """A column's worth is its least term so far, or -inf once the column is chosen."""
    n_terms: Indices
    first_least: Indices
    last_least: Indices
    """No term before `first_least` or after `last_least` can be the least."""


def cmim(information: PairInformation, table: Table, params: Params, workers: Workers) -> Selection:
    n_features, wanted = table.n_features, params["n_features_to_select"] or table.n_features
    estimates = Estimates(information.relevance.copy(), np.ones(n_features, np.int64), *np.zeros((2, n_features), int))
    exact = _ExactWorth(information.exact, estimates)
    ranking, criterion = np.full(wanted, information.most_relevant()), np.zeros(wanted)
    for count in range(1, wanted + 1):
        criterion[count - 1], estimates.worth[ranking[count - 1]] = estimates.worth[ranking[count - 1]], -np.inf
        if count == wanted:
            break
        contenders = find_contenders(information, estimates, ranking[:count], workers)
        if (best := exact.best(information.exact.distinct(contenders), ranking[:count])) is None:
            ranking[count:] = np.flatnonzero(estimates.worth > -np.inf)[: wanted - count]
            break
        ranking[count] = best
        progress.advance("Ranking", count + 1, wanted)
    return Selection(ranking=ranking, criterion=reported(criterion), relevance=reported(information.relevance[ranking]))


@with_twin
def find_contenders(information: PairInformation, estimates: Estimates, selected: Indices, workers: Workers) -> Indices:
    return among_all(information, estimates, selected)


def among_all(information: PairInformation, estimates: Estimates, selected: Indices) -> Indices:
    """Give every column its term for the latest chosen feature, and return the columns that may be the best."""
    columns = np.flatnonzero(estimates.worth > -np.inf)
    terms, worth = information.conditional(selected[-1], columns), estimates.worth[columns]
    estimates.first_least[columns[terms < worth - DOUBT]] = len(selected)
    estimates.last_least[columns[terms < worth + DOUBT]] = len(selected)
    estimates.worth[columns] = np.minimum(worth, terms)
    return np.flatnonzero(estimates.worth >= estimates.worth.max() - DOUBT)


class _ExactWorth:
    def __init__(self, exact: ExactInformation, estimates: Estimates) -> None:
        self._exact, self._estimates = exact, estimates
        self._worth, self._n_terms = np.full(len(estimates.worth), np.inf), np.zeros(len(estimates.worth), np.int64)

    def best(self, contenders: Indices, selected: Indices) -> int | None:
        """Return the best contender, or None if none is worth anything.

        One exact term usually shows that a column is worth nothing, so that term is computed first.
        """
        if len(contenders) == 1 and self._estimates.worth[contenders[0]] > DOUBT:
            return int(contenders[0])
        given, (worth, _, first_least, last_least) = np.append(ALONE, selected), self._estimates
        for last in (first_least, last_least) if worth[contenders[0]] <= 2 * DOUBT else (last_least,):
            first = np.maximum(first_least[contenders], self._n_terms[contenders])
            places, terms = ranges(first, np.maximum(last[contenders] + 1 - first, 0))
            np.minimum.at(self._worth, contenders[places], self._exact.conditional(contenders[places], given[terms]))
            self._n_terms[contenders] = np.maximum(self._n_terms[contenders], last[contenders] + 1)
            contenders = contenders[self._worth[contenders] > 0]
        return int(contenders[self._worth[contenders].argmax()]) if len(contenders) else None
