"""The information criteria get all their counts from a `PairCounter`, which reads the codes a column at a time.

A *sum* here adds x ln x over the counts of a table. With row weights, each count's term is its rows' weight times ln x.
The entropy that some columns leave in the class is their sum minus their sum with the class, in nats over all rows.
"""

from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from fsparity.blocks.matrix import Blocked
from fsparity.native.counting.code_blocks import CodeBlocks, CodeTable
from fsparity.native.counting.code_lists import CodeLists
from fsparity.native.counting.joint_counts import CLASS, JointCounter, joint_counter
from fsparity.native.counting.pair_rows import ALONE, DenseRows, ListedRows, Rows, unweighted_rows
from fsparity.native.counting.stored import stored_cells, stored_pieces
from fsparity.native.numerics.logarithm import xlogx_table
from fsparity.native.runtime.twins import with_twin_unless
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Array, Floats, Indices
from fsparity.tabular.table import Table

_CELLS_AT_ONCE = 1 << 18
_KEYS_A_CELL = 8


class Coded(NamedTuple):
    """`Coded` is a table of states that count from 0."""

    codes: CodeTable
    n_states: Indices
    labels: Indices
    n_classes: int
    weights: Floats | None = None


class PairCounter(Protocol):
    coded: Coded

    @property
    def joint(self) -> JointCounter:
        """Return the counter of two variables' whole tables, which knows no weights."""

    @property
    def rows(self) -> Rows:
        """Return what lists the rows of pairs, for arithmetic that depends on their order."""

    def sum_of(self, states: Array) -> float:
        """Return the sum of one variable, given its state in each row."""

    def sums(self, chosen: int, columns: Indices) -> Floats:
        """Return the sum of each column together with `chosen`, which may be `ALONE`."""

    def left(self, chosen: int, columns: Indices) -> Floats:
        """Return two rows: the entropy that each column leaves together with `chosen`, and the result of `sums`."""

    def left_within(self, groups: Indices, columns: Indices) -> Floats:
        """Return the entropy that each column leaves together with a variable that is given by its states."""

    def states(self, columns: Indices) -> Array:
        """Return the states of a few columns, as columns by rows."""


def counter_of(table: Table, workers: Workers) -> PairCounter:
    """Return the counter of a table whose values are states."""
    states = states_and_counts(table) if table.blocked is None else _states_in_blocks(table.blocked)
    return pair_counter(Coded(*states, table.labels, table.n_classes, table.weights), workers)


def _states_in_blocks(matrix: Blocked) -> tuple[CodeTable, Indices]:
    blocks = CodeBlocks.of_states(matrix)
    return blocks.joined() if matrix.site.gathers(blocks.bytes_if_joined) else blocks, blocks.n_states


def _needs_numpy(coded: Coded) -> bool:
    """Return whether the codes are lists or blocks, or have more states than the kernels keep counts for."""
    if not isinstance(coded.codes, np.ndarray) or coded.codes.itemsize > 1 or coded.n_classes > np.iinfo(np.uint8).max:
        return True
    return n_counts(coded) > 1 << 22


def n_counts(coded: Coded) -> int:
    """Return the size of a table of any two columns, where each cell has a count for each class and their total."""
    return int(coded.n_states.max()) ** 2 * (coded.n_classes + 1)


@with_twin_unless(_needs_numpy)
def pair_counter(coded: Coded, workers: Workers) -> PairCounter:
    return PlainCounter(coded, workers)


class PlainCounter:
    """On lists without weights, this counter takes time in proportion to the number of non-zero cells."""

    def __init__(self, coded: Coded, workers: Workers) -> None:
        self.coded, self.workers, self.xlogx = coded, workers, xlogx_table(len(coded.labels))

    @cached_property
    def joint(self) -> JointCounter:
        codes, n_states, labels, n_classes, _ = self.coded
        return joint_counter(codes, n_states, labels, n_classes, self.workers)

    @cached_property
    def rows(self) -> Rows:
        codes, _, labels, _, weights = self.coded
        if isinstance(codes, CodeLists):
            return ListedRows(codes, labels) if weights is None else DenseRows(codes.dense(np.uint32), labels)
        return DenseRows(codes, labels) if weights is not None else unweighted_rows(codes, labels)

    def sum_of(self, states: Array) -> float:
        counts, weights = np.bincount(states), self.coded.weights
        return float(self.xlogx[counts].sum() if weights is None else weights @ np.log(counts[states]))

    def sums(self, chosen: int, columns: Indices) -> Floats:
        if self.coded.weights is not None:
            return self._sums_within(self.groups_of(chosen), columns)
        if chosen == ALONE:
            return self.joint.own_sums(self.xlogx)[columns]
        return self.joint.joint_sums(chosen, columns, self.xlogx)

    def left(self, chosen: int, columns: Indices) -> Floats:
        return self._left(self.groups_of(chosen), columns)

    def left_within(self, groups: Indices, columns: Indices) -> Floats:
        return np.asarray(self._left(groups, columns)[0])

    def states(self, columns: Indices) -> Array:
        codes = self.coded.codes
        return codes.take(columns).dense(np.uint32) if isinstance(codes, CodeLists) else np.asarray(codes[columns])

    def groups_of(self, chosen: int) -> Indices:
        if chosen == ALONE:
            return np.zeros(len(self.coded.labels), np.int64)
        return np.asarray(self.states(np.array([chosen]))[0], np.int64)

    def _left(self, groups: Indices, columns: Indices) -> Floats:
        sums = self._sums_within(groups, columns)
        return np.array([sums - self._sums_within(groups * self.coded.n_classes + self.coded.labels, columns), sums])

    def _sums_within(self, groups: Indices, columns: Indices) -> Floats:
        codes, n_states, _, _, weights = self.coded
        groups, n_groups = numbered(groups)
        if not isinstance(codes, np.ndarray) and weights is None:
            return joint_counter(codes, n_states, groups, n_groups, self.workers).joint_sums(CLASS, columns, self.xlogx)

        def work(span: tuple[int, int]) -> Floats:
            some = columns[slice(*span)]
            widths = n_states[some] * n_groups
            keys = (widths.cumsum() - widths)[:, None] + self.states(some).astype(np.int64) * n_groups + groups
            cells = numbered(keys.ravel())[0].reshape(keys.shape)
            logs = np.log(np.bincount(cells.ravel()))[cells]
            return np.asarray(logs.sum(axis=1) if weights is None else logs @ weights)

        return self.workers.joined(work, spans(len(columns), _CELLS_AT_ONCE // len(groups)))


def numbered(keys: Indices) -> tuple[Indices, int]:
    """Number the distinct keys in ascending order. Return each key's number, and how many there are."""
    if (space := int(keys.max()) + 1) > _KEYS_A_CELL * len(keys):
        distinct, numbers = np.unique(keys, return_inverse=True)
        return numbers, len(distinct)
    occurs = np.zeros(space, bool)
    occurs[keys] = True
    distinct, numbers = np.flatnonzero(occurs), np.empty(space, np.int64)
    numbers[distinct] = np.arange(len(distinct))
    return numbers[keys], len(distinct)


@with_twin_unless(lambda table: table.is_sparse)
def states_and_counts(table: Table) -> tuple[CodeTable, Indices]:
    return listed_states(table)


def listed_states(table: Table) -> tuple[CodeLists, Indices]:
    """Return the states as lists, counted from 0, and each column's number of states."""
    parts, n_states = [], []
    for piece in stored_pieces(table):
        stored = stored_cells(table, *piece)
        states, (low, high) = stored.values.astype(np.int64), np.zeros((2, stored.width), np.int64)
        np.minimum.at(low, stored.columns, states)
        np.maximum.at(high, stored.columns, states)
        parts.append(
            CodeLists.of_cells(stored, states - low[stored.columns], -low, np.arange(len(low)), table.n_samples)
        )
        n_states.append(high - low + 1)
    return CodeLists.joined(parts), np.concatenate(n_states)
