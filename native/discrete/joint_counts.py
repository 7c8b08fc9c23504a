"""The joint counts of one variable with many others, as lists of the cells that are not empty."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.native.discrete.codes import code_type
from fsparity.native.discrete.counting_sort import sort_by_code
from fsparity.native.runtime.bits import popcount
from fsparity.native.runtime.jit import inline, kernel, variable
from fsparity.native.runtime.workers import Workers, spans

_MOST_PACKED_STATES = 8  # with more, one bit a state would take more room than the codes
_CELLS_PER_PIECE = 1 << 23
_MOST_PER_PIECE = 1 << 13
_FEWEST_PER_THREAD = 1 << 17

Measure = Callable[[Indices, Array, Indices], Floats]
"""From some slots, their cells (row, column, count) in row order and where each slot's start: a number for each."""


class Variable(NamedTuple):
    codes: Array
    n_states: int
    planes: Array
    """A bit set of rows for each state; empty if there are many states."""


@kernel
def _pack(codes: Array, plane_starts: Indices) -> Array:
    n_samples = codes.shape[1]
    planes = np.empty((plane_starts[-1], (n_samples + 63) // 64), np.uint64)
    for slot in range(len(codes)):
        for state in range(plane_starts[slot + 1] - plane_starts[slot]):
            for word in range(planes.shape[1]):
                bits = np.uint64(0)
                for bit in range(min(64, n_samples - 64 * word)):
                    bits |= np.uint64(codes[slot, np.uint64(64 * word + bit)] == state) << np.uint64(bit)
                planes[plane_starts[slot] + state, word] = bits
    return planes


@inline
def _put(cells: Array, filled: int, row: int, column: int, count: int) -> int:
    at = np.uint64(filled)
    cells[at, 0], cells[at, 1], cells[at, 2] = row, column, count
    return filled + (count > 0)


@kernel
def _cells_by_table(down: Array, n_down: int, across: Array, n_across: int, cells: Array, filled: int) -> int:
    table = np.zeros((n_down, n_across), np.int32)
    for row in range(len(down)):
        table[down[row], across[row]] += 1
    for state in range(n_down):
        for other in range(n_across):
            filled = _put(cells, filled, state, other, table[state, other])
    return filled


@kernel
def _cells_by_sorting(down: Array, n_down: int, across: Array, n_across: int, cells: Array, filled: int) -> int:
    """For tables with far more cells than rows."""
    order = sort_by_code(sort_by_code(np.arange(len(down)), across, n_across), down, n_down)
    state, other, count = down[order[0]], across[order[0]], 0
    for row in order:
        changed = (down[row] != state) | (across[row] != other)
        filled += changed
        state, other, count = down[row], across[row], 1 if changed else count + 1
        _put(cells, filled, state, other, count)
    return filled + 1


@kernel
def _count(
    pivot: Variable, codes: Array, n_states: Indices, planes: Array, plane_starts: Indices, slots: Indices, split: int
) -> tuple[Array, Indices]:
    """The pivot gives the rows against slots below `split`, and the columns against the rest."""
    n_samples, capacity = codes.shape[1], 1
    for slot in slots:
        capacity += min(n_samples, pivot.n_states * n_states[slot])
    cells, starts, filled = np.empty((capacity, 3), np.uint32), np.zeros(len(slots) + 1, np.int64), variable(0)
    pivot_planes = pivot.planes
    for place in range(len(slots)):
        slot = slots[place]
        pivot_down, first_plane = slot < split, plane_starts[slot]
        n_down, n_across = (pivot.n_states, n_states[slot]) if pivot_down else (n_states[slot], pivot.n_states)
        if len(pivot_planes) and plane_starts[slot + 1] > first_plane:
            for state in range(n_down):
                for other in range(n_across):
                    own = np.uint64(state if pivot_down else other)
                    theirs = np.uint64(first_plane + (other if pivot_down else state))
                    count = 0
                    for word in range(planes.shape[1]):
                        count += popcount(pivot_planes[own, word] & planes[theirs, word])
                    filled = _put(cells, filled, state, other, count)
        else:
            down, across = (pivot.codes, codes[slot]) if pivot_down else (codes[slot], pivot.codes)
            if n_down * n_across <= 4 * n_samples:
                filled = _cells_by_table(down, n_down, across, n_across, cells, filled)
            else:
                filled = _cells_by_sorting(down, n_down, across, n_across, cells, filled)
        starts[place + 1] = filled
    return cells, starts


def _plane_starts(n_states: Indices) -> Indices:
    return np.concatenate(([0], np.where(n_states <= _MOST_PACKED_STATES, n_states, 0).cumsum()))


class JointCounter:
    """Counts pairs by popcount, in a table or by sorting, whichever suits their numbers of states."""

    def __init__(self, codes: Array, n_states: Indices, labels: Indices, n_classes: int, workers: Workers) -> None:
        self._codes = np.ascontiguousarray(codes, np.promote_types(codes.dtype, code_type(n_classes)))
        self._n_states, self._workers = n_states, workers
        self._plane_starts = _plane_starts(n_states)
        self._planes = _pack(self._codes, self._plane_starts)
        classes = labels.astype(self._codes.dtype)
        self.target = Variable(classes, n_classes, _pack(classes[None], _plane_starts(np.array([n_classes]))))

    def variable(self, slot: int) -> Variable:
        planes = self._planes[self._plane_starts[slot] : self._plane_starts[slot + 1]]
        return Variable(self._codes[slot], int(self._n_states[slot]), planes)

    def measure(self, pivot: Variable, slots: Indices, split: int, measure: Measure) -> Floats:
        """`measure` of the pivot with each slot. It gives the rows against slots below `split`, else the columns."""

        def work(span: tuple[int, int]) -> Floats:
            piece = slots[span[0] : span[1]]
            counted = _count(pivot, self._codes, self._n_states, self._planes, self._plane_starts, piece, split)
            return measure(piece, *counted)

        n_samples = self._codes.shape[1]
        share = max(-(-len(slots) // self._workers.n_jobs), _FEWEST_PER_THREAD // n_samples)
        pieces = spans(len(slots), min(share, _MOST_PER_PIECE, _CELLS_PER_PIECE // n_samples))
        return np.concatenate(self._workers.map(work, pieces)) if pieces else np.empty(0)
