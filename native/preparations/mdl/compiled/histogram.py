"""A histogram rules out continuous noise columns before they are sorted. This suits long columns and few classes.

A cut inside a bucket has, for each class, between none and all of the bucket's rows on its left. A split's entropy is
concave in those counts, so it is least at a corner of that box. If the best corner of any bucket is hopeless, so is
every cut.
"""

import math

import numpy as np

from fsparity.native.preparations.mdl.compiled.criterion import is_hopeless
from fsparity.native.runtime.jit import kernel, step
from fsparity.plumbing.arrays import Array, Floats, Indices

_FEWEST_ROWS, _MOST_CLASSES = 1024, 3
_BUCKETS_PER_ROOT = 5  # a bucket then holds too few rows to pass for a signal
_ROWS_SPANNED = 256


def is_worth_bounding(class_starts: Indices) -> bool:
    return bool(class_starts[-1] >= _FEWEST_ROWS and len(class_starts) - 1 <= _MOST_CLASSES)


@kernel
def may_be_cut(block: Floats, columns: Indices, class_starts: Indices, xlogx: Floats, n_missing: Indices) -> Indices:
    """Return those of the `columns` that are not ruled out, and fill in `n_missing` for all of them."""
    n_classes, n_buckets = len(class_starts) - 1, _BUCKETS_PER_ROOT * int(math.sqrt(block.shape[1]))
    buckets, counts = np.empty(block.shape[1], np.uint32), np.empty((n_classes, n_buckets + 1), np.int64)
    totals, left = np.empty(n_classes, np.int64), np.empty(n_classes, np.int64)
    kept, n_kept = np.empty(len(columns), np.int64), 0
    for column in columns:
        _find_buckets(block[column], n_buckets, buckets)
        counts[:] = 0
        size = 0
        for label in range(n_classes):
            own = counts[label]
            for bucket in buckets[class_starts[label] : class_starts[label + 1]]:
                own[bucket] += 1
            totals[label] = class_starts[label + 1] - class_starts[label] - own[n_buckets]
            size += totals[label]
        n_missing[column] = block.shape[1] - size
        gain, n_filled = _best_corner(counts, totals, size, xlogx, left)
        kept[n_kept] = column
        n_kept += n_filled < 2 or not is_hopeless(gain + 1e-14 * xlogx[size], n_filled - 1, size, totals, xlogx)
    return kept[:n_kept]


@step
def _find_buckets(values: Floats, n_buckets: int, buckets: Array) -> None:
    """Put the values in equal buckets over a sample's range, with outliers at the ends and missing at `n_buckets`."""
    low, high = np.inf, -np.inf
    for row in range(0, len(values), len(values) // _ROWS_SPANNED):
        low, high = values[row] if values[row] < low else low, values[row] if values[row] > high else high
    low, high = low - (high - low) / 8, high + (high - low) / 8
    scale, last = n_buckets / (high - low) if high > low else 0.0, float(n_buckets - 1)
    for row in range(len(values)):
        place = (values[row] - low) * scale
        place = (place if place < last else last) if place > 0 else 0.0
        buckets[row] = np.int32(place if values[row] == values[row] else last + 1)


@step
def _best_corner(counts: Indices, totals: Indices, size: int, xlogx: Floats, left: Indices) -> tuple[float, int]:
    """Return a cut's greatest possible gain, in nats times rows, and how many buckets hold rows.

    `left` is working memory.
    """
    n_classes, best, n_filled, before = len(totals), -np.inf, 0, xlogx[size]
    for label in range(n_classes):
        left[label] = 0
        before -= xlogx[totals[label]]
    for bucket in range(counts.shape[1] - 1):
        n_rows = 0
        for corner in range(1, 1 << n_classes):
            summed, n_left = 0.0, 0
            for label in range(n_classes):
                count = left[label] + (corner >> label & 1) * counts[label, bucket]
                summed += xlogx[np.uint64(count)] + xlogx[np.uint64(totals[label] - count)]
                n_left += count
            summed -= xlogx[np.uint64(n_left)] + xlogx[np.uint64(size - n_left)]
            best = summed if summed > best else best
        for label in range(n_classes):
            left[label] += counts[label, bucket]
            n_rows += counts[label, bucket]
        n_filled += n_rows > 0
    return before + best, n_filled
