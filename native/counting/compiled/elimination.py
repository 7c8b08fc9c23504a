"""Sorting the rows once, with the last variable as the main key, gives the groups for every stage of an elimination."""

import numpy as np

from fsparity.native.counting import elimination
from fsparity.native.counting.compiled.counting_sort import sort_by_code
from fsparity.native.counting.compiled.partition import whole
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Indices

_ONLY_VARIABLE = np.array([0])


@elimination.elimination.twin
class SortedElimination:
    def __init__(self, codes: Codes, variables: Indices, workers: Workers) -> None:
        assert isinstance(codes.values, np.ndarray)
        self._variables, self._kept, self._rows = variables, whole(codes), np.arange(len(codes.labels))
        for variable in variables:
            self._rows = sort_by_code(self._rows, codes.values[variable], codes.n_states[variable])
            workers.checkpoint()
        self._differences = _last_differences(codes.values, variables, self._rows)
        self.n_inconsistent = self._without = self.inconsistent_without(-1)

    def inconsistent_without(self, place: int) -> int:
        groups, n_groups = _groups_from(place + 1, self._rows, self._differences)
        self._without = int(self._kept.inconsistent_by(groups, np.array([n_groups]), _ONLY_VARIABLE)[0])
        return self._without

    def drop(self, place: int) -> None:
        self.n_inconsistent = self._without

    def keep(self, place: int) -> None:
        self._kept = self._kept.refined(self._variables[place])


@kernel
def _last_differences(codes: Array, variables: Indices, rows: Indices) -> Indices:
    """Return for each row the last place in `variables` at which it differs from the row before, or else -1."""
    differences = np.full(len(rows), -1)
    for at in range(1, len(rows)):
        place = len(variables) - 1
        while place >= 0 and codes[variables[place], rows[at]] == codes[variables[place], rows[at - 1]]:
            place -= 1
        differences[at] = place
    return differences


@kernel
def _groups_from(place: int, rows: Indices, differences: Indices) -> tuple[Array, int]:
    """Group the rows by the variables from `place` on. Return the groups as one variable's codes, and their number."""
    groups, group = np.empty((1, len(rows)), np.uint32), 0
    for at in range(len(rows)):
        group += differences[at] >= place
        groups[0, np.uint64(rows[at])] = group
    return groups, group + 1
