"""These kernels find the class entropy that a pair leaves, by popcount for few states and otherwise from a table."""

from typing import NamedTuple

import numpy as np

from fsparity.native.counting.code_lists import CodeTable
from fsparity.native.counting.compiled.joint_counts import DenseCounter
from fsparity.native.evaluators.compiled.mutual_information import dense_states
from fsparity.native.evaluators.pairs import information
from fsparity.native.evaluators.pairs.information import EntropyLeft, ListedEntropyLeft
from fsparity.native.evaluators.pairs.rows import ALONE
from fsparity.native.runtime.instructions import popcount
from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Array, Floats, Indices
from fsparity.tabular.table import Table

_MOST_COUNTS = 1 << 22
_CELLS_PER_PIECE = 1 << 26
_FEWEST_PER_THREAD = 1 << 22


class Counted(NamedTuple):
    codes: Array
    """The shape is columns by rows."""
    n_states: Indices
    planes: Array
    """The shape is states by words, with a bit set for each row in the state. A column of many states has no planes."""
    plane_starts: Indices
    labels: Array
    n_classes: int
    class_planes: Array
    xlogx: Floats


@information.entropy_left.twin
def entropy_left(table: Table, xlogx: Floats, workers: Workers) -> EntropyLeft:
    codes, n_states = dense_states(table)
    n_counts = int(n_states.max()) ** 2 * (table.n_classes + 1)
    if codes.itemsize > 1 or table.n_classes > np.iinfo(np.uint8).max or n_counts > _MOST_COUNTS:
        return ListedEntropyLeft(table, xlogx, workers)
    counter = DenseCounter(codes, n_states, table.labels, table.n_classes, workers)
    planes, starts, sizes = counter.packed
    if not sizes.all():  # drop unused states, such as those between the codes -2, 0 and 2
        planes, starts = planes.compress(sizes > 0, axis=0), np.append(0, (sizes > 0).cumsum())[starts]
    columns = counter.codes, n_states, planes, starts
    return DenseEntropyLeft(Counted(*columns, *counter.target, xlogx), n_counts, workers)


class DenseEntropyLeft:
    def __init__(self, counted: Counted, n_counts: int, workers: Workers) -> None:
        self.counted, self.n_counts, self._workers = counted, n_counts, workers
        self.codes: CodeTable = counted.codes

    def given(self, selected: int, columns: Indices) -> Floats:
        def work(span: tuple[int, int]) -> Floats:
            return _left_by_each(self.counted, selected, columns[slice(*span)], np.zeros(self.n_counts, np.int32))

        n_samples = len(self.counted.labels)
        share = max(-(-len(columns) // self._workers.n_jobs), _FEWEST_PER_THREAD // n_samples)
        return self._workers.joined(work, spans(len(columns), min(share, _CELLS_PER_PIECE // n_samples)))


@kernel
def _left_by_each(counted: Counted, selected: int, columns: Indices, counts: Array) -> Floats:
    left = np.empty(len(columns))
    for place in range(len(columns)):
        left[place] = left_by_pair(counted, columns[place] if selected == ALONE else selected, columns[place], counts)
    return left


@step
def left_by_pair(counted: Counted, one: int, other: int, counts: Array) -> float:
    """Return the entropy that the two columns leave. `counts` is working memory, and is all 0 between uses."""
    starts = counted.plane_starts
    n_cells = (starts[one + 1] - starts[one]) * (starts[other + 1] - starts[other]) * len(counted.class_planes)
    if n_cells and counted.planes.shape[1] <= 2 and len(counted.class_planes) == 2:
        return _of_two_words(counted, one, other)
    if 0 < n_cells * counted.planes.shape[1] <= 4 * len(counted.labels):
        return _by_popcount(counted, one, other)
    return _by_table(counted, one, other, counts)


@step
def _of_two_words(counted: Counted, one: int, other: int) -> float:
    """Handle two classes and up to 128 rows, as in microarrays, without a loop over words, which would cost more."""
    planes, starts, xlogx, last = (
        counted.planes,
        counted.plane_starts,
        counted.xlogx,
        np.uint64(counted.planes.shape[1] - 1),
    )
    low_class, high_class, left = counted.class_planes[0, 0], counted.class_planes[0, last], 0.0
    for first in range(np.uint64(starts[np.uint64(one)]), np.uint64(starts[np.uint64(one + 1)])):
        own_low, own_high = planes[first, 0], planes[first, last] * last
        for second in range(np.uint64(starts[np.uint64(other)]), np.uint64(starts[np.uint64(other + 1)])):
            low, high = own_low & planes[second, 0], own_high & planes[second, last]
            total, count = popcount(low) + popcount(high), popcount(low & low_class) + popcount(high & high_class)
            left += xlogx[np.uint64(total)] - xlogx[np.uint64(count)] - xlogx[np.uint64(total - count)]
    return left


@step
def _by_popcount(counted: Counted, one: int, other: int) -> float:
    planes, starts, classes, xlogx = counted.planes, counted.plane_starts, counted.class_planes, counted.xlogx
    left = 0.0
    for first in range(np.uint64(starts[one]), np.uint64(starts[one + 1])):
        for second in range(np.uint64(starts[other]), np.uint64(starts[other + 1])):
            total = count = 0
            for word in range(planes.shape[1]):
                both = planes[first, word] & planes[second, word]
                total, count = total + popcount(both), count + popcount(both & classes[0, word])
            left, rest = left + (xlogx[np.uint64(total)] - xlogx[np.uint64(count)]), total - count
            for label in range(1, len(classes) - 1):
                count = 0
                for word in range(planes.shape[1]):
                    count += popcount(planes[first, word] & planes[second, word] & classes[label, word])
                left, rest = left - xlogx[np.uint64(count)], rest - count
            left -= xlogx[np.uint64(rest)]
    return left


@step
def _by_table(counted: Counted, one: int, other: int, counts: Array) -> float:
    """Count the rows in a table, where each pair of states has a count for each class and then their total."""
    codes, labels, xlogx, n_classes = counted.codes, counted.labels, counted.xlogx, counted.n_classes
    width, left = counted.n_states[other], 0.0
    for row in range(len(labels)):
        cell = (int(codes[one, row]) * width + int(codes[other, row])) * (n_classes + 1)
        counts[np.uint64(cell + int(labels[row]))] += 1
    n_pairs = counted.n_states[one] * width
    if n_pairs * n_classes <= 2 * len(labels):
        for cell in range(0, n_pairs * (n_classes + 1), n_classes + 1):
            total = 0
            for at in range(np.uint64(cell), np.uint64(cell + n_classes)):
                total, left, counts[at] = total + counts[at], left - xlogx[np.uint64(counts[at])], 0
            left += xlogx[np.uint64(total)]
        return left
    for row in range(len(labels)):
        cell = (int(codes[one, row]) * width + int(codes[other, row])) * (n_classes + 1)
        own, of_all = np.uint64(cell + int(labels[row])), np.uint64(cell + n_classes)
        left, counts[of_all], counts[own] = left - xlogx[np.uint64(counts[own])], counts[of_all] + counts[own], 0
    for row in range(len(labels)):
        of_all = np.uint64((int(codes[one, row]) * width + int(codes[other, row])) * (n_classes + 1) + n_classes)
        left, counts[of_all] = left + xlogx[np.uint64(counts[of_all])], 0
    return left
