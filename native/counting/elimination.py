"""An elimination tracks the groups of rows that agree on some variables, while each in turn is dropped or kept."""

from typing import Protocol

import numpy as np

from fsparity.native.counting.code_lists import CodeLists, is_listed
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.twins import with_twin_unless
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Indices

_HALF = 32


class Elimination(Protocol):
    n_inconsistent: int
    """This many rows lie outside their group's majority class, when grouped by the variables not yet dropped."""

    def inconsistent_without(self, place: int) -> int:
        """Return what `n_inconsistent` would be without the variable at `place`.

        That variable must be the next in order, and a call of `drop` or `keep` must follow.
        """

    def drop(self, place: int) -> None: ...

    def keep(self, place: int) -> None: ...


@with_twin_unless(lambda codes: is_listed(codes.values))
def elimination(codes: Codes, variables: Indices, workers: Workers) -> Elimination:
    return _HashedElimination(codes, variables, workers)


class _Tags:
    """Each row gets a tag, which is equal for rows that agree on the variables added so far."""

    def __init__(self, n_samples: int) -> None:
        self.of_row, self._n_used = np.zeros(n_samples, np.int64), 1

    def add(self, rows: Array, codes: Array) -> None:
        distinct, places = np.unique(self.of_row[rows] << _HALF | codes, return_inverse=True)
        self.of_row[rows], self._n_used = self._n_used + places, self._n_used + len(distinct)


class _HashedElimination:
    """A hash table finds a group by its rows' values, as in the paper. A step touches only a variable's listed rows."""

    def __init__(self, codes: Codes, variables: Indices, workers: Workers) -> None:
        assert isinstance(codes.values, CodeLists)
        self._listed = [codes.values.of_one(variable) for variable in variables]
        self._kept, later, self._later_tags = _Tags(len(codes.labels)), _Tags(len(codes.labels)), []
        for rows, listed in reversed(self._listed):
            self._later_tags.append(later.of_row[rows])  # popped at that variable's turn
            later.add(rows, listed)
            workers.checkpoint()
        keys, self._group_of_row = np.unique(later.of_row, return_inverse=True)
        self._group_of_key = dict(zip(keys.tolist(), range(len(keys)), strict=True))
        self._counts = np.zeros((len(keys), codes.n_classes), np.int32)
        np.add.at(self._counts, (self._group_of_row, codes.labels), 1)
        self.n_inconsistent = len(codes.labels) - int(self._counts.max(axis=1).sum())

    def inconsistent_without(self, place: int) -> int:
        """Merge, on trial, the listed rows' groups with each other and with any group that has the usual code."""
        rows, _ = self._listed[place]
        keys, groups = self._keys(rows), self._group_of_row[rows]
        sources, first_rows = np.unique(groups, return_index=True)
        self._merged_keys, firsts, merger = np.unique(keys[first_rows], return_index=True, return_inverse=True)
        found = np.array([self._group_of_key.get(key, -1) for key in self._merged_keys.tolist()], np.int64)
        self._merged = self._counts[found] * (found >= 0)[:, None]
        apart = self._merged.max(axis=1).sum() + self._counts[sources].max(axis=1).sum()
        np.add.at(self._merged, merger, self._counts[sources])
        self._targets = np.where(found >= 0, found, sources[firsts])
        self._target_of_row = self._targets[merger[sources.searchsorted(groups)]]
        self._without = self.n_inconsistent + int(apart - self._merged.max(axis=1).sum())
        return self._without

    def drop(self, place: int) -> None:
        self._counts[self._targets], self._group_of_row[self._listed[place][0]] = self._merged, self._target_of_row
        self._group_of_key.update(zip(self._merged_keys.tolist(), self._targets.tolist(), strict=True))
        self.n_inconsistent = self._without
        self._later_tags.pop()

    def keep(self, place: int) -> None:
        rows, listed = self._listed[place]
        self._kept.add(rows, listed)
        self._group_of_key.update(zip(self._keys(rows).tolist(), self._group_of_row[rows].tolist(), strict=True))
        self._later_tags.pop()

    def _keys(self, rows: Array) -> Indices:
        """Return a key for each listed row of the current variable, made from the kept variables and the later ones."""
        return np.asarray(self._kept.of_row[rows] << _HALF | self._later_tags[-1])
