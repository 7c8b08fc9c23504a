"""The fast solver of SVM-RFE is dual coordinate descent (Hsieh et al., 2008), warm-started from round to round.

Values and multipliers lie on binary grids coarse enough that no dot product rounds. Sums can then run in any order,
and every machine gets the same ranking.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.evaluators.linear.vectors import add_row, unordered_dot
from fsparity.native.runtime.jit import kernel, step
from fsparity.plumbing.arrays import Array, Floats, Indices

_VALUE_GRID = 2.0**11
_ALPHA_GRID = 2.0**18
_TOLERANCE = 0.05
_FIRST_PASSES = 10
_PASSES = 2
_CELLS_A_ROUND = 2**15  # a small table gets more passes, up to this much work
_LONGEST_REST = 8
_CELLS_A_CALL = 2**26


class _Machine(NamedTuple):
    rows: Array
    """Each row is multiplied by its target. Column 0 stands for the bias, and the remaining features follow it."""
    features: Indices
    """Entry i is the feature in column i."""
    weights: Floats
    """There is one weight for each column."""
    alphas: Floats
    """Each row has a multiplier from 0 to 1."""
    norms: Floats
    """A row's norm here is its squared length."""
    rests: Indices
    """Each row sits out this many passes, because it lay well inside its bound."""


def on_grid(rows: Floats) -> Array:
    """Round the rows to the grid, centre them to speed up the descent, and put a column of ones first."""
    gridded = np.ones((len(rows), rows.shape[1] + 1), np.float32)
    steps = np.rint(rows * _VALUE_GRID)
    steps -= np.rint(steps.mean(axis=0))
    np.divide(steps, _VALUE_GRID, out=gridded[:, 1:])
    return gridded


def eliminate(rows: Array, targets: Floats, ranking: Indices, params: Params) -> Iterator[int]:
    """Fill in `ranking` from its end, yielding now and then how many features are gone."""
    n_samples, width = rows.shape
    rows *= targets.astype(np.float32)[:, None]
    norms = np.einsum("ij,ij->i", rows, rows, dtype=np.float64)
    features, rests = np.arange(-1, width - 1, dtype=np.int64), np.zeros(n_samples, np.int64)
    machine = _Machine(rows, features, np.zeros(width), np.zeros(n_samples), norms, rests)
    for _ in range(_FIRST_PASSES):
        _run_rounds(machine, width, width, ranking)
        yield 0
    while width > 1:
        target = max(1, width - max(1, _CELLS_A_CALL // max(_CELLS_A_ROUND, n_samples * (width + 16))))
        _run_rounds(machine, width, target, ranking)
        width = target
        yield len(ranking) + 1 - width


@step
def _run_pass(machine: _Machine, weights: Floats) -> float:
    """Make one pass over the rows, and return the largest violation of the conditions for an optimum."""
    worst = 0.0
    for row in range(len(machine.rows)):
        if machine.rests[row] > 0:
            machine.rests[row] -= 1
            continue
        alpha, slope = machine.alphas[row], unordered_dot(weights, machine.rows, row) - 1
        if (alpha == 0 and slope >= 0) or (alpha == 1 and slope <= 0):
            machine.rests[row] = min(_LONGEST_REST, int(abs(slope) * _LONGEST_REST))
            continue
        worst = max(worst, abs(slope))
        moved = np.rint(min(max(alpha - slope / machine.norms[row], 0.0), 1.0) * _ALPHA_GRID) / _ALPHA_GRID
        machine.alphas[row] = moved
        add_row(weights, moved - alpha, machine.rows, row)
    return worst


@step
def _train(machine: _Machine, width: int) -> None:
    for _ in range(_PASSES + _CELLS_A_ROUND // (len(machine.rows) * (width + 16))):
        if _run_pass(machine, machine.weights[:width]) < _TOLERANCE:
            break


@step
def _drop_weakest(machine: _Machine, width: int) -> int:
    """Move the last column into the place of the weakest, and return the feature that was there."""
    weights, features, weakest, last = machine.weights, machine.features, 1, width - 1
    for column in range(2, width):
        size, least = abs(weights[column]), abs(weights[weakest])
        if size < least or (size == least and features[column] < features[weakest]):
            weakest = column
    dropped = int(features[weakest])
    weights[weakest], features[weakest] = weights[last], features[last]
    for row in range(len(machine.rows)):
        value = np.float64(machine.rows[row, weakest])
        machine.norms[row] -= value * value
        machine.rows[row, weakest] = machine.rows[row, last]
    return dropped


@kernel
def _run_rounds(machine: _Machine, width: int, target: int, ranking: Indices) -> None:
    """Train and drop by turns until `target` columns remain, and train once more."""
    while True:
        if width > target:
            ranking[width - 2] = _drop_weakest(machine, width)
            width -= 1
        _train(machine, width)
        if width == target:
            return
