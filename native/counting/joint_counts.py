"""This module counts one variable, the pivot, jointly with many others, and lists the cells that are not empty."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from fsparity.native.counting.code_lists import CodeLists, CodeTable, is_listed
from fsparity.native.counting.stored import spans_of_sizes, starts_of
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


@with_twin_unless(is_listed)
def joint_counter(
    codes: CodeTable, n_states: Indices, labels: Indices, n_classes: int, workers: Workers
) -> JointCounter:
    assert isinstance(codes, CodeLists)
    return _ListCounter(codes, n_states, labels, n_classes, workers)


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
