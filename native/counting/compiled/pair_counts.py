"""These kernels count columns of bytes beside a chosen column, or within any groups of rows."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from fsparity.native.counting import pair_counts
from fsparity.native.counting.code_blocks import CodeTable
from fsparity.native.counting.compiled.joint_counts import DenseCounter, Packed
from fsparity.native.counting.compiled.pair_sums import Counted, cell_of, left_by_pair, log_of, suits_popcount
from fsparity.native.counting.pair_counts import Coded, PlainCounter, n_counts, numbered
from fsparity.native.counting.pair_rows import ALONE, DenseRows, PairRows, Rows
from fsparity.native.counting.stored import owners_of, starts_of
from fsparity.native.runtime.blocks import read_only
from fsparity.native.runtime.instructions import popcount
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Array, Floats, Indices
from fsparity.tabular.table import Table

_CELLS_PER_PIECE = 1 << 26
_FEWEST_PER_THREAD = 1 << 22
_SIDE_BY_SIDE = 4


@pair_counts.states_and_counts.twin
def dense_states(table: Table) -> tuple[CodeTable, Indices]:
    return table.values.T, table.values.max(axis=0).astype(np.int64) + 1


@pair_counts.pair_counter.twin
class ByteCounter(PlainCounter):
    def __init__(self, coded: Coded, workers: Workers) -> None:
        super().__init__(coded, workers)
        joint = self.joint
        assert isinstance(joint, DenseCounter)
        planes, starts, sizes = joint.packed
        if not sizes.all():  # drop unused states, such as those between the codes -2, 0 and 2
            planes, starts = planes.compress(sizes > 0, axis=0), np.append(0, (sizes > 0).cumsum())[starts]
        columns = read_only(joint.codes), coded.n_states, Packed(planes, starts, sizes[sizes > 0])
        weights = np.array(() if coded.weights is None else coded.weights, np.float64)
        self.counted = Counted(*columns, *joint.target, self.xlogx, weights)
        self._most_states, self._n_counts = int(coded.n_states.max()), n_counts(coded)
        self._are_packed = bool(np.diff(starts).all() and len(joint.target.planes) and not len(weights))

    def new_counts(self) -> Array:
        return np.zeros(self._n_counts, np.int32)

    @cached_property
    def rows(self) -> Rows:
        return DenseRows(self.counted.codes, self.coded.labels) if len(self.counted.weights) else _DistinctRows(self)

    def sums(self, chosen: int, columns: Indices) -> Floats:
        if self._are_packed:
            return super().sums(chosen, columns)
        if self._suit_tables(groups := self.groups_of(chosen)):
            return np.asarray(self._by_tables(groups, 1, columns)[1])
        return np.asarray(self.left(chosen, columns)[1])

    def left(self, chosen: int, columns: Indices) -> Floats:
        if not self._are_packed and self._suit_tables(groups := self.groups_of(chosen)):
            return self._by_tables(groups, self.coded.n_classes, columns)
        return self._in_pieces(lambda some: _left_by_each(self.counted, chosen, some, self.new_counts()), columns).T

    def left_within(self, groups: Indices, columns: Indices) -> Floats:
        """Visit only the groups that hold several classes, as the others leave no entropy."""
        if self._suit_tables(groups):
            return np.asarray(self._by_tables(groups, self.coded.n_classes, columns)[0])
        cells = numbered(groups * self.coded.n_classes + self.coded.labels)[0]
        rows = np.flatnonzero(np.bincount(cells)[cells] < np.bincount(groups)[groups])
        rows, sizes = rows[groups[rows].argsort(kind="stable")], np.bincount(groups[rows])
        given = self.counted, rows, starts_of(sizes[sizes > 0])
        return self._in_pieces(lambda some: _left_in_groups(*given, some, self.new_counts()), columns)

    def _suit_tables(self, groups: Indices) -> bool:
        """Return whether a table of the groups, the classes and a column has fewer cells than there are rows."""
        size = (int(groups.max()) + 1) * self.coded.n_classes * self._most_states
        return size <= len(groups)

    def _by_tables(self, groups: Indices, n_classes: int, columns: Indices) -> Floats:
        """Do as `left` does. With `n_classes` 1 the class is not counted."""
        offsets = ((groups * n_classes + self.coded.labels % n_classes) * self._most_states).astype(np.uint32)
        shape = int(groups.max()) + 1, n_classes, self._most_states
        codes, weights = self.counted.codes, self.counted.weights
        if len(weights):
            given = codes, offsets, weights, *shape
            return self._in_pieces(lambda some: _left_by_weighted_tables(*given, some, self.xlogx), columns).T
        return self._in_pieces(lambda some: _left_by_tables(codes, offsets, *shape, some, self.xlogx), columns).T

    def _in_pieces(self, work: Callable[[Indices], Floats], columns: Indices) -> Floats:
        n_samples = len(self.coded.labels)
        share = max(-(-len(columns) // self.workers.n_jobs), _FEWEST_PER_THREAD // n_samples)
        pieces = spans(len(columns), min(share, _CELLS_PER_PIECE // n_samples))
        return self.workers.joined(lambda span: work(columns[slice(*span)]), pieces)


@kernel
def _left_by_each(counted: Counted, chosen: int, columns: Indices, counts: Array) -> Floats:
    found = np.empty((len(columns), 2))
    for place in range(len(columns)):
        other = columns[place] if chosen == ALONE else chosen
        found[place, 0], found[place, 1] = left_by_pair(counted, other, columns[place], counts)
    return found


@kernel
def _left_by_tables(
    codes: Array, offsets: Array, n_groups: int, n_classes: int, n_states: int, columns: Indices, xlogx: Floats
) -> Floats:
    """Count a few columns in one pass over the rows, so that no count waits for the one before it."""
    found, last = np.empty((len(columns), 2)), len(columns) - 1
    tables = np.zeros((_SIDE_BY_SIDE, n_groups * n_classes * n_states), np.uint32)
    for first in range(0, len(columns), _SIDE_BY_SIDE):
        a, b = codes[columns[first]], codes[columns[min(first + 1, last)]]
        c, d = codes[columns[min(first + 2, last)]], codes[columns[min(first + 3, last)]]
        of_a, of_b, of_c, of_d = tables[0], tables[1], tables[2], tables[3]
        for row in range(len(offsets)):
            offset = np.uint64(offsets[row])
            of_a[offset + a[row]] += 1
            of_b[offset + b[row]] += 1
            of_c[offset + c[row]] += 1
            of_d[offset + d[row]] += 1
        for place in range(first, min(first + _SIDE_BY_SIDE, len(columns))):
            table, left, summed = tables[place - first], 0.0, 0.0
            for group in range(n_groups):
                for state in range(n_states):
                    total, of_classes = np.uint64(0), 0.0
                    for label in range(n_classes):
                        count = table[np.uint64((group * n_classes + label) * n_states + state)]
                        total, of_classes = total + count, of_classes + xlogx[count]
                    left, summed = left + (xlogx[total] - of_classes), summed + xlogx[total]
            found[place, 0], found[place, 1] = left, summed
        tables.fill(0)
    return found


@kernel
def _left_by_weighted_tables(
    codes: Array,
    offsets: Array,
    weights: Floats,
    n_groups: int,
    n_classes: int,
    n_states: int,
    columns: Indices,
    xlogx: Floats,
) -> Floats:
    found = np.empty((len(columns), 2))
    for place in range(len(columns)):
        own, table = codes[columns[place]], np.zeros(n_groups * n_classes * n_states, np.complex128)
        for row in range(len(offsets)):
            table[np.uint64(offsets[row]) + own[row]] += complex(1, weights[row])  # a count and a weight in one step
        left = summed = 0.0
        for group in range(n_groups):
            for state in range(n_states):
                total, of_classes = 0j, 0.0
                for label in range(n_classes):
                    cell = table[(group * n_classes + label) * n_states + state]
                    total, of_classes = total + cell, of_classes + cell.imag * log_of(max(int(cell.real), 1), xlogx)
                of_all = total.imag * log_of(max(int(total.real), 1), xlogx)
                left, summed = left + (of_all - of_classes), summed + of_all
        found[place, 0], found[place, 1] = left, summed
    return found


@kernel
def _left_in_groups(counted: Counted, rows: Indices, starts: Indices, columns: Indices, counts: Array) -> Floats:
    """Return the entropy that each column leaves in the groups, whose `rows` begin at `starts`."""
    found, n_classes, xlogx, weights = np.empty(len(columns)), counted.n_classes, counted.xlogx, counted.weights
    own, of_all = np.empty(len(rows), np.uint32), np.empty(len(rows), np.uint32)
    for place in range(len(columns)):
        codes, left = counted.codes[columns[place]], 0.0
        for group in range(len(starts) - 1):
            start, stop = np.uint64(starts[group]), np.uint64(starts[group + 1])
            for at in range(start, stop):
                row = np.uint64(rows[at])
                cell = int(codes[row]) * (n_classes + 1)
                own[at], of_all[at] = cell + int(counted.labels[row]), cell + n_classes
                counts[own[at]] += 1
                counts[of_all[at]] += 1
            if len(weights):
                for at in range(start, stop):
                    left += weights[rows[at]] * (log_of(counts[of_all[at]], xlogx) - log_of(counts[own[at]], xlogx))
            for at in range(start, stop):
                if not len(weights):
                    left += xlogx[np.uint64(counts[of_all[at]])] - xlogx[np.uint64(counts[own[at]])]
                counts[own[at]] = counts[of_all[at]] = 0
        found[place] = left
    return found


class _DistinctRows:
    """This class lists only the first row of each combination of two states and a class."""

    def __init__(self, counter: ByteCounter) -> None:
        self._counted, self._counts, self.labels = counter.counted, counter.new_counts(), counter.coded.labels

    def most_rows(self, columns: Indices, selected: Indices) -> int:
        n_states = self._counted.n_states
        return min(len(self.labels), int((n_states[columns] * n_states[selected]).max()) * self._counted.n_classes)

    def of_pairs(self, columns: Indices, selected: Indices) -> PairRows:
        entries = np.empty((4, len(columns) * self.most_rows(columns, selected)), np.int64)
        starts = _first_rows(self._counted, columns.copy(), selected.copy(), self._counts, entries)
        return PairRows(owners_of(starts), *entries[:, : starts[-1]])


@kernel
def _first_rows(counted: Counted, columns: Indices, selected: Indices, counts: Array, entries: Indices) -> Indices:
    """Fill in the fields of `PairRows` but the first, and return where each pair's entries start."""
    (planes, plane_starts, _), labels, classes = counted.packed, counted.labels, counted.class_planes
    starts, filled = np.zeros(len(columns) + 1, np.int64), 0
    for place in range(len(columns)):
        one, other = columns[place], selected[place]
        n_one, n_other = plane_starts[one + 1] - plane_starts[one], plane_starts[other + 1] - plane_starts[other]
        has_every_plane = n_one == counted.n_states[one] and n_other == counted.n_states[other]
        if has_every_plane and suits_popcount(counted, one, other):
            for pair in range(n_one * n_other):
                first, second = (
                    planes[plane_starts[one] + pair // n_other],
                    planes[plane_starts[other] + pair % n_other],
                )
                for label in range(len(classes)):
                    count = 0
                    for word in range(len(first)):
                        count += popcount(first[word] & second[word] & classes[label, word])
                    counts[pair * (len(classes) + 1) + label] = count
        else:
            for row in range(len(labels)):
                counts[np.uint64(cell_of(counted, one, other, row) + int(labels[row]))] += 1
        row, n_unseen = 0, len(labels)
        while n_unseen:
            cell = np.uint64(cell_of(counted, one, other, row) + int(labels[row]))
            if counts[cell]:
                entries[0, filled], entries[3, filled] = row, counts[cell]
                entries[1, filled], entries[2, filled] = counted.codes[one, row] + 1, counted.codes[other, row] + 1
                filled, n_unseen, counts[cell] = filled + 1, n_unseen - counts[cell], 0
            row += 1
        starts[place + 1] = filled
    return starts
