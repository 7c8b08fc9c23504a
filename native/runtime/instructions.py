"""Operations that are a few machine instructions when compiled. `lowering.py` says which."""

from typing import Any

import numpy as np

from fsparity.plumbing.arrays import Array


def popcount(word: Any) -> int:
    """The number of set bits."""
    return int(word).bit_count()


def lowest_bit(word: Any) -> int:
    """The position of the lowest set bit of a word that is not 0."""
    return (int(word) & -int(word)).bit_length() - 1


def bits_below(values: Array, start: int, limit: float) -> np.uint64:
    """A bit for each of the 64 contiguous values from `start` that is below `limit`, which their type must hold."""
    return np.uint64(sum(1 << int(bit) for bit in np.flatnonzero(values[start : start + 64] < limit)))


def add_in_any_order(total: float, term: float) -> float:
    """An addition that the compiler may regroup with others like it, so that a sum vectorises."""
    return total + term


def divide_by_whole(dividend: float, divisor: float) -> float:
    """The quotient, by its reciprocal and two fused steps, which rounds as dividing does and is several times faster.

    The dividend must be finite, and 0 or above 1e-280 (Brisebarre, Muller and Raina 2004).
    """
    return dividend / divisor
