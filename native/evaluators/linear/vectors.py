"""These steps combine `weights`, one for each column, with one row of `rows`, which is rows by columns."""

import numpy as np

from fsparity.native.runtime.instructions import add_in_any_order
from fsparity.native.runtime.jit import step
from fsparity.plumbing.arrays import Array, Floats


@step
def ordered_dot(weights: Floats, rows: Floats, row: int) -> float:
    total = 0.0
    for column in range(len(weights)):
        total += weights[column] * rows[row, column]
    return total


@step
def unordered_dot(weights: Floats, rows: Array, row: int) -> float:
    """Return the dot product, summed in any order. The caller must show that the order cannot change its result."""
    total = 0.0
    for column in range(len(weights)):
        total = add_in_any_order(total, weights[column] * rows[row, column])
    return total


@step
def add_row(weights: Floats, factor: float, rows: Array, row: int) -> None:
    for column in range(len(weights)):
        weights[column] += factor * np.float64(rows[row, column])
