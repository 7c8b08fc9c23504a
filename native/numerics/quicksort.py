"""This is the unstable median-of-three quicksort whose order of ties shows in Weka's results."""

import sys
from typing import cast

import numpy as np

from fsparity.native.runtime.jit import kernel, routine, step
from fsparity.native.runtime.twins import with_twin
from fsparity.plumbing.arrays import Floats, Indices

_LOW, _HIGH = range(2)
_LARGEST = sys.float_info.max


@step
def _exchange(keys: Floats, items: Indices, a: int, b: int) -> None:
    keys[a], keys[b] = keys[b], keys[a]
    items[a], items[b] = items[b], items[a]


@step
def _order(keys: Floats, items: Indices, a: int, b: int) -> None:
    if keys[a] > keys[b]:
        _exchange(keys, items, a, b)


@routine
def sort_together(keys: Floats, items: Indices) -> None:
    """Sort `keys`, which hold no NaN, ascending in place, and move `items` along with them."""
    pending = np.empty((64, 2), np.int64)  # the larger part waits, so 64 levels are enough
    waiting = 0
    low, high = 0, len(keys) - 1
    while True:
        middle = (low + high) // 2
        if high - low == 1:
            _order(keys, items, low, high)
        elif high - low > 1:
            _order(keys, items, low, middle)
            _order(keys, items, low, high)
            _order(keys, items, middle, high)
        if high - low < 3:
            if waiting == 0:
                return
            waiting -= 1
            low, high = int(pending[waiting, _LOW]), int(pending[waiting, _HIGH])
            continue
        _exchange(keys, items, middle, high - 1)
        pivot = keys[high - 1]
        left, right = low, high - 1
        while True:
            left += 1
            while keys[left] < pivot:
                left += 1
            right -= 1
            while keys[right] > pivot:
                right -= 1
            if left >= right:
                break
            _exchange(keys, items, left, right)
        _exchange(keys, items, left, high - 1)
        if left - low < high - left:
            pending[waiting, _LOW], pending[waiting, _HIGH] = left + 1, high
            high = left - 1
        else:
            pending[waiting, _LOW], pending[waiting, _HIGH] = low, left - 1
            low = left + 1
        waiting += 1


@with_twin
def ascending_order(scores: Floats) -> Indices:
    """Return the order in which Weka sorts the scores. NaN counts as the largest finite number."""
    return np.asarray(ascending_orders(np.where(np.isnan(scores), _LARGEST, scores)[None])[0])


def ascending_orders(keys: Floats) -> Indices:
    """Return the order in which Weka sorts each row of `keys`, which must hold no NaN."""
    orders = keys.argsort(axis=1)
    ascending = np.take_along_axis(keys, orders, axis=1)
    for row in np.flatnonzero((ascending[:, 1:] == ascending[:, :-1]).any(axis=1)):  # without ties, every sort agrees
        items = list(range(keys.shape[1]))
        sort_together(keys[row].tolist(), cast(Indices, items))  # Python reads lists faster than arrays
        orders[row] = items
    return orders


@ascending_order.twin
@kernel
def _ascending_order(scores: Floats) -> Indices:
    keys, order = np.empty(len(scores)), np.empty(len(scores), np.int64)
    for at in range(len(scores)):
        keys[at], order[at] = scores[at] if scores[at] == scores[at] else _LARGEST, at
    sort_together(keys, order)
    return order


def descending_order(scores: Floats) -> Indices:
    """Return the order from the best score down, with ties as Weka's Ranker leaves them."""
    return ascending_order(scores)[::-1].copy()
