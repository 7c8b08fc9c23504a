"""This module computes entropy and information as FEAST's MIToolbox does, to the last bit, for many tables at once.

Every probability is a whole count over the number of rows. A sum runs over the occupied cells, with the second variable
in the outer loop. A pair of variables is numbered in the order in which its combinations first appear.
"""

from typing import NamedTuple

import numpy as np

from fsparity.native.counting.pair_counts import numbered
from fsparity.native.numerics.logarithm import LN2, library_logs
from fsparity.native.numerics.sums import sums_by
from fsparity.native.runtime.twins import with_twin
from fsparity.plumbing.arrays import Array, Floats, Indices


class Tables(NamedTuple):
    """`Tables` holds the rows of several small tables, one after the other. A variable has a state for each entry."""

    owners: Indices
    """Each entry belongs to this table."""
    counts: Array | None
    """An entry stands for this many rows, or for one if the field is None."""
    weights: Floats | None
    n_samples: int

    def pair(self, first: Indices, second: Indices) -> Indices:
        return paired(self, first, second)

    def information(self, first: Indices, second: Indices) -> Floats:
        return cell_sums(self, first, second, 2)

    def entropy(self, first: Indices, second: Indices) -> Floats:
        return 0.0 - cell_sums(self, first, second, 0)

    def entropy_given(self, first: Indices, given: Indices) -> Floats:
        return 0.0 - cell_sums(self, first, given, 1)

    def information_given(self, first: Indices, second: Indices, given: Indices) -> Floats:
        return self.entropy_given(first, given) - self.entropy_given(first, self.pair(second, given))


@with_twin
def paired(tables: Tables, first: Indices, second: Indices) -> Indices:
    cells, n_cells = _cells(tables, first, second)
    firsts, places = np.full(n_cells, len(cells)), np.arange(len(cells))
    np.minimum.at(firsts, cells, places)
    numbers = (firsts[cells] == places).cumsum()
    starts = tables.owners.searchsorted(np.arange(tables.owners[-1] + 1))
    return np.asarray(numbers[firsts[cells]] - numbers[starts][tables.owners])


@with_twin
def cell_sums(tables: Tables, first: Indices, second: Indices, n_divisions: int) -> Floats:
    """Sum p ln r over each table's cells, in bits. With 0, 1 or 2 divisions r is p, p / p(b) or (p / p(a)) / p(b)."""
    cells, n_cells = _cells(tables, first, second)
    counts, entries = np.bincount(cells, tables.counts), np.empty(n_cells, np.int64)
    entries[cells] = np.arange(len(cells))
    ratios = joint = counts / tables.n_samples
    for states in (first, second)[2 - n_divisions :]:
        groups = numbered(tables.owners * (states.max() + 1) + states)[0]
        ratios = ratios / (np.bincount(groups, tables.counts)[groups[entries]] / tables.n_samples)
    # A weight is no count of rows. Each term is scaled by the mean weight in its cell, as Guiaşu (1977) has it.
    scaled = joint if tables.weights is None else sums_by(cells, tables.weights, n_cells) / counts * joint
    return sums_by(tables.owners[entries], scaled * library_logs(ratios), 0) / LN2


def _cells(tables: Tables, first: Indices, second: Indices) -> tuple[Indices, int]:
    return numbered((tables.owners * (second.max() + 1) + second) * (first.max() + 1) + first)
