"""This module computes the entropies of pairs of variables, spreading missing values over the others as Weka does."""

from functools import partial
from typing import NamedTuple

import numpy as np

from fsparity.native.counting.joint_counts import CLASS, joint_counter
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


class Pairing(NamedTuple):
    n_levels: Indices
    """Every variable has its number of levels here."""
    pivot_levels: int
    split: int
    missing_separate: bool
    xlogx: Floats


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

    def _measure(self, pivot: int, pivot_levels: int, variables: Indices, split: int) -> Floats:
        pairing = Pairing(self._codes.n_levels, pivot_levels, split, self._missing_separate, self._codes.xlogx)
        return self._counter.measure(pivot, variables, split, partial(entropies, pairing, self._workers)).reshape(-1, 3)


@with_twin
def entropies(pairing: Pairing, workers: Workers, variables: Indices, cells: Array, starts: Indices) -> Floats:
    """Compute each entropy as the sum of x ln x over a table's rows, columns or cells, less x ln x of its total."""
    levels, pivot_down, xlogx = pairing.n_levels[variables], variables < pairing.split, pairing.xlogx
    shapes = np.where(pivot_down, pairing.pivot_levels, levels), np.where(pivot_down, levels, pairing.pivot_levels)
    tables = JointTables(cells, starts, *shapes)
    of_rows, of_cells, column_totals = tables.sums(xlogx, not pairing.missing_separate, workers)
    table_of_column = owners_of(tables.column_starts)
    of_total = xlogx_of_all(sums_by(table_of_column, column_totals, len(variables)), xlogx)
    across = sums_by(table_of_column, xlogx_of_all(column_totals, xlogx), len(variables)) - of_total
    return np.column_stack((of_rows - of_total, across, across - (of_cells - of_rows)))
