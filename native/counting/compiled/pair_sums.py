"""These steps count one pair of columns with the class, by popcount for few states and otherwise in a table."""

from typing import NamedTuple

import numpy as np

from fsparity.native.counting.compiled.joint_counts import Packed, packed_sum
from fsparity.native.runtime.instructions import popcount
from fsparity.native.runtime.jit import step
from fsparity.plumbing.arrays import Array, Floats, Indices


class Counted(NamedTuple):
    codes: Array
    """The shape is columns by rows."""
    n_states: Indices
    packed: Packed
    """A column of many states has no planes."""
    labels: Array
    n_classes: int
    class_planes: Array
    xlogx: Floats
    weights: Floats
    """This is empty if the rows have no weights."""


@step
def suits_popcount(counted: Counted, one: int, other: int) -> bool:
    starts = counted.packed.starts
    n_cells = (starts[one + 1] - starts[one]) * (starts[other + 1] - starts[other]) * len(counted.class_planes)
    return bool(0 < n_cells * counted.class_planes.shape[1] <= 4 * max(len(counted.labels), 128))


@step
def sum_of_pair(counted: Counted, one: int, other: int, counts: Array, spare: Indices) -> float:
    """Return the sum of two columns without weights. `counts` is as for `left_by_pair`, and `spare` is any memory."""
    codes, starts, width, summed = counted.codes, counted.packed.starts, counted.n_states[other], 0.0
    if starts[one + 1] > starts[one] and starts[other + 1] > starts[other]:
        return packed_sum(counted.packed, one, other, counted.xlogx, spare)
    for row in range(codes.shape[1]):
        counts[np.uint64(int(codes[one, row]) * width + int(codes[other, row]))] += 1
    is_small = counted.n_states[one] * width <= codes.shape[1]
    for at in range(counted.n_states[one] * width if is_small else codes.shape[1]):
        cell = np.uint64(at if is_small else int(codes[one, at]) * width + int(codes[other, at]))
        summed, counts[cell] = summed + counted.xlogx[np.uint64(counts[cell])], 0
    return summed


@step
def left_by_pair(counted: Counted, one: int, other: int, counts: Array) -> tuple[float, float]:
    """Return the entropy that two columns leave, and their sum. `counts` is working memory, all 0 between uses."""
    if len(counted.weights) or not suits_popcount(counted, one, other):
        return _by_table(counted, one, other, counts)
    if counted.class_planes.shape[1] <= 2 and len(counted.class_planes) == 2:
        return _of_two_words(counted, one, other)
    return _by_popcount(counted, one, other)


@step
def _of_two_words(counted: Counted, one: int, other: int) -> tuple[float, float]:
    """Handle two classes and up to 128 rows, as in microarrays, without a loop over words, which would cost more."""
    (planes, starts, _), xlogx, last = counted.packed, counted.xlogx, np.uint64(counted.class_planes.shape[1] - 1)
    low_class, high_class, left, summed = counted.class_planes[0, 0], counted.class_planes[0, last], 0.0, 0.0
    for first in range(np.uint64(starts[np.uint64(one)]), np.uint64(starts[np.uint64(one + 1)])):
        own_low, own_high = planes[first, 0], planes[first, last] * last
        for second in range(np.uint64(starts[np.uint64(other)]), np.uint64(starts[np.uint64(other + 1)])):
            low, high = own_low & planes[second, 0], own_high & planes[second, last]
            total, count = popcount(low) + popcount(high), popcount(low & low_class) + popcount(high & high_class)
            left += xlogx[np.uint64(total)] - xlogx[np.uint64(count)] - xlogx[np.uint64(total - count)]
            summed += xlogx[np.uint64(total)]
    return left, summed


@step
def _by_popcount(counted: Counted, one: int, other: int) -> tuple[float, float]:
    (planes, starts, _), classes, xlogx = counted.packed, counted.class_planes, counted.xlogx
    left = summed = 0.0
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
            left, summed = left - xlogx[np.uint64(rest)], summed + xlogx[np.uint64(total)]
    return left, summed


@step
def cell_of(counted: Counted, one: int, other: int, row: int) -> int:
    """Return where the counts of the row's pair of states start. There is one for each class, and then their total."""
    pair = int(counted.codes[one, row]) * counted.n_states[other] + int(counted.codes[other, row])
    return int(pair * (counted.n_classes + 1))


@step
def _by_table(counted: Counted, one: int, other: int, counts: Array) -> tuple[float, float]:
    labels, xlogx, n_classes, weights = counted.labels, counted.xlogx, counted.n_classes, counted.weights
    n_pairs, left, summed = counted.n_states[one] * counted.n_states[other], 0.0, 0.0
    if len(weights) == 0 and n_pairs * n_classes <= 2 * len(labels):
        for row in range(len(labels)):
            counts[np.uint64(cell_of(counted, one, other, row) + int(labels[row]))] += 1
        for cell in range(0, n_pairs * (n_classes + 1), n_classes + 1):
            total = 0
            for at in range(np.uint64(cell), np.uint64(cell + n_classes)):
                total, left, counts[at] = total + counts[at], left - xlogx[np.uint64(counts[at])], 0
            left, summed = left + xlogx[np.uint64(total)], summed + xlogx[np.uint64(total)]
        return left, summed
    for row in range(len(labels)):
        cell = cell_of(counted, one, other, row)
        counts[np.uint64(cell + int(labels[row]))] += 1
        counts[np.uint64(cell + n_classes)] += 1
    for row in range(len(labels)):
        cell = cell_of(counted, one, other, row)
        own, of_all = np.uint64(cell + int(labels[row])), np.uint64(cell + n_classes)
        if len(weights):
            of_pair = weights[row] * log_of(counts[of_all], xlogx)
            of_class = weights[row] * log_of(counts[own], xlogx)
        else:
            of_pair, of_class = xlogx[np.uint64(counts[of_all])], xlogx[np.uint64(counts[own])]
            counts[own] = counts[of_all] = 0
        left, summed = left + (of_pair - of_class), summed + of_pair
    for row in range(len(weights)):
        cell = cell_of(counted, one, other, row)
        counts[np.uint64(cell + int(labels[row]))] = counts[np.uint64(cell + n_classes)] = 0
    return left, summed


@step
def log_of(count: int, xlogx: Floats) -> float:
    return float(xlogx[np.uint64(count)] / count)
