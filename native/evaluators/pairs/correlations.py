"""Ding and Peng (2005) measure a continuous feature's relevance by the F-test, and its redundancy by correlation."""

from collections.abc import Callable, Sequence

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.evaluators.ftest import Association, Variable, columns_of_pieces, piece_of, target_of
from fsparity.native.evaluators.pairs.measures import Quantities
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.tabular.table import Table


class Correlations:
    doubt = 0.0

    def __init__(self, table: Table, params: Params, workers: Workers) -> None:
        self._table, self._workers, self._columns = table, workers, columns_of_pieces(table)
        self._pieces = [*workers.map(lambda columns: piece_of(table, columns), self._columns, "Centring")]
        self.relevance = self._against(target_of(table), Association.f_statistic, np.arange(table.n_features))

    def beside(self, quantities: Quantities, chosen: int, columns: Indices) -> Sequence[Floats]:
        other = Variable(self._table.values[:, chosen].astype(np.float64), bool(self._table.n_levels[chosen]))
        return [self._against(other, Association.correlation, columns)]

    def _against(self, other: Variable, measure: Callable[[Association], Floats], columns: Indices) -> Floats:
        found, is_wanted = np.empty(self._table.n_features), np.zeros(self._table.n_features, bool)
        is_wanted[columns] = True

        def fill(at: int) -> None:
            if is_wanted[self._columns[at]].any():
                found[self._columns[at]] = measure(self._pieces[at].against(other))

        self._workers.map(fill, range(len(self._pieces)))
        return found[columns]
