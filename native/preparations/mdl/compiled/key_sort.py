"""This module sorts each row of a block of 64-bit keys.

NumPy sorts short rows with vector networks, which nothing here could beat. Its partitioning of longer ones is several
times slower than it should be on AMD's Zen 4, so those take a radix sort.
"""

import numpy as np

from fsparity.native.runtime.jit import kernel, step
from fsparity.plumbing.arrays import Array, Indices, Mask

_SHORTEST_FOR_RADIX = 1024
_DIGIT_BITS = 11
_RADIX = 1 << _DIGIT_BITS
_LOW, _MIDDLE, _HIGH = (64 - digits * _DIGIT_BITS for digits in (3, 2, 1))
_MOVES_PER_KEY = 4


def sort_keys(keys: Indices) -> None:
    if keys.shape[1] < _SHORTEST_FOR_RADIX:
        keys.sort()
        return
    for row in np.flatnonzero(_radix_sort(keys)):
        keys[row].sort()


@step
def _digit(key: int, shift: int) -> np.uint64:
    return np.uint64((key >> shift) & (_RADIX - 1))


@step
def _scatter(source: Indices, target: Indices, shift: int, places: Array) -> None:
    """Distribute the keys by one digit, whose counts come in `places`.

    The highest digit holds the sign, so its order starts from the middle.
    """
    before, flip = 0, _RADIX // 2 if shift == _HIGH else 0
    for digit in range(_RADIX):
        at = np.uint64(digit ^ flip)
        places[at], before = before, before + places[at]
    for key in source:
        at = _digit(key, shift)
        place = places[at]
        target[place], places[at] = key, place + 1


@step
def _insert_all(source: Indices, target: Indices) -> bool:
    """Sort by insertion, but give up after a few moves per key and copy the rest. Return True if the sort gave up."""
    moves_left = _MOVES_PER_KEY * len(source)
    for size in range(len(source)):
        key, place = source[size], size
        while place > 0 and key < target[np.uint64(place - 1)] and moves_left > 0:
            target[np.uint64(place)] = target[np.uint64(place - 1)]
            place -= 1
            moves_left -= 1
        target[np.uint64(place)] = key
    return moves_left == 0


@kernel
def _radix_sort(keys: Indices) -> Mask:
    """Sort each row by the upper 33 bits and then by insertion. Flag the rows in which the insertion gave up."""
    spare, counts = np.empty(keys.shape[1], np.int64), np.empty((3, _RADIX), np.uint32)
    unsorted = np.empty(len(keys), np.bool_)
    low, middle, high = counts[0], counts[1], counts[2]  # the counts of each value of the three digits
    for row in range(len(keys)):
        own = keys[row]
        counts[:] = 0
        for key in own:
            low[_digit(key, _LOW)] += 1
            middle[_digit(key, _MIDDLE)] += 1
            high[_digit(key, _HIGH)] += 1
        _scatter(own, spare, _LOW, low)
        _scatter(spare, own, _MIDDLE, middle)
        _scatter(own, spare, _HIGH, high)
        unsorted[row] = _insert_all(spare, own)
    return unsorted
