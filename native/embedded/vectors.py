"""Vector arithmetic, with sums either in order or in whatever order is fastest."""

import numpy as np

from fsparity.core.arrays import Array, Floats
from fsparity.native.runtime.steps import step, unordered_step


@step
def ordered_dot(weights: Floats, rows: Floats, row: int) -> float:
    total = 0.0
    for column in range(len(weights)):
        total += weights[column] * rows[row, column]
    return total


@unordered_step
def unordered_dot(weights: Floats, rows: Array, row: int) -> float:
    total = 0.0
    for column in range(len(weights)):
        total += weights[column] * rows[row, column]
    return total


@step
def add_row(weights: Floats, factor: float, rows: Array, row: int) -> None:
    for column in range(len(weights)):
        weights[column] += factor * np.float64(rows[row, column])
