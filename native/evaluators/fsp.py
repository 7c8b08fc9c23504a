"""FS-P ranks features by the size of their weights in a perceptron (Mejía-Lavalle, Sucar and Arroyo, 2006).

Scale the features to 0..1. Pass through the rows in order, adding each misclassified one to the weights or subtracting
it, until a pass makes no mistake. With more than two classes, each gets a perceptron and the sizes are added.
"""

import sys

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.evaluators.linear.scaling import unit_scaled
from fsparity.native.evaluators.linear.vectors import add_row, ordered_dot, unordered_dot
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Floats, Mask
from fsparity.tabular.table import Table

_CELLS_A_CALL = 2**27
_EPSILON = sys.float_info.epsilon


def perceptron_weights(table: Table, params: Params, workers: Workers) -> Floats:
    rows = unit_scaled(table, nominal_modes=False)
    max_epochs = params["max_epochs"]

    def train(label: int) -> Floats:
        weights, bias, updates = np.zeros(table.n_features), 0.0, 0.0
        positive = table.labels == label
        epochs_a_call = max(1, _CELLS_A_CALL // (rows.size + 16 * len(rows)))
        for done in range(0, max_epochs, epochs_a_call):
            if done:
                progress.advance("Training perceptrons", done, max_epochs)
            n_epochs = min(epochs_a_call, max_epochs - done)
            converged, bias, updates = _run_epochs(rows, positive, n_epochs, weights, bias, updates)
            if converged:
                break
            workers.checkpoint()
        return weights

    scores = np.zeros(table.n_features)
    for weights in workers.map(train, [1] if table.n_classes == 2 else range(table.n_classes)):
        scores += np.abs(weights)
    return scores


@kernel
def _run_epochs(
    rows: Floats, positive: Mask, n_epochs: int, weights: Floats, bias: float, updates: float
) -> tuple[bool, float, float]:
    """Train `weights` further. Return whether an epoch made no mistake, the bias, and the number of updates so far."""
    # No weight exceeds the number of updates, which bounds what the order of summing can change.
    slack = 2 * _EPSILON * (len(weights) + 1.0) * (len(weights) + 1.0)
    for _ in range(n_epochs):
        updates_before = updates
        for row in range(len(rows)):
            output = unordered_dot(weights, rows, row) + bias
            if abs(output) <= slack * updates:
                output = ordered_dot(weights, rows, row) + bias
            if (output > 0) != positive[row]:
                sign = 1.0 if positive[row] else -1.0
                add_row(weights, sign, rows, row)
                bias, updates = bias + sign, updates + 1
        if updates == updates_before:
            return True, bias, updates
    return False, bias, updates
