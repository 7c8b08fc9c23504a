"""Each operation here compiles to a few machine instructions, which `lowering.py` gives."""

from typing import Any

import numpy as np

from fsparity.plumbing.arrays import Array


def popcount(word: Any) -> int:
    """Return the number of set bits."""
    return int(word).bit_count()


def lowest_bit(word: Any) -> int:
    """Return the position of the lowest set bit of a word that is not 0."""
    return (int(word) & -int(word)).bit_length() - 1


def bits_below(values: Array, start: int, limit: float) -> np.uint64:
    """Return a bit for each of 64 contiguous values from `start`, set if below `limit`, which must fit their type."""
    return np.uint64(sum(1 << int(bit) for bit in np.flatnonzero(values[start : start + 64] < limit)))


def store_word(cells: Array, start: int, word: Any) -> None:
    """Write 8 contiguous bytes from `start` at once, the word's lowest first."""
    cells[start : start + 8] = list(int(word).to_bytes(8, "little"))


def add_in_any_order(total: float, term: float) -> float:
    """Add in a way that the compiler may regroup with other such additions, so that a sum vectorises."""
    return total + term


def divide_by_whole(dividend: float, divisor: float) -> float:
    """Divide by using the reciprocal and two fused steps, which rounds as division does but is several times faster.

    The dividend must be finite, and 0 or above 1e-280 (Brisebarre, Muller and Raina 2004).
    """
    return dividend / divisor
