"""Mutual information sums p(a, b) log(p(a, b) / (p(a) p(b))), in bits, over the pairs of states that occur.

This module follows the order of operations of mRMR's original, and like it uses the C library's logarithm.
"""

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.joint_counts import ACROSS, CLASS, COUNT, DOWN
from fsparity.native.counting.pair_counts import counter_of
from fsparity.native.counting.stored import opens_run, owners_of, starts_of
from fsparity.native.evaluators.pairs.information import Information
from fsparity.native.evaluators.pairs.measures import Quantities
from fsparity.native.numerics.logarithm import LN2, library_logs
from fsparity.native.numerics.sums import sums_by
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Floats, Indices
from fsparity.tabular.table import Table


class PengInformation:
    """This class gives the original's relevance and redundancy in a table whose values are states."""

    def __init__(self, table: Table, params: Params, workers: Workers) -> None:
        counter = counter_of(table, workers)
        self._joint, self._n_features = counter.joint, table.n_features
        self._shares = np.arange(table.n_samples + 1) / table.n_samples
        self._most_states = max(int(counter.coded.n_states.max()), table.n_classes)
        self.estimates = Information(counter)
        self.estimates.relevance = self._with(CLASS, np.arange(table.n_features), runs_down=True)

    def relevance(self, columns: Indices) -> Floats:
        return self.estimates.relevance[columns]

    def of_pairs(self, quantities: Quantities, chosen: Indices, columns: Indices) -> list[Floats]:
        """Count around the side that has fewer different columns, so as to take the fewest calls."""
        assert quantities == ("redundancy",)
        by_column = len(set(columns.tolist())) < len(set(chosen.tolist()))
        pivots, others = (columns, chosen) if by_column else (chosen, columns)
        order, redundancy = pivots.argsort(), np.empty(len(columns))
        for places in np.split(order, np.flatnonzero(opens_run(pivots[order]))[1:]):
            redundancy[places] = self._with(pivots[places[0]], others[places], runs_down=by_column)
        return [redundancy]

    def distinct(self, columns: Indices) -> Indices:
        return columns

    def _with(self, pivot: int, others: Indices, runs_down: bool) -> Floats:
        """Return the information of `pivot` with each of `others`. `runs_down` can change the last bit."""

        def measure(_columns: Indices, cells: Array, starts: Indices) -> Floats:
            return mutual_information(cells, starts, self._shares, self._most_states)

        return self._joint.measure(pivot, others, self._n_features * runs_down, measure)


@with_twin
def mutual_information(cells: Array, starts: Indices, shares: Floats, most_states: int) -> Floats:
    """Return the information of each table in `cells`, laid out as for a `Measure`. `shares[count]` is count / n."""
    tables, joint = owners_of(starts), shares[cells[:, COUNT]]
    rows = opens_run(tables, cells[:, DOWN]).cumsum() - 1
    columns = starts_of(np.maximum.reduceat(cells[:, ACROSS], starts[:-1]) + 1)[tables] + cells[:, ACROSS]
    ratios = (joint / sums_by(columns, joint, 0)[columns]) / sums_by(rows, joint, 0)[rows]
    return sums_by(tables, joint * library_logs(ratios), len(starts) - 1) / LN2
