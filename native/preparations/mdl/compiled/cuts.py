"""These kernels cut one column after another. Running sums estimate every cut, and only the best are computed exactly.

A `block` is columns by rows, with the rows grouped by class, and `xlogx` holds x ln x for every count.
"""

import numpy as np

from fsparity.native.preparations.mdl.compiled.criterion import accepts_cut, is_hopeless, split_entropy
from fsparity.native.preparations.mdl.compiled.few_values import cut_few_valued
from fsparity.native.preparations.mdl.compiled.histogram import is_worth_bounding, may_be_cut
from fsparity.native.preparations.mdl.compiled.key_sort import sort_keys
from fsparity.native.runtime.jit import at_run_time, kernel, routine, step
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask

_LARGEST_KEY = 2**63 - 1
_TOTALS, _LEFT, _BEST_LEFT, _WHOLE_TABLE = range(4)


class CutFinder:
    """A `CutFinder` holds the buffers that one thread reuses for all its blocks."""

    def __init__(self, labels: Array, class_starts: Indices, xlogx: Floats, width: int) -> None:
        self._labels, self._class_starts, self._xlogx = labels, class_starts, xlogx
        self._row_mask = (1 << len(labels).bit_length()) - 1
        self._keys = np.empty((width, len(labels)), np.int64)
        self.cuts = np.empty((width, len(labels)))
        """Each column of the latest block has its ascending cuts here. `find` returns how many of them are valid."""

    def find(self, block: Floats, numeric: Mask) -> tuple[Indices, Indices]:
        """Find the cuts. Return the number of cuts and the number of missing values of each numeric column."""
        n_cuts, n_missing = np.zeros(len(block), np.int64), np.zeros(len(block), np.int64)
        pending = _cut_two_valued(block, numeric, self._class_starts, self._xlogx, self.cuts, n_cuts, n_missing)
        if len(pending):
            setting = self._class_starts, self._xlogx, self.cuts
            pending = cut_few_valued(block, block.view(np.int64), pending, *setting, n_cuts, n_missing)
        if len(pending) and is_worth_bounding(self._class_starts):
            pending = may_be_cut(block, pending, self._class_starts, self._xlogx, n_missing)
        keys = self._keys[: len(pending)]
        if len(pending):
            # An argsort at the price of a plain sort: the row rides in the value's lowest bits.
            _make_keys(block, block.view(np.int64), pending, self._row_mask, keys, n_missing)
            sort_keys(keys)
        while len(pending):
            pending = _cut_sorted(
                block,
                pending,
                keys,
                keys.view(np.float64),
                self._row_mask,
                self._labels,
                self._class_starts,
                self._xlogx,
                self.cuts,
                n_cuts,
                n_missing,
            )
            if len(pending):  # these have many values that differ only in the borrowed bits
                keys = block[pending].argsort().astype(np.int64, copy=False)
        return n_cuts, n_missing


@step
def _first_two_values(column: Floats) -> tuple[float, float]:
    """Return the first two distinct values, the lower first, with NaN for any that is lacking."""
    first = np.nan
    for value in column:
        if first != first:
            first = value
        elif value < first:
            return value, first
        elif value > first:
            return first, value
    return first, np.nan


@kernel
def _cut_two_valued(
    block: Floats,
    numeric: Mask,
    class_starts: Indices,
    xlogx: Floats,
    cuts: Floats,
    n_cuts: Indices,
    n_missing: Indices,
) -> Indices:
    """Settle columns of at most two values by counting, and return the others."""
    n_classes = len(class_starts) - 1
    left, totals = np.empty(n_classes, np.int64), np.empty(n_classes, np.int64)
    pending, n_pending = np.empty(len(block), np.int64), 0
    for column in range(len(block)):
        if not numeric[column]:
            continue
        low, high = _first_two_values(block[column])
        missing, others = 0, 0
        for label in range(n_classes):
            values = block[column, class_starts[label] : class_starts[label + 1]]
            lows, highs, gaps = 0, 0, 0
            for row in range(len(values)):
                lows += values[row] == low
                highs += values[row] == high
                gaps += values[row] != values[row]
            left[label], totals[label] = lows, lows + highs
            missing += gaps
            others = len(values) - lows - highs - gaps
            if others:
                break
        if others:
            pending[n_pending] = column
            n_pending += 1
            continue
        n_missing[column] = missing
        if high == high and accepts_cut(left, totals, at_run_time(1), xlogx):
            cuts[column, 0], n_cuts[column] = (low + high) / 2, 1
    return pending[:n_pending]


@kernel
def _make_keys(
    block: Floats, bits: Indices, columns: Indices, row_mask: int, keys: Indices, n_missing: Indices
) -> None:
    """Fill in `keys`, `columns` by rows, with integers in the values' order, missing last. `bits` views `block`."""
    for place in range(len(columns)):
        values, patterns, column_keys = block[columns[place]], bits[columns[place]], keys[place]
        missing = 0
        for row in range(len(values)):
            is_missing = values[row] != values[row]
            key = patterns[row] ^ ((patterns[row] >> 63) & _LARGEST_KEY)
            column_keys[row] = ((_LARGEST_KEY if is_missing else key) & ~row_mask) | row
            missing += is_missing
        n_missing[columns[place]] = missing


@step
def _estimate_splits(
    values: Floats, labels: Array, totals: Indices, xlogx: Floats, right: Indices, estimates: Floats
) -> tuple[float, int]:
    """Fill in `estimates` with the gain, in nats times rows, of a cut after each of the sorted rows.

    Each follows from the one before, so rounding builds up. Return the best, and how many cuts are possible.
    """
    size = len(values)
    for label in range(len(totals)):
        right[label] = totals[label]
    running, best, n_gaps = xlogx[size], -np.inf, 0
    for row in range(size - 1):
        own = np.uint64(labels[row])
        remaining = right[own] - 1
        right[own] = remaining
        moved = totals[own] - remaining
        running += (xlogx[np.uint64(moved)] - xlogx[np.uint64(moved - 1)]) - (
            xlogx[np.uint64(remaining + 1)] - xlogx[np.uint64(remaining)]
        )
        is_gap = values[row] < values[row + 1]
        estimate = running - (xlogx[row + 1] + xlogx[np.uint64(size - row - 1)])
        estimate = estimate if is_gap else -np.inf
        estimates[row] = estimate
        best = estimate if estimate > best else best
        n_gaps += is_gap
    return best, n_gaps


@routine
def _best_cut(values: Floats, labels: Array, xlogx: Floats, counts: Indices, estimates: Floats) -> int:
    """Return how many of these sorted rows lie left of the accepted cut, or 0 if there is none.

    `counts` has a row of class counts at each of `_TOTALS`, `_LEFT`, `_BEST_LEFT` and `_WHOLE_TABLE`, and only the last
    comes filled in. `estimates` is working memory, with a place for each row of the table.
    """
    totals, left, best_left = counts[_TOTALS], counts[_LEFT], counts[_BEST_LEFT]
    size = len(values)
    if size < len(estimates):
        totals[:] = 0
        for row in range(size):
            totals[np.uint64(labels[row])] += 1
    else:
        for label in range(len(totals)):
            totals[label] = counts[_WHOLE_TABLE, label]
    best_estimate, n_gaps = _estimate_splits(values, labels, totals, xlogx, left, estimates)
    slack = 1e-15 * (size + len(totals) + 16) * xlogx[size]  # exceeds the rounding of estimate and formula together
    if n_gaps == 0 or is_hopeless(best_estimate + slack, n_gaps, size, totals, xlogx):
        return 0
    left[:] = 0
    lowest, n_left = np.inf, 0
    for row in range(size - 1):
        left[np.uint64(labels[row])] += 1
        if estimates[row] >= best_estimate - 2 * slack:
            entropy = split_entropy(left, totals, xlogx)
            if entropy < lowest:
                lowest, n_left = entropy, row + 1
                for label in range(len(left)):
                    best_left[label] = left[label]
    return n_left if accepts_cut(best_left, totals, n_gaps, xlogx) else 0


@step
def _sort_by_insertion(values: Floats, labels: Array) -> bool:
    """Sort values that are nearly in order, and their labels with them. Return False if that takes too many moves."""
    moves_left = len(values)
    for size in range(1, len(values)):
        value, label, place = values[size], labels[size], size
        while place > 0 and value < values[place - 1] and moves_left > 0:
            values[place], labels[place] = values[place - 1], labels[place - 1]
            place, moves_left = place - 1, moves_left - 1
        values[place], labels[place] = value, label
    return moves_left > 0


@kernel
def _cut_sorted(
    block: Floats,
    columns: Indices,
    keys: Indices,
    sorted_values: Floats,
    row_mask: int,
    labels: Array,
    class_starts: Indices,
    xlogx: Floats,
    cuts: Floats,
    n_cuts: Indices,
    n_missing: Indices,
) -> Indices:
    """Cut each column in the row order of its keys, and return those that the keys left far from sorted.

    `sorted_values` is the keys' own memory, so each value takes the place of its key.
    """
    n_samples = len(labels)
    estimates, sorted_labels = np.empty(n_samples), np.empty(n_samples, np.int32)
    counts, stops = np.empty((_WHOLE_TABLE + 1, len(class_starts) - 1), np.int64), np.empty(n_samples + 1, np.int64)
    for label in range(len(class_starts) - 1):
        counts[_WHOLE_TABLE, label] = class_starts[label + 1] - class_starts[label]
    unsorted, n_unsorted = np.empty(len(columns), np.int64), 0
    for place in range(len(columns)):
        column = columns[place]
        source, column_keys, n_present = block[column], keys[place], n_samples - n_missing[column]
        values, previous, descents = sorted_values[place], -np.inf, 0
        for rank in range(n_present):
            row = np.uint64(column_keys[rank] & row_mask)
            value = source[row]
            values[rank], sorted_labels[rank] = value, labels[row]
            descents += value < previous
            previous = value
        if descents and not _sort_by_insertion(values[:n_present], sorted_labels):
            unsorted[n_unsorted] = column
            n_unsorted += 1
            continue
        start, depth, stops[0] = 0, 0, n_present
        while depth >= 0:  # left parts first, so that the cuts come out ascending
            stop = stops[depth]
            n_left = _best_cut(values[start:stop], sorted_labels[start:stop], xlogx, counts, estimates)
            if n_left:
                depth += 1
                stops[depth] = start + n_left
                continue
            if stop < n_present:
                cuts[column, n_cuts[column]] = (values[stop - 1] + values[stop]) / 2
                n_cuts[column] += 1
            start, depth = stop, depth - 1
    return unsorted[:n_unsorted]
