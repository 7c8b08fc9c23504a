"""The generator of java.util.Random, which draws Weka's samples and folds."""

import numpy as np

from fsparity.core.arrays import Indices
from fsparity.native.runtime.jit import kernel, step

_MULTIPLIER = 0x5DEECE66D
_LOW_48 = 2**48 - 1


def seeded(seed: int) -> Indices:
    """A generator's state: one number, in an array so that kernels can advance it."""
    return np.array([(seed ^ _MULTIPLIER) & _LOW_48], np.int64)


@step
def _draw(state: Indices, bits: int) -> int:
    state[0] = (int(state[0]) * _MULTIPLIER + 11) & _LOW_48  # compiled, the product wraps, but not in these bits
    return int(state[0] >> (48 - bits))


@step
def draw_below(state: Indices, bound: int) -> int:
    drawn = _draw(state, 31)
    if bound & (bound - 1) == 0:
        return (bound * drawn) >> 31
    while drawn - drawn % bound + bound - 1 >= 2**31:
        drawn = _draw(state, 31)
    return drawn % bound


@step
def draw_int(state: Indices) -> int:
    """Any signed 32-bit integer."""
    drawn = _draw(state, 32)
    return drawn - 2**32 if drawn >= 2**31 else drawn


@step
def draw_real(state: Indices) -> float:
    """From 0 to below 1."""
    high = _draw(state, 26)
    return ((high << 27) + _draw(state, 27)) / 2.0**53


@kernel
def shuffle(state: Indices, items: Indices) -> None:
    """Shuffle in place as Weka shuffles rows."""
    for position in range(len(items) - 1, 0, -1):
        other = draw_below(state, position + 1)
        items[position], items[other] = items[other], items[position]


@kernel
def draw_rows(state: Indices, count: int, n_samples: int) -> Indices:
    """Rows drawn with replacement, as ReliefF draws them."""
    rows = np.empty(count, np.int64)
    for position in range(count):
        rows[position] = abs(draw_int(state)) % n_samples
    return rows
