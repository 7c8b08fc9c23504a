"""Fayyad and Irani's test accepts a cut if the information that it gains exceeds the cost of describing it."""

import numpy as np

from fsparity.native.numerics.logarithm import LN2, exact_log
from fsparity.native.preparations.mdl.cuts import MOST_CLASSES
from fsparity.native.runtime.jit import routine, step
from fsparity.plumbing.arrays import Floats, Indices


@step
def _entropy(counts: Indices, xlogx: Floats) -> tuple[float, int]:
    """Return the entropy in bits, and how many classes occur."""
    total, present, summed = 0, 0, 0.0
    for count in counts:
        total += count
        present += count > 0
        summed += xlogx[count]
    return (xlogx[total] - summed) / (total * LN2), present


@step
def split_entropy(left: Indices, totals: Indices, xlogx: Floats) -> float:
    summed, n_left, n_right = 0.0, 0, 0
    for label in range(len(left)):
        summed += xlogx[left[label]]
        n_left += left[label]
    summed -= xlogx[n_left]
    for label in range(len(left)):
        summed += xlogx[totals[label] - left[label]]
        n_right += totals[label] - left[label]
    summed -= xlogx[n_right]
    return float(-summed / ((n_left + n_right) * LN2))


@routine
def accepts_cut(left: Indices, totals: Indices, n_candidates: int, xlogx: Floats) -> bool:
    """Return whether MDL accepts a cut that leaves the class counts `left` on its left, out of `totals`."""
    right = np.empty(len(left), np.int64)
    size = 0
    for label in range(len(left)):
        right[label] = totals[label] - left[label]
        size += totals[label]
    entropy, present = _entropy(totals, xlogx)
    gain = entropy - split_entropy(left, totals, xlogx)
    if not gain > 0 or present > MOST_CLASSES:
        return False
    left_entropy, left_present = _entropy(left, xlogx)
    right_entropy, right_present = _entropy(right, xlogx)
    saved = (present * entropy - right_present * right_entropy) - left_present * left_entropy
    delta = exact_log(3.0 ** float(present) - 2) / LN2 - saved
    return bool(gain > (exact_log(float(n_candidates)) / LN2 + delta) / size)


@step
def is_hopeless(gain: float, n_gaps: int, size: int, totals: Indices, xlogx: Floats) -> bool:
    """Return whether a gain of at most `gain` falls clearly short of a lower bound on the price of any cut.

    The parts' entropies add at least twice the split's to the price, as an impure part has two classes or more.
    """
    entropy, present = _entropy(totals, xlogx)
    bits = gain / LN2
    price = np.log2(n_gaps) + np.log2(3.0 ** float(present) - 2) - present * entropy + 2 * (entropy - bits / size)
    return bool(present < 2 or bits < price - 1e-3)
