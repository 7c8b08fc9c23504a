"""These functions combine `weights`, one for each column, with one row of `rows`, which may have further columns."""

import numpy as np

from fsparity.native.runtime.instructions import add_in_any_order
from fsparity.native.runtime.jit import step_for
from fsparity.plumbing.arrays import Array, Floats


def ordered_dot(weights: Floats, rows: Floats, row: int) -> float:
    return float(np.add.accumulate(weights * rows[row]).item(-1))


@step_for(ordered_dot)
def _ordered_dot(weights: Floats, rows: Floats, row: int) -> float:
    total = 0.0
    for column in range(len(weights)):
        total += weights[column] * rows[row, column]
    return total


def unordered_dot(weights: Floats, rows: Array, row: int) -> float:
    """Return the dot product, summed in any order. The caller must show that the order cannot change its result."""
    return float(weights.dot(rows[row, : len(weights)]))


@step_for(unordered_dot)
def _unordered_dot(weights: Floats, rows: Array, row: int) -> float:
    total = 0.0
    for column in range(len(weights)):
        total = add_in_any_order(total, weights[column] * rows[row, column])
    return total


def add_row(weights: Floats, factor: float, rows: Array, row: int) -> None:
    weights += np.float64(factor) * rows[row, : len(weights)].astype(np.float64, copy=False)


@step_for(add_row)
def _add_row(weights: Floats, factor: float, rows: Array, row: int) -> None:
    for column in range(len(weights)):
        weights[column] += factor * np.float64(rows[row, column])
