"""This module counts one variable, the pivot, jointly with many others, and lists the cells that are not empty."""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import numpy as np

from fsparity.native.counting.code_blocks import CodeBlocks, CodeTable, as_codes
from fsparity.native.counting.code_lists import CodeLists, code_type, is_listed
from fsparity.native.counting.stored import owners_of, spans_of_sizes, starts_of
from fsparity.native.runtime.jit import compiling
from fsparity.native.runtime.twins import with_twin_unless
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Floats, Indices

_CELLS_PER_PIECE = 1 << 18

CLASS = -1
"""Passing this as the pivot selects the target."""
DOWN, ACROSS, COUNT = range(3)
"""A cell has three fields: its row and its column in the table of joint counts, and its count."""

Measure = Callable[[Indices, Array, Indices], Floats]
"""A `Measure` returns a number for each of some variables.

Its arguments are the variables, their cells and the tables' starts. The cells are an array of cells by fields, table
after table and row after row. The last of the starts marks the end, and spare cells may follow it.
"""


class JointCounter(Protocol):
    def measure(self, pivot: int, variables: Indices, split: int, measure: Measure) -> Floats:
        """Apply `measure` to the pivot's table with each variable. The pivot runs down for those below `split`."""

    def joint_sums(self, pivot: int, variables: Indices, terms: Floats) -> Floats:
        """Sum `terms` at the counts of the pivot's table with each variable, in any order. `terms[0]` must be 0."""

    def own_sums(self, terms: Floats) -> Floats:
        """Sum `terms` at the counts of each variable's own states."""


def summing(terms: Floats) -> Measure:
    return lambda _, cells, starts: np.add.reduceat(terms[cells[: starts[-1], COUNT]], starts[:-1])


@with_twin_unless(lambda codes: not isinstance(codes, np.ndarray))
def joint_counter(
    codes: CodeTable, n_states: Indices, labels: Indices, n_classes: int, workers: Workers
) -> JointCounter:
    if isinstance(codes, CodeBlocks):
        return _BlockCounter(codes, labels, n_classes, workers)
    assert isinstance(codes, CodeLists)
    return _ListCounter(codes, n_states, labels, n_classes, workers)


@with_twin_unless(is_listed)
def every_pair(codes: CodeTable, n_states: Indices) -> tuple[Array, Indices]:
    """Return the cells and the starts of each variable's table with each one below it. The former runs down."""
    assert isinstance(codes, CodeLists)
    values, (high, low) = codes.dense(np.int32), np.tri(len(n_states), k=-1, dtype=bool).nonzero()
    widths, firsts = n_states[low].astype(np.int32), starts_of(n_states[high] * n_states[low])
    keys = values.take(high, axis=0) * widths[:, None] + values.take(low, axis=0) + firsts[:-1, None]
    counts = np.bincount(keys.ravel())
    filled = np.flatnonzero(counts)
    tables = owners_of(starts := filled.searchsorted(firsts))
    return np.column_stack((*np.divmod(filled - firsts[tables], widths[tables]), counts[filled])), starts


class _ListCounter:
    """This counter visits only the listed rows, since all the others have the variable's usual code."""

    def __init__(self, codes: CodeLists, n_states: Indices, labels: Indices, n_classes: int, workers: Workers) -> None:
        self._codes, self._n_states, self._workers = codes, n_states, workers
        self._labels, self._class_sizes = labels, np.bincount(labels, minlength=n_classes)

    def measure(self, pivot: int, variables: Indices, split: int, measure: Measure) -> Floats:
        states, totals = (self._labels, self._class_sizes) if pivot == CLASS else self._states_of(pivot)

        def work(span: tuple[int, int]) -> Floats:
            piece = variables[slice(*span)]
            return measure(piece, *self._count(states, totals, piece, piece < split))

        pieces = spans_of_sizes(self._codes.sizes(variables) + 4 * len(totals), _CELLS_PER_PIECE)
        return self._workers.joined(work, pieces)

    def joint_sums(self, pivot: int, variables: Indices, terms: Floats) -> Floats:
        return self.measure(pivot, variables, 0, summing(terms))

    def own_sums(self, terms: Floats) -> Floats:
        unsplit = _ListCounter(self._codes, self._n_states, np.zeros_like(self._labels), 1, self._workers)
        return unsplit.joint_sums(CLASS, np.arange(len(self._n_states)), terms)

    def _states_of(self, variable: int) -> tuple[Array, Indices]:
        """Return each row's state, and the number of rows in each state."""
        (rows, codes), usual = self._codes.of_one(variable), self._codes.usual[variable]
        states = np.full(self._codes.n_samples, usual, np.int32)
        states[rows], totals = codes, np.bincount(codes, minlength=self._n_states[variable])
        totals[usual] = len(states) - len(rows)
        return states, totals

    def _count(self, states: Array, totals: Indices, variables: Indices, pivot_down: Array) -> tuple[Array, Indices]:
        n_states, width = self._n_states[variables], len(totals)
        places, rows, codes = self._codes.of_several(variables)
        firsts, theirs = starts_of(n_states * width), states[rows]
        own_step, pivot_step = np.where(pivot_down, 1, width), np.where(pivot_down, n_states, 1)
        listed = firsts[places] + codes * own_step[places] + theirs * pivot_step[places]
        usual = (firsts[:-1] + self._codes.usual[variables] * own_step)[:, None] + np.arange(width) * pivot_step[
            :, None
        ]
        left_over = totals - np.bincount(places * width + theirs, minlength=usual.size).reshape(usual.shape)
        if firsts[-1] <= 4 * (len(listed) + usual.size):
            counts = np.bincount(listed, minlength=firsts[-1])
            counts[usual] = left_over
            keys = counts.nonzero()[0]
            counts = counts[keys]
        else:  # far more cells than rows
            keys, of_key = np.unique(np.append(listed, usual[left_over > 0]), return_inverse=True)
            counts = np.bincount(of_key, np.append(np.ones(len(listed)), left_over[left_over > 0]))
        starts, cells = keys.searchsorted(firsts), np.empty((len(keys), 3), np.uint32)
        sizes, n_across = np.diff(starts), np.where(pivot_down, n_states, width)
        cells[:, DOWN], cells[:, ACROSS] = np.divmod(keys - firsts[:-1].repeat(sizes), n_across.repeat(sizes))
        cells[:, COUNT] = counts
        return cells, starts


class _BlockCounter:
    """This counter has the pivot counted with each block where that lies. Only the counts come back, to be measured."""

    def __init__(self, codes: CodeBlocks, labels: Indices, n_classes: int, workers: Workers) -> None:
        self._codes, self._workers = codes, workers
        self._target: tuple[Array, int] = labels.astype(code_type(n_classes)), n_classes
        self._most_cells = codes.matrix.site.plan(len(labels), codes.counting_need)[0]

    def measure(self, pivot: int, variables: Indices, split: int, measure: Measure) -> Floats:
        if not len(variables):
            return np.empty(0)
        own = self._target if pivot == CLASS else (self._codes.of_one(pivot), int(self._codes.n_states[pivot]))
        ascending, places = np.unique(variables, return_inverse=True)
        matrix, n_states = self._codes.matrix[:, ascending], self._codes.n_states[ascending]
        pieces = matrix.spans(self._most_cells, stays_sparse=True)
        jobs = matrix.jobs(pieces, lambda start, stop: (n_states[start:stop], np.sum(ascending[start:stop] < split)))
        counted = matrix.site.map(matrix.on_blocks(partial(_counts_in_block, *own)), jobs, None, self._workers.map)
        measured = [
            measure(ascending[start + some], cells, starts)
            for (start, _), parts in zip(pieces, counted, strict=True)
            for some, cells, starts in parts
        ]
        return np.asarray(np.concatenate(measured)[places])

    def joint_sums(self, pivot: int, variables: Indices, terms: Floats) -> Floats:
        return self.measure(pivot, variables, 0, summing(terms))

    def own_sums(self, terms: Floats) -> Floats:
        unsplit = _BlockCounter(self._codes, np.zeros(len(self._target[0]), np.int64), 1, self._workers)
        return unsplit.joint_sums(CLASS, np.arange(len(self._codes.n_states)), terms)


def _counts_in_block(
    pivot: Array, n_pivot_states: int, block: Any, detail: tuple[Indices, int]
) -> list[tuple[Indices, Array, Indices]]:
    """Return what a `Measure` would be given for the block's variables. The pivot takes the place of the class."""
    (n_states, split), is_dense, parts = detail, isinstance(block, np.ndarray), []

    def keep(variables: Indices, cells: Array, starts: Indices) -> Floats:
        parts.append((variables, cells[: starts[-1]].copy(), starts))
        return np.empty(0)

    with compiling(is_dense):
        labels = pivot if is_dense else pivot.astype(np.int64)
        counter = joint_counter(as_codes(block), n_states, labels, n_pivot_states, Workers())
        counter.measure(CLASS, np.arange(len(n_states)), int(split), keep)
    return parts
