"""This module reproduces java.util.Random, which draws Weka's samples and folds."""

import numpy as np

from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.twins import with_twin
from fsparity.plumbing.arrays import Floats, Indices

_MULTIPLIER = 0x5DEECE66D
_LOW_48 = 2**48 - 1


def seeded(seed: int) -> Indices:
    """Return a generator's state, which is one number, in an array so that kernels can advance it."""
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
    """Draw any signed 32-bit integer."""
    drawn = _draw(state, 32)
    return drawn - 2**32 if drawn >= 2**31 else drawn


@step
def draw_real(state: Indices) -> float:
    """Draw a number that is at least 0 and below 1."""
    high = _draw(state, 26)
    return ((high << 27) + _draw(state, 27)) / 2.0**53


def _next_states(state: Indices, count: int) -> Indices:
    """Return the state after each of the next `count` draws. Products wrap, but not in the bits that count."""
    powers = np.full(count, _MULTIPLIER, np.uint64).cumprod()
    increments = np.uint64(11) * (powers.cumsum() - powers + np.uint64(1))
    return np.asarray((powers * np.uint64(state[0]) + increments) & np.uint64(_LOW_48), np.int64)


def draw_reals(state: Indices, count: int) -> Floats:
    """Draw the same `count` numbers that `draw_real` would draw one by one."""
    states = _next_states(state, 2 * count)
    state[0] = states[-1]
    return np.asarray(((states[::2] >> 22 << 27) + (states[1::2] >> 21)) / 2.0**53)


@with_twin
def shuffle(state: Indices, items: Indices) -> None:
    """Shuffle in place as Weka shuffles rows: from the last, each changes places with one that is not after it."""
    listed, position = items.tolist(), len(items) - 1
    while position > 0:
        states, bounds = _next_states(state, position), np.arange(position + 1, 1, -1)
        drawn, is_power = states >> 17, bounds & (bounds - 1) == 0
        n_accepted = int(np.append(~is_power & (drawn - drawn % bounds + bounds - 1 >= 2**31), True).argmax())
        for other in np.where(is_power, (bounds * drawn) >> 31, drawn % bounds)[:n_accepted].tolist():
            listed[position], listed[other] = listed[other], listed[position]
            position -= 1
        state[0] = states[min(n_accepted, len(states) - 1)]
    items[:] = listed


@shuffle.twin
@kernel
def shuffle_one_by_one(state: Indices, items: Indices) -> None:
    for position in range(len(items) - 1, 0, -1):
        other = draw_below(state, position + 1)
        items[position], items[other] = items[other], items[position]


@kernel
def draw_rows(state: Indices, count: int, n_samples: int) -> Indices:
    """Draw rows with replacement, as ReliefF does."""
    rows = np.empty(count, np.int64)
    for position in range(count):
        rows[position] = abs(draw_int(state)) % n_samples
    return rows
