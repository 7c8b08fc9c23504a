"""These metrics measure how far predictions lie from the truth."""

import math
from collections.abc import Callable

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.learners.learner import NO_CLASS, Outputs
from fsparity.native.metrics.metric import HeldOut, Metric
from fsparity.native.numerics.sums import ordered_sums
from fsparity.native.runtime.jit import kernel
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.tabular.table import Table


def accuracy(table: Table, params: Params) -> Metric:
    """Return the accuracy metric. Weka averages the error rate over the repeats, and only then subtracts it from 1."""
    return Metric(_error_rate, merit=lambda error: 1 - error, is_error_rate=table.weights is None)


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
    is_wrong = (predicted != held_out.labels) & (predicted != NO_CLASS)
    return float(ordered_sums(held_out.weights[is_wrong]) / ordered_sums(held_out.weights))


@kernel
def _class_errors(
    probabilities: Floats, predictions: Indices, rows: Indices, labels: Indices, weights: Floats
) -> tuple[float, float]:
    """Return the mean absolute error and the mean squared error, over the rows that got a class."""
    absolute = squared = total = unclassified = np.float64(0)
    for position in range(len(rows)):
        total += weights[position]
        if predictions[rows[position]] == NO_CLASS:
            unclassified += weights[position]
            continue
        own_absolute = own_squared = 0.0
        for label in range(probabilities.shape[1]):
            error = probabilities[rows[position], label] - (label == labels[position])
            own_absolute, own_squared = own_absolute + abs(error), own_squared + error * error
        absolute += weights[position] * own_absolute / probabilities.shape[1]
        squared += weights[position] * own_squared / probabilities.shape[1]
    return absolute / (total - unclassified), squared / (total - unclassified)


def _numeric_errors(predictions: Floats, rows: Indices, targets: Floats, weights: Floats) -> tuple[float, float]:
    errors = predictions[rows] - targets
    absolute, squared, total = ordered_sums(
        weights * np.array([np.abs(errors), errors * errors, np.ones(len(rows))]), 1
    )
    return absolute / total, squared / total


def _correlation(predictions: Floats, rows: Indices, targets: Floats, weights: Floats) -> float:
    """Return the correlation, computed from raw sums as in Weka, or 0 if either side is constant."""
    y, p = targets, predictions[rows]
    terms = weights, weights * y, weights * p, weights * y * y, weights * p * p, weights * y * p
    total, of_y, of_p, of_yy, of_pp, of_yp = ordered_sums(np.array(terms), 1)
    scale = (of_yy - of_y * of_y / total) * (of_pp - of_p * of_p / total)
    return 0.0 if scale <= 0 else float((of_yp - of_y * of_p / total) / np.sqrt(scale))
