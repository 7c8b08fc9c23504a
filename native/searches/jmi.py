"""JMI (Yang and Moody 1999) chooses next the feature whose pairs with the chosen ones tell most about the class.

The information of those pairs is summed, and of equal sums the first wins.
"""

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.stored import ranges
from fsparity.native.evaluators.pairs.exact import ExactInformation
from fsparity.native.evaluators.pairs.information import DOUBT, PairInformation, reported
from fsparity.native.numerics.sums import sums_by
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table


def jmi(information: PairInformation, table: Table, params: Params, workers: Workers) -> Selection:
    wanted = params["n_features_to_select"] or table.n_features
    ranking = np.full(wanted, information.most_relevant())
    criterion, exact = information.relevance[ranking], _ExactSums(information.exact, table.n_features)
    candidates, sums = np.delete(np.arange(table.n_features), ranking[0]), np.zeros(table.n_features - 1)
    for count in range(1, wanted):
        sums += information.joint(ranking[count - 1], candidates)
        contenders = information.exact.distinct(candidates[sums >= sums.max() - DOUBT * count])
        ranking[count] = contenders[exact.of(contenders, ranking[:count]).argmax() if len(contenders) > 1 else 0]
        place = candidates.searchsorted(ranking[count])
        criterion[count], candidates, sums = sums[place] / count, np.delete(candidates, place), np.delete(sums, place)
        progress.advance("Ranking", count + 1, wanted)
    return Selection(ranking=ranking, criterion=reported(criterion), relevance=reported(information.relevance[ranking]))


class _ExactSums:
    """This keeps each column's exact sum, in the order of selection, and brings it up to date on request."""

    def __init__(self, exact: ExactInformation, n_features: int) -> None:
        self._exact, self._sums, self._n_summed = exact, np.zeros(n_features), np.zeros(n_features, np.int64)

    def of(self, columns: Indices, selected: Indices) -> Floats:
        places, steps = ranges(self._n_summed[columns], len(selected) - self._n_summed[columns])
        terms = np.append(self._sums[columns], self._exact.joint(columns[places], selected[steps]))
        self._sums[columns] = sums_by(np.append(np.arange(len(columns)), places), terms, len(columns))
        self._n_summed[columns] = len(selected)
        return self._sums[columns]
