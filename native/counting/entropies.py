"""This module computes the entropies of pairs of variables, spreading missing values over the others as Weka does."""

from typing import NamedTuple

import numpy as np

from fsparity.native.counting.joint_counts import CLASS, every_pair, joint_counter
from fsparity.native.counting.spreading import JointTables
from fsparity.native.counting.stored import owners_of
from fsparity.native.numerics.logarithm import xlogx_of_all
from fsparity.native.numerics.sums import sums_by
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Floats, Indices

NEGLIGIBLE = 1e-6
"""Weka takes a smaller entropy, in the units of `PairEntropies`, to be 0."""


class Shapes(NamedTuple):
    """Each table has here the numbers of levels of its two variables."""

    down: Indices
    across: Indices


class PairEntropies:
    """This class describes each pair of variables by three numbers, in nats times minus the number of rows.

    They are the entropy of the variable that runs down the pair's table, that of the one across, and their mutual
    information. Which one runs down shows in the last bit, so callers choose.
    """

    def __init__(self, codes: Codes, workers: Workers, missing_separate: bool) -> None:
        self._codes, self._missing_separate, self._workers = codes, missing_separate, workers
        self._counter = joint_counter(codes.values, codes.n_states, codes.labels, codes.n_classes, workers)

    def with_class(self) -> Floats:
        """Return the entropies of every variable with the class. The variable runs down each table."""
        return self._measure(CLASS, self._codes.n_classes, np.arange(len(self._codes.columns)), 0)

    def between(self, variable: int, others: Indices, split: int) -> Floats:
        """Return the entropies of `variable` with `others`. It runs down if the other is below `split`, else across."""
        return self._measure(variable, int(self._codes.n_levels[variable]), others, split)

    def among(self, high: Indices, low: Indices) -> Floats:
        """Return the entropies of every pair, as `every_pair` lists them. The `high` variable runs down."""
        codes = self._codes
        return self._of_tables(
            Shapes(codes.n_levels[high], codes.n_levels[low]), *every_pair(codes.values, codes.n_states)
        )

    def _measure(self, pivot: int, pivot_levels: int, variables: Indices, split: int) -> Floats:
        def measure(some: Indices, cells: Array, starts: Indices) -> Floats:
            levels, pivot_down = self._codes.n_levels[some], some < split
            down = np.where(pivot_down, pivot_levels, levels)
            return self._of_tables(Shapes(down, levels + pivot_levels - down), cells, starts)

        return self._counter.measure(pivot, variables, split, measure).reshape(-1, 3)

    def _of_tables(self, shapes: Shapes, cells: Array, starts: Indices) -> Floats:
        return entropies(shapes, cells, starts, self._missing_separate, self._codes.xlogx, self._workers)


@with_twin
def entropies(
    shapes: Shapes, cells: Array, starts: Indices, missing_separate: bool, xlogx: Floats, workers: Workers
) -> Floats:
    """Compute each entropy as the sum of x ln x over a table's rows, columns or cells, less x ln x of its total."""
    tables, n_tables = JointTables(cells, starts, *shapes), len(shapes.down)
    of_rows, of_cells, column_totals = tables.sums(xlogx, not missing_separate, workers)
    table_of_column = owners_of(tables.column_starts)
    of_total = xlogx_of_all(sums_by(table_of_column, column_totals, n_tables), xlogx)
    across = sums_by(table_of_column, xlogx_of_all(column_totals, xlogx), n_tables) - of_total
    return np.column_stack((of_rows - of_total, across, across - (of_cells - of_rows)))
