"""A partition is held as rows sorted by group. Groups of one class can never become inconsistent, so are left out."""

from functools import cached_property

import numpy as np

from fsparity.native.counting import partition
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.jit import kernel, routine, step
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Array, Indices

_CELLS_PER_PIECE = 1 << 22
_NO_SPLIT = np.array([-1])


def whole(codes: Codes) -> "SortedPartition":
    return SortedPartition(codes, np.arange(len(codes.labels)), np.array([0, len(codes.labels)]))


partition.whole.twin(whole)  # a decorator would widen its return type


class SortedPartition:
    def __init__(self, codes: Codes, rows: Indices, starts: Indices) -> None:
        """`rows` lists the groups in turn, each sorted by class. `starts` has each group's start, and then the end."""
        assert isinstance(codes.values, np.ndarray)
        self._codes, self._values, self._rows, self._starts = codes, codes.values, rows, starts
        self.is_consistent = len(rows) == 0

    @cached_property
    def n_inconsistent(self) -> int:
        return int(self.inconsistent_by(self._values, self._codes.n_states, _NO_SPLIT)[0])

    def refined(self, variable: int) -> "SortedPartition":
        own = self._values[variable], self._codes.n_states[variable]
        return SortedPartition(self._codes, *_refine(self._rows, self._starts, *own, self._codes.labels))

    def inconsistent_if_refined(self, variables: Indices, workers: Workers) -> Array:
        def work(span: tuple[int, int]) -> Indices:
            return self.inconsistent_by(self._values, self._codes.n_states, variables[slice(*span)])

        pieces = spans(len(variables), _CELLS_PER_PIECE // (len(self._rows) + 1))
        return workers.joined(work, pieces)

    def inconsistent_by(self, values: Array, n_states: Indices, variables: Indices) -> Indices:
        """Count the rows that would be inconsistent after a split by each of `variables`, coded as in `values`."""
        return _inconsistent_rows(self._rows, self._starts, values, n_states, variables, self._codes.labels)


@kernel
def _refine(rows: Indices, starts: Indices, codes: Array, n_states: int, labels: Indices) -> tuple[Indices, Indices]:
    """Split every group by one column's codes."""
    new_rows, new_starts = np.empty(len(rows) + 1, np.int64), np.zeros(len(rows) // 2 + 2, np.int64)
    sizes, places, seen = np.zeros(n_states, np.int64), np.empty(n_states, np.int64), np.empty(n_states, np.int64)
    first_label, last_label = np.empty(n_states, np.int64), np.empty(n_states, np.int64)
    n_groups = 0
    for group in range(len(starts) - 1):
        n_seen = 0
        for at in range(starts[group], starts[group + 1]):
            row = np.uint64(rows[np.uint64(at)])
            code = codes[row]
            if sizes[code] == 0:
                seen[n_seen], first_label[code] = code, labels[row]
                n_seen += 1
            sizes[code] += 1
            last_label[code] = labels[row]
        for code in seen[:n_seen]:
            places[code] = len(rows)  # the spare last place swallows the rows of pure groups
            if first_label[code] != last_label[code]:
                places[code] = new_starts[n_groups]
                n_groups += 1
                new_starts[n_groups] = places[code] + sizes[code]
            sizes[code] = 0
        for at in range(starts[group], starts[group + 1]):
            code = codes[np.uint64(rows[np.uint64(at)])]
            new_rows[np.uint64(places[code])] = rows[np.uint64(at)]
            places[code] += places[code] < len(rows)
    return new_rows[: new_starts[n_groups]], new_starts[: n_groups + 1]


@kernel
def _inconsistent_rows(
    rows: Indices, starts: Indices, codes: Array, n_states: Indices, variables: Indices, labels: Indices
) -> Indices:
    """Count the rows outside their group's majority once the groups are split by each of `variables`.

    -1 splits by nothing. `codes` is all variables by rows. A run is the rows of one class within one group.
    """
    run_ends, run_opens_group, n_runs = np.empty(len(rows), np.int64), np.empty(len(rows), np.bool_), 0
    unsplit = len(rows)
    for group in range(len(starts) - 1):
        run_start, longest = starts[group], 0
        for at in range(starts[group] + 1, starts[group + 1] + 1):
            if at == starts[group + 1] or labels[rows[at]] != labels[rows[at - 1]]:
                run_ends[n_runs], run_opens_group[n_runs] = at, run_start == starts[group]
                longest, run_start, n_runs = max(longest, at - run_start), at, n_runs + 1
        unsplit -= longest
    inconsistent = np.empty(len(variables), np.int64)
    for place in range(len(variables)):
        variable = variables[place]
        if variable < 0:
            inconsistent[place] = unsplit
        elif n_states[variable] <= 2:
            inconsistent[place] = len(rows) - _two_state_majority(
                rows, run_ends[:n_runs], run_opens_group, codes[variable]
            )
        else:
            majority = _majority(rows, run_ends[:n_runs], run_opens_group, codes[variable], n_states[variable])
            inconsistent[place] = len(rows) - majority
    return inconsistent


@step
def _two_state_majority(rows: Indices, run_ends: Indices, run_opens_group: Array, codes: Array) -> int:
    """Count the rows that have their group's majority class once a two-state variable has split the groups."""
    majority, most_zeros, most_ones, start = 0, 0, 0, 0
    for run in range(len(run_ends)):
        if run_opens_group[run]:
            majority, most_zeros, most_ones = majority + most_zeros + most_ones, 0, 0
        ones = 0
        for at in range(start, run_ends[run]):
            ones += int(codes[np.uint64(rows[np.uint64(at)])] != 0)
        most_zeros, most_ones = max(most_zeros, run_ends[run] - start - ones), max(most_ones, ones)
        start = run_ends[run]
    return majority + most_zeros + most_ones


@routine
def _majority(rows: Indices, run_ends: Indices, run_opens_group: Array, codes: Array, n_states: int) -> int:
    """Count the rows that have their group's majority class once any variable has split the groups."""
    # Stamping each state with the run that last saw it spares clearing all states for every run.
    stamps, counts, most = np.full(n_states, -1), np.zeros(n_states, np.int64), np.zeros(n_states, np.int64)
    majority, group_run, start = 0, 0, 0
    for run in range(len(run_ends)):
        group_run = run if run_opens_group[run] else group_run
        for at in range(start, run_ends[run]):
            code = codes[np.uint64(rows[np.uint64(at)])]
            count = counts[code] * (stamps[code] == run) + 1
            record = most[code] * (stamps[code] >= group_run)
            stamps[code], counts[code], most[code] = run, count, max(record, count)
            majority += count > record
        start = run_ends[run]
    return majority
