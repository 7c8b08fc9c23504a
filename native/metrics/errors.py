"""These metrics measure how far predictions lie from the truth."""

import math
from collections.abc import Callable

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.learners.learner import NO_CLASS, Outputs
from fsparity.native.metrics.metric import HeldOut, Metric
from fsparity.native.runtime.jit import kernel
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.tabular.table import Table


def accuracy(table: Table, params: Params) -> Metric:
    """Return the accuracy metric. Weka averages the error rate over the repeats, and only then subtracts it from 1."""
    return Metric(_error_rate, merit=lambda error: 1 - error, is_error_rate=True)


def mean_absolute_error(table: Table, params: Params) -> Metric:
    return _of_errors(table, lambda absolute, _: absolute)


def root_mean_squared_error(table: Table, params: Params) -> Metric:
    return _of_errors(table, lambda _, squared: math.sqrt(squared))


def correlation_coefficient(table: Table, params: Params) -> Metric:
    return Metric(lambda outputs, held_out: _correlation(outputs.predictions, *held_out))


def _of_errors(table: Table, measure: Callable[[float, float], float]) -> Metric:
    """Build an error metric. For classes, a row's probabilities are compared with 1 for its class and 0 for others.

    The row's error is then the mean over the classes.
    """
    if table.classes:
        return Metric(
            lambda out, held: measure(*_class_errors(out.probabilities, out.predictions, *held)), np.negative, True
        )
    return Metric(lambda out, held: measure(*_numeric_errors(out.predictions, *held)), np.negative)


def _error_rate(outputs: Outputs, held_out: HeldOut) -> float:
    predicted = outputs.predictions[held_out.rows]
    return int(np.count_nonzero((predicted != held_out.labels) & (predicted != NO_CLASS))) / len(predicted)


@kernel
def _class_errors(probabilities: Floats, predictions: Indices, rows: Indices, labels: Indices) -> tuple[float, float]:
    """Return the mean absolute error and the mean squared error, over the rows that got a class."""
    absolute = squared = count = 0.0
    for position in range(len(rows)):
        if predictions[rows[position]] == NO_CLASS:
            continue
        count += 1
        own_absolute = own_squared = 0.0
        for label in range(probabilities.shape[1]):
            error = probabilities[rows[position], label] - (label == labels[position])
            own_absolute, own_squared = own_absolute + abs(error), own_squared + error * error
        absolute += own_absolute / probabilities.shape[1]
        squared += own_squared / probabilities.shape[1]
    return (absolute / count, squared / count) if count else (math.nan, math.nan)


@kernel
def _numeric_errors(predictions: Floats, rows: Indices, targets: Floats) -> tuple[float, float]:
    absolute = squared = 0.0
    for position in range(len(rows)):
        error = predictions[rows[position]] - targets[position]
        absolute, squared = absolute + abs(error), squared + error * error
    return absolute / len(rows), squared / len(rows)


@kernel
def _correlation(predictions: Floats, rows: Indices, targets: Floats) -> float:
    """Return the correlation, computed from raw sums as in Weka, or 0 if either side is constant."""
    of_targets = of_predictions = target_squares = predicted_squares = products = 0.0
    for position in range(len(rows)):
        target, predicted = targets[position], predictions[rows[position]]
        of_targets, of_predictions, products = (
            of_targets + target,
            of_predictions + predicted,
            products + target * predicted,
        )
        target_squares, predicted_squares = target_squares + target * target, predicted_squares + predicted * predicted
    scale = (target_squares - of_targets * of_targets / len(rows)) * (
        predicted_squares - of_predictions * of_predictions / len(rows)
    )
    return 0.0 if scale <= 0 else (products - of_targets * of_predictions / len(rows)) / math.sqrt(scale)
