"""A partition groups the rows that agree on some variables, and counts those outside their group's majority class."""

from functools import cached_property
from typing import Protocol

import numpy as np

from fsparity.native.counting.code_lists import CodeLists, is_listed
from fsparity.native.counting.stored import opens_run, owners_of, ranges, spans_of_sizes, starts_of
from fsparity.native.numerics.sums import sums_by
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.twins import with_twin_unless
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Indices

_CELLS_PER_PIECE = 1 << 18


class Partition(Protocol):
    @property
    def n_inconsistent(self) -> int:
        """Return how many rows lie outside their group's majority class."""

    @property
    def is_consistent(self) -> bool:
        """Return True only if `n_inconsistent` is 0."""

    def refined(self, variable: int) -> "Partition":
        """Return the partition with every group split by the variable."""

    def inconsistent_if_refined(self, variables: Indices, workers: Workers) -> Array:
        """Return what `n_inconsistent` would be after a split by each of the variables."""


@with_twin_unless(lambda codes: is_listed(codes.values))
def whole(codes: Codes) -> Partition:
    """Return the partition that has all rows in one group."""
    assert isinstance(codes.values, CodeLists)
    _, cell_of_row, sizes = np.unique(codes.labels, return_inverse=True, return_counts=True)
    return _ListedPartition(codes.values, codes.n_states, cell_of_row, sizes, np.array([0, len(sizes)]))


class _ListedPartition:
    """This partition counts cells, the rows of one class in one group. A split moves only a variable's listed rows."""

    def __init__(
        self, codes: CodeLists, n_states: Indices, cell_of_row: Array, sizes: Indices, starts: Indices
    ) -> None:
        """`sizes` has each cell's number of rows. `starts` has each group's first cell, and then the end."""
        self._codes, self._n_states = codes, n_states
        self._cell_of_row, self._sizes, self._starts = cell_of_row, sizes, starts
        self._group_of_cell, self._majorities = owners_of(starts), np.maximum.reduceat(sizes, starts[:-1])
        self.n_inconsistent = len(cell_of_row) - int(self._majorities.sum())
        self.is_consistent = self.n_inconsistent == 0

    @cached_property
    def _is_mixed(self) -> Array:
        """Flag the cells of groups with several classes. Other groups can never be inconsistent, so are not split."""
        return np.asarray((np.add.reduceat(self._sizes, self._starts[:-1]) > self._majorities)[self._group_of_cell])

    def refined(self, variable: int) -> Partition:
        rows, codes = self._codes.of_one(variable)
        moves, n_cells = self._is_mixed[self._cell_of_row[rows]], len(self._sizes)
        rows, cells = rows[moves], self._cell_of_row[rows[moves]]
        keys = codes[moves].astype(np.int64) * n_cells + cells
        keys, new_cells, new_sizes = np.unique(keys, return_inverse=True, return_counts=True)
        new_starts = np.flatnonzero(opens_run(keys // n_cells, self._group_of_cell[keys % n_cells]))
        cell_of_row = self._cell_of_row.copy()
        cell_of_row[rows] = n_cells + new_cells
        sizes = np.append(self._sizes - np.bincount(cells, minlength=n_cells), new_sizes)
        starts = np.concatenate((self._starts[:-1], n_cells + new_starts, [len(sizes)]))
        return _ListedPartition(self._codes, self._n_states, cell_of_row, sizes, starts)

    def inconsistent_if_refined(self, variables: Indices, workers: Workers) -> Array:
        widest = int(np.diff(self._starts).max())
        pieces = spans_of_sizes(self._codes.sizes(variables) + 1, _CELLS_PER_PIECE // (1 + widest // 8))
        return self.n_inconsistent - workers.joined(lambda span: self._gains(variables[slice(*span)]), pieces)

    def _gains(self, variables: Indices) -> Array:
        """Return how many more rows would lie in a majority after a split by each variable."""
        places, rows, codes = self._codes.of_several(variables)
        first_states, n_cells, n_groups = starts_of(self._n_states[variables]), len(self._sizes), len(self._majorities)
        cells = self._cell_of_row[rows]
        keys = ((first_states[places] + codes) * n_cells + cells)[self._is_mixed[cells]]
        keys, n_moved = np.unique(keys, return_counts=True)
        if not len(keys):
            return np.zeros(len(variables))
        states, cells = np.divmod(keys, n_cells)
        places, groups = first_states.searchsorted(states, "right") - 1, self._group_of_cell[cells]
        new_starts = np.flatnonzero(opens_run(states, groups))
        in_new_groups = sums_by(places[new_starts], np.maximum.reduceat(n_moved, new_starts), len(variables))

        left, left_by = np.unique(places * n_groups + groups, return_inverse=True)
        left_places, left_groups = np.divmod(left, n_groups)
        widths = self._starts[left_groups + 1] - self._starts[left_groups]
        staying, firsts = self._sizes[ranges(self._starts[left_groups], widths)[1]], starts_of(widths)[:-1]
        np.subtract.at(staying, firsts[left_by] + cells - self._starts[groups], n_moved)
        lost = self._majorities[left_groups] - np.maximum.reduceat(staying, firsts)
        return in_new_groups - sums_by(left_places, lost, len(variables))
