"""INTERACT (Zhao and Liu 2007): from the least relevant up, drop features that add too little consistency."""

import numpy as np

from fsparity.core import progress
from fsparity.core.arrays import Array, Indices
from fsparity.core.model.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.counting.counting_sort import sort_by_code
from fsparity.native.counting.partition import Partition, inconsistent_rows, refine, whole
from fsparity.native.evaluators.cfs.evaluator import CorrelationMerit
from fsparity.native.evaluators.uncertainty import Uncertainty
from fsparity.native.numerics.quicksort import ascending_order, descending_order
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers

_DEFAULT_THRESHOLD = 1e-4
_ONLY_VARIABLE = np.array([0])


def interact(uncertainty: Uncertainty, table: Table, params: Params, workers: Workers) -> Selection:
    threshold = params["threshold"] if params["threshold"] > 0 else _DEFAULT_THRESHOLD
    codes = uncertainty.codes
    variables = codes.variable_of[ascending_order(uncertainty.with_class())]
    variables = variables[variables >= 0]  # a constant feature contributes nothing
    unvisited, kept = _Unvisited(codes, variables, workers), whole(table.n_samples)
    current, contributions = unvisited.inconsistency(kept, 0), {}
    for place, variable in enumerate(variables):
        without = unvisited.inconsistency(kept, place + 1)
        if without - current < threshold:
            current = without
        else:
            contributions[codes.columns[variable]] = without - current
            kept = refine(kept, codes.values[variable], codes.n_states[variable], codes.labels)
        workers.checkpoint()
        progress.advance("Removing features", place + 1, len(variables))
    subset = np.array(sorted(contributions), np.int64)
    if params["locally_predictive"]:
        subset = CorrelationMerit(codes, params, workers).finished(subset)
        return Selection(subset=subset, order=subset)
    return Selection(subset=subset, order=subset[descending_order(np.array([contributions[kept] for kept in subset]))])


@kernel
def _last_differences(codes: Array, variables: Indices, rows: Indices) -> Indices:
    """For each row after the first, the last place in `variables` at which it differs from the row before, or -1."""
    differences = np.full(len(rows), -1)
    for at in range(1, len(rows)):
        place = len(variables) - 1
        while place >= 0 and codes[variables[place], rows[at]] == codes[variables[place], rows[at - 1]]:
            place -= 1
        differences[at] = place
    return differences


@kernel
def _groups_from(place: int, rows: Indices, differences: Indices) -> tuple[Array, int]:
    """Each row's group by the variables from `place` on, as the codes of one variable, and the number of groups."""
    groups, group = np.empty((1, len(rows)), np.uint32), 0
    for at in range(len(rows)):
        group += differences[at] >= place
        groups[0, np.uint64(rows[at])] = group
    return groups, group + 1


class _Unvisited:
    """The groups formed by the features not yet visited. One sort of the rows, last feature first, holds them all."""

    def __init__(self, codes: Codes, variables: Indices, workers: Workers) -> None:
        self._labels, self._rows = codes.labels, np.arange(len(codes.labels))
        for variable in variables:
            self._rows = sort_by_code(self._rows, codes.values[variable], codes.n_states[variable])
            workers.checkpoint()
        self._differences = _last_differences(codes.values, variables, self._rows)

    def inconsistency(self, kept: Partition, place: int) -> float:
        """The rate for the kept features together with those from `place` on."""
        groups, n_groups = _groups_from(place, self._rows, self._differences)
        inconsistent = inconsistent_rows(kept, groups, np.array([n_groups]), _ONLY_VARIABLE, self._labels)
        return int(inconsistent[0]) / len(self._labels)
