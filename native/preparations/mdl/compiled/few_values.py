"""A column of few distinct values is cut from their class counts, which are gathered without sorting the rows."""

import numpy as np

from fsparity.native.numerics.quicksort import sort_together
from fsparity.native.preparations.mdl.compiled.criterion import accepts_cut, split_entropy
from fsparity.native.runtime.jit import kernel, routine, step
from fsparity.plumbing.arrays import Floats, Indices

_MOST_VALUES, _BUCKET_BITS = 1024, 12
_SCATTER = 0x9E3779B97F4A7C15
_ROWS_GLANCED_AT = 64
_LARGEST_WHOLE = 1e9
_PATIENCE = 8  # after this many columns in a row with too many values, only one in as many is tried


@kernel
def cut_few_valued(
    block: Floats,
    bits: Indices,
    columns: Indices,
    class_starts: Indices,
    xlogx: Floats,
    cuts: Floats,
    n_cuts: Indices,
    n_missing: Indices,
) -> Indices:
    """Cut those of the `columns` that have few values, and return the others. `bits` views `block` as integers."""
    n_classes, n_samples = len(class_starts) - 1, block.shape[1]
    most = min(_MOST_VALUES, n_samples // 3, 2 * n_samples // n_classes)  # with more, sorting is faster
    buckets, homes = np.full(1 << _BUCKET_BITS, -1, np.int64), np.empty(most + 1, np.int64)
    values, counts = np.empty(most + 1), np.empty((most + 1, n_classes), np.int64)
    order = np.empty(most + 1, np.int64)
    pending, n_pending, misses = np.empty(len(columns), np.int64), 0, 0
    for column in columns:
        found = _gather_whole_numbers(block[column], class_starts, values, counts, order)
        is_whole = found > 0
        if not is_whole and (misses < _PATIENCE or misses % _PATIENCE == 0):
            found, is_whole = _gather(block[column], bits[column], class_starts, buckets, homes, values, counts)
            for value in range(found):
                buckets[homes[value]], order[value] = -1, value
            if is_whole:
                sort_together(values[:found], order)
        misses = 0 if is_whole else misses + 1
        if is_whole:
            n_cuts[column], n_known = _cut(values[:found], counts, order, xlogx, cuts[column])
            n_missing[column] = n_samples - n_known
        else:
            pending[n_pending] = column
            n_pending += 1
    return pending[:n_pending]


@step
def _gather_whole_numbers(
    column: Floats, class_starts: Indices, values: Floats, counts: Indices, order: Indices
) -> int:
    """Count a column of whole numbers from a short range, which needs neither hashing nor sorting.

    Fill in the ascending `values`, and in `order` the row of `counts` that each has. Return how many there are, or 0
    for any other column.
    """
    if not (abs(column[0]) < _LARGEST_WHOLE and column[0] == np.floor(column[0])):
        return 0
    low, high, n_others = np.int32(column[0]), np.int32(column[0]), 0
    for row in range(len(column)):
        whole = np.int32(column[row] if abs(column[row]) < _LARGEST_WHOLE else 0.0)
        low, high, n_others = min(low, whole), max(high, whole), n_others + (whole != column[row])
    if n_others or high - low >= len(values):
        return 0
    counts[: high - low + 1] = 0
    for label in range(len(class_starts) - 1):
        for row in range(np.uint64(class_starts[label]), np.uint64(class_starts[label + 1])):
            counts[np.uint64(np.int64(column[row]) - low), np.uint64(label)] += 1
    found = 0
    for place in range(high - low + 1):
        values[found], order[found], n_rows = low + place, place, 0
        for label in range(counts.shape[1]):
            n_rows += counts[place, label]
        found += int(n_rows > 0)
    return found


@step
def _gather(
    column: Floats,
    bits: Indices,
    class_starts: Indices,
    buckets: Indices,
    homes: Indices,
    values: Floats,
    counts: Indices,
) -> tuple[int, bool]:
    """Hash the column, and fill in the distinct `values`, their buckets and their `counts` by class.

    Return how many values were found, and whether those are all of the column's values.
    """
    found = 0
    for label in range(len(class_starts) - 1):
        for row in range(np.uint64(class_starts[label]), np.uint64(class_starts[label + 1])):
            value = column[row]
            if value != value:
                continue
            bucket = (np.uint64(bits[row] if value else 0) * np.uint64(_SCATTER)) >> np.uint64(64 - _BUCKET_BITS)
            while buckets[bucket] >= 0 and values[np.uint64(buckets[bucket])] != value:
                bucket = (bucket + np.uint64(1)) & np.uint64(len(buckets) - 1)
            if buckets[bucket] < 0:
                if found == len(values) - 1 or found == int(row) == _ROWS_GLANCED_AT:
                    return found, False
                buckets[bucket], homes[found], values[found] = found, bucket, value
                for other in range(counts.shape[1]):
                    counts[found, other] = 0
                found += 1
            counts[np.uint64(buckets[bucket]), np.uint64(label)] += 1
    return found, True


@routine
def _cut(values: Floats, counts: Indices, order: Indices, xlogx: Floats, cuts: Floats) -> tuple[int, int]:
    """Fill in `cuts` between the ascending `values`. Return how many there are, and how many rows have a value."""
    n_classes, n_cuts, n_known = counts.shape[1], 0, 0
    below, stops = np.zeros((len(values) + 1, n_classes), np.int64), np.empty(len(values) + 1, np.int64)
    for place in range(len(values)):
        for label in range(n_classes):
            below[place + 1, label] = below[place, label] + counts[order[place], label]
            n_known += counts[order[place], label]
    left, totals = np.empty(n_classes, np.int64), np.empty(n_classes, np.int64)
    start, depth, stops[0] = 0, 0, len(values)
    while depth >= 0:  # left parts first, so that the cuts come out ascending
        stop, lowest, best = stops[depth], np.inf, start
        _between(below, start, stop, totals)
        for place in range(start + 1, stop):
            _between(below, start, place, left)
            entropy = split_entropy(left, totals, xlogx)
            if entropy < lowest:
                lowest, best = entropy, place
        _between(below, start, best, left)
        if best > start and accepts_cut(left, totals, stop - start - 1, xlogx):
            depth += 1
            stops[depth] = best
            continue
        if stop < len(values):
            cuts[n_cuts] = (values[stop - 1] + values[stop]) / 2
            n_cuts += 1
        start, depth = stop, depth - 1
    return n_cuts, n_known


@step
def _between(below: Indices, start: int, stop: int, counts: Indices) -> None:
    for label in range(len(counts)):
        counts[label] = below[np.uint64(stop), label] - below[np.uint64(start), label]
