"""FS-P: ranks features by the size of their weights in a perceptron (Mejía-Lavalle, Sucar and Arroyo, 2006)."""

import sys

import numpy as np

from fsparity.core import progress
from fsparity.core.arrays import Floats, Mask
from fsparity.core.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.embedded.scaling import unit_scaled
from fsparity.native.embedded.vectors import add_row, ordered_dot, unordered_dot
from fsparity.native.runtime.steps import driver
from fsparity.native.runtime.workers import Workers

_CELLS_A_CALL = 2**27
_EPSILON = sys.float_info.epsilon


def fit(table: Table, params: Params, workers: Workers) -> Selection:
    rows = unit_scaled(table, nominal_modes=False)
    max_epochs = params["max_epochs"]

    def train(label: int) -> Floats:
        weights, scalars = np.zeros(table.n_features), np.zeros(2)
        positive = table.labels == label
        epochs_a_call = max(1, _CELLS_A_CALL // (rows.size + 16 * len(rows)))
        for done in range(0, max_epochs, epochs_a_call):
            if done:
                progress.advance("Training perceptrons", done, max_epochs)
            if _run_epochs(rows, positive, min(epochs_a_call, max_epochs - done), weights, scalars):
                break
            workers.checkpoint()
        return weights

    scores = np.zeros(table.n_features)
    for weights in workers.map(train, [1] if table.n_classes == 2 else range(table.n_classes)):
        scores += np.abs(weights)
    return Selection(ranking=np.argsort(-scores, kind="stable")[: params["n_features_to_select"]], scores=scores)


@driver
def _run_epochs(rows: Floats, positive: Mask, n_epochs: int, weights: Floats, scalars: Floats) -> bool:
    """Return True after an epoch without a mistake. `scalars` holds the bias and the number of updates so far."""
    bias, updates = scalars[0], scalars[1]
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
            return True
    scalars[0], scalars[1] = bias, updates
    return False
