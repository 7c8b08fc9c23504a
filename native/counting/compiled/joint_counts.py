"""These kernels find joint counts by popcount, in a table or by sorting, whichever suits the numbers of states."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from fsparity.native.counting import joint_counts
from fsparity.native.counting.code_lists import code_type
from fsparity.native.counting.compiled.counting_sort import sort_by_code
from fsparity.native.counting.joint_counts import ACROSS, CLASS, COUNT, DOWN, Measure, summing
from fsparity.native.runtime.instructions import bits_below, popcount
from fsparity.native.runtime.jit import at_run_time, kernel, routine, step
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Array, Floats, Indices

_MOST_PACKED_STATES = 8  # with more, one bit a state would take more room than the codes
_CELLS_PER_PIECE = 1 << 23
_MOST_PER_PIECE = 1 << 13
_FEWEST_PER_THREAD = 1 << 17


class Variable(NamedTuple):
    codes: Array
    """There is one code for each row."""
    n_states: int
    planes: Array
    """The shape is states by words, with a bit set for each row in the state. With many states the array is empty."""


@kernel
def _pack(codes: Array, plane_starts: Indices) -> Array:
    """Return the bit planes of all variables, one after the other. `codes` is variables by rows."""
    n_samples = codes.shape[1]
    planes = np.empty((plane_starts[-1], (n_samples + 63) // 64), np.uint64)
    for variable in range(len(codes)):
        own, first, n_planes = (
            codes[variable],
            plane_starts[variable],
            plane_starts[variable + 1] - plane_starts[variable],
        )
        for word in range(n_samples // 64):
            lower = np.uint64(0)
            for state in range(n_planes):
                up_to = bits_below(own, 64 * word, state + 1.0)
                planes[np.uint64(first + state), word], lower = up_to ^ lower, up_to
        if n_planes and n_samples % 64:
            planes[first : first + n_planes, -1] = 0
            for bit in range(n_samples % 64):
                planes[first + own[n_samples - n_samples % 64 + bit], -1] |= np.uint64(1) << np.uint64(bit)
    return planes


@step
def _put(cells: Array, filled: int, row: int, column: int, count: int) -> int:
    """Write a cell after the `filled` ones, and return how many are filled now. An empty cell does not count."""
    at = np.uint64(filled)
    cells[at, DOWN], cells[at, ACROSS], cells[at, COUNT] = row, column, count
    return filled + (count > 0)


@routine
def _cells_by_table(down: Array, n_down: int, across: Array, n_across: int, cells: Array, filled: int) -> int:
    table = np.zeros((n_down, n_across), np.int32)
    for row in range(len(down)):
        table[down[row], across[row]] += 1
    for state in range(n_down):
        for other in range(n_across):
            filled = _put(cells, filled, state, other, table[state, other])
    return filled


@routine
def _cells_by_sorting(down: Array, n_down: int, across: Array, n_across: int, cells: Array, filled: int) -> int:
    """Find the cells by sorting the rows, which suits a table with far more cells than there are rows."""
    order = sort_by_code(sort_by_code(np.arange(len(down)), across, n_across), down, n_down)
    state, other, count = down[order[0]], across[order[0]], 0
    for row in order:
        changed = (down[row] != state) | (across[row] != other)
        filled += changed
        state, other, count = down[row], across[row], 1 if changed else count + 1
        _put(cells, filled, state, other, count)
    return filled + 1


@step
def _add_cells(down: Variable, across: Variable, cells: Array, filled: int) -> int:
    """Write the cells of one table after the `filled` ones, and return how many are filled now."""
    if len(down.planes) and len(across.planes):
        for state in range(down.n_states):
            for other in range(across.n_states):
                count = 0
                for word in range(down.planes.shape[1]):
                    count += popcount(down.planes[state, word] & across.planes[other, word])
                filled = _put(cells, filled, state, other, count)
        return filled
    if down.n_states * across.n_states <= 4 * len(down.codes):
        return _cells_by_table(down.codes, down.n_states, across.codes, across.n_states, cells, filled)
    return _cells_by_sorting(down.codes, down.n_states, across.codes, across.n_states, cells, filled)


@kernel
def _count(
    pivot: Variable,
    codes: Array,
    n_states: Indices,
    planes: Array,
    plane_starts: Indices,
    variables: Indices,
    split: int,
) -> tuple[Array, Indices]:
    """Return the cells of the pivot's table with each of `variables`, and where each table starts.

    The pivot runs down its table with a variable below `split`, and across it with any other.
    """
    n_samples, capacity = codes.shape[1], 1
    for variable in variables:
        capacity += min(n_samples, pivot.n_states * n_states[variable])
    cells, starts, filled = np.empty((capacity, 3), np.uint32), np.zeros(len(variables) + 1, np.int64), at_run_time(0)
    for place in range(len(variables)):
        variable = variables[place]
        first, stop = plane_starts[variable], plane_starts[variable + 1]
        other = Variable(codes[variable], n_states[variable], planes[first:stop])
        down, across = (pivot, other) if variable < split else (other, pivot)
        starts[place + 1] = filled = _add_cells(down, across, cells, filled)
    return cells, starts


@joint_counts.every_pair.twin
def every_pair(codes: Array, n_states: Indices) -> tuple[Array, Indices]:
    plane_starts, n_tables = _plane_starts(n_states), len(codes) * (len(codes) - 1) // 2
    cells, starts = np.empty((int(n_states.sum()) ** 2 // 2 + 1, 3), np.uint32), np.zeros(n_tables + 1, np.int64)
    _count_every_pair(codes, n_states, _pack(codes, plane_starts), plane_starts, cells, starts)
    return cells, starts


@kernel
def _count_every_pair(
    codes: Array, n_states: Indices, planes: Array, plane_starts: Indices, cells: Array, starts: Indices
) -> None:
    table = 0
    for high in range(len(codes)):
        down = Variable(codes[high], n_states[high], planes[plane_starts[high] : plane_starts[high + 1]])
        for low in range(high):
            across = Variable(codes[low], n_states[low], planes[plane_starts[low] : plane_starts[low + 1]])
            starts[table + 1] = _add_cells(down, across, cells, starts[table])
            table += 1


class Packed(NamedTuple):
    planes: Array
    starts: Indices
    """Each variable's planes start at its entry here, and the last entry marks the end."""
    sizes: Indices
    """A plane's size is the number of rows that have its state."""


@step
def packed_sum(packed: Packed, pivot: int, variable: int, terms: Floats, left: Indices) -> float:
    """Sum `terms` at the joint counts, deriving their last row and column from the rest. `left` is working memory."""
    planes, plane_starts, sizes = packed
    summed, first, last = 0.0, plane_starts[np.uint64(pivot)], plane_starts[np.uint64(pivot + 1)] - 1
    for own in range(last - first + 1):
        left[own] = sizes[np.uint64(first + own)]
    for other in range(plane_starts[np.uint64(variable)], plane_starts[np.uint64(variable + 1)] - 1):
        theirs = np.uint64(other)
        rest = sizes[theirs]
        for own in range(last - first):
            count, at = 0, np.uint64(first + own)
            for word in range(planes.shape[1]):
                count += popcount(planes[at, word] & planes[theirs, word])
            summed, rest, left[own] = summed + terms[np.uint64(count)], rest - count, left[own] - count
        summed += terms[np.uint64(rest)]
        left[np.uint64(last - first)] -= rest
    for own in range(last - first + 1):
        summed += terms[np.uint64(left[own])]
    return summed


@kernel
def _joint_sums(packed: Packed, pivot: int, variables: Indices, terms: Floats) -> Floats:
    sums, left = np.empty(len(variables)), np.empty(_MOST_PACKED_STATES, np.int64)
    for place in range(len(variables)):
        sums[place] = packed_sum(packed, pivot, variables[place], terms, left)
    return sums


@kernel
def _sizes(planes: Array) -> Indices:
    sizes = np.zeros(len(planes), np.int64)
    for plane in range(len(planes)):
        for word in range(planes.shape[1]):
            sizes[plane] += popcount(planes[plane, word])
    return sizes


def _plane_starts(n_states: Indices) -> Indices:
    return np.concatenate(([0], np.where(n_states <= _MOST_PACKED_STATES, n_states, 0).cumsum()))


@joint_counts.joint_counter.twin
class DenseCounter:
    def __init__(self, codes: Array, n_states: Indices, labels: Indices, n_classes: int, workers: Workers) -> None:
        self.codes = np.ascontiguousarray(codes, np.promote_types(codes.dtype, code_type(n_classes)))
        self._n_states, self._workers = n_states, workers
        self._plane_starts = _plane_starts(n_states)
        self._planes = _pack(self.codes, self._plane_starts)
        classes = labels.astype(self.codes.dtype)
        self.target = Variable(classes, n_classes, _pack(classes[None], _plane_starts(np.array([n_classes]))))

    @cached_property
    def packed(self) -> Packed:
        return Packed(self._planes, self._plane_starts, _sizes(self._planes))

    @cached_property
    def _all_are_packed(self) -> bool:
        return bool(self._n_states.max() <= _MOST_PACKED_STATES)

    def joint_sums(self, pivot: int, variables: Indices, terms: Floats) -> Floats:
        if not self._all_are_packed:
            return self.measure(pivot, variables, 0, summing(terms))
        n_samples, packed = self.codes.shape[1], self.packed
        share = max(-(-len(variables) // self._workers.n_jobs), 32 * _FEWEST_PER_THREAD // n_samples)
        pieces = spans(len(variables), min(share, 16 * _CELLS_PER_PIECE // n_samples))
        return self._workers.joined(lambda span: _joint_sums(packed, pivot, variables[slice(*span)], terms), pieces)

    def own_sums(self, terms: Floats) -> Floats:
        if not self._all_are_packed:
            return np.array([terms[np.bincount(codes)].sum() for codes in self.codes])
        return np.add.reduceat(terms[self.packed.sizes], self._plane_starts[:-1])

    def _variable(self, variable: int) -> Variable:
        planes = self._planes[self._plane_starts[variable] : self._plane_starts[variable + 1]]
        return Variable(self.codes[variable], int(self._n_states[variable]), planes)

    def measure(self, pivot: int, variables: Indices, split: int, measure: Measure) -> Floats:
        own = self.target if pivot == CLASS else self._variable(pivot)

        def work(span: tuple[int, int]) -> Floats:
            piece = variables[span[0] : span[1]]
            counted = _count(own, self.codes, self._n_states, self._planes, self._plane_starts, piece, split)
            return measure(piece, *counted)

        n_samples = self.codes.shape[1]
        share = max(-(-len(variables) // self._workers.n_jobs), _FEWEST_PER_THREAD // n_samples)
        pieces = spans(len(variables), min(share, _MOST_PER_PIECE, _CELLS_PER_PIECE // n_samples))
        return self._workers.joined(work, pieces)
