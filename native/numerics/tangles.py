"""A column is tangled if Weka's sort can mix its known values with its missing ones.

Weka sorts a missing value as the largest float. Infinity then comes after it, and the largest float itself ties with
it. Code that stops at the first missing value overlooks the rows beyond.
"""

import sys

import numpy as np

from fsparity.plumbing.arrays import Array, Mask

LARGEST = sys.float_info.max


def are_tangled(block: Array) -> Mask:
    """Flag the tangled columns of `block`, which is columns by rows."""
    tangled = np.fmax.reduce(block, axis=1) >= np.float64(LARGEST)
    tangled[tangled] = np.isnan(block[tangled]).any(axis=1)
    return np.asarray(tangled)
