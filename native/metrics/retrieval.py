"""These metrics measure how well one class is told from the rest.

If no positive class is named, the classes that occur are averaged, each weighted by how many of its rows got a
prediction. NaN is a merit too: it beats nothing, and nothing beats it.

In Weka's curves, an unlabelled row is a negative one, and a NaN probability ties with the highest.
"""

from collections.abc import Callable

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.learners.learner import NO_CLASS, Outputs
from fsparity.native.metrics.metric import HeldOut, Metric
from fsparity.native.runtime.jit import kernel
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.tabular.table import Table


def f_measure(table: Table, params: Params) -> Metric:
    """Return the F-measure metric. It is NaN for a class that is never predicted, as is usual with the empty subset."""

    def measure(outputs: Outputs, held_out: HeldOut) -> float:
        values = _f_measures(outputs.predictions, *held_out, table.n_classes)
        return over_classes(values, outputs)

    over_classes = _over_classes(table, params)
    return Metric(measure)


def area_under_roc(table: Table, params: Params) -> Metric:
    """Measure the share of (positive, negative) pairs of rows that the probability orders rightly. Ties count half."""
    return _of_curve(table, params, _ROC)


def area_under_precision_recall(table: Table, params: Params) -> Metric:
    """Measure the sum of precision times gain in recall, going down the distinct probabilities."""
    return _of_curve(table, params, _PRECISION_RECALL)


_ROC, _PRECISION_RECALL = range(2)


def _of_curve(table: Table, params: Params, curve: int) -> Metric:
    over_classes, positive = _over_classes(table, params), params["positive_class"]
    classes = np.unique(table.labels[table.is_labelled]) if positive is None else np.array([positive])

    def measure(outputs: Outputs, held_out: HeldOut) -> float:
        probabilities, areas = (
            outputs.probabilities.T[classes[:, None], held_out.rows],
            np.full(table.n_classes, np.nan),
        )
        areas[classes] = _areas(probabilities, probabilities.argsort(axis=1), held_out.labels, classes)[curve]
        return over_classes(areas, outputs)

    return Metric(measure, needs_probabilities=True, counts_unlabelled=True)


def _over_classes(table: Table, params: Params) -> Callable[[Floats, Outputs], float]:
    if (positive := params["positive_class"]) is not None:
        return lambda values, _: float(values[positive])
    is_labelled = table.is_labelled

    def weighted(values: Floats, outputs: Outputs) -> float:
        counted = table.labels[is_labelled & (outputs.predictions != NO_CLASS)]
        sizes, total = np.bincount(counted, minlength=table.n_classes).tolist(), 0.0
        for value, size in zip(values.tolist(), sizes, strict=True):
            total += value * size if size else 0.0
        return total / len(counted) if len(counted) else np.nan

    return weighted


@kernel
def _f_measures(predictions: Indices, rows: Indices, labels: Indices, n_classes: int) -> Floats:
    right, predicted, sizes = np.zeros(n_classes), np.zeros(n_classes), np.zeros(n_classes)
    for position in range(len(rows)):
        prediction = predictions[rows[position]]
        if prediction != NO_CLASS:
            right[prediction] += prediction == labels[position]
            predicted[prediction] += 1
            sizes[labels[position]] += 1
    values = np.full(n_classes, np.nan)
    for label in range(n_classes):
        if predicted[label] and sizes[label]:
            precision, recall = right[label] / predicted[label], right[label] / sizes[label]
            values[label] = 2 * precision * recall / (precision + recall) if right[label] else 0.0
    return values


@kernel
def _areas(probabilities: Floats, orders: Indices, labels: Indices, classes: Indices) -> Floats:
    """Return the areas under the ROC and the precision-recall curve for each of `classes`.

    `probabilities` is those classes by rows, and `orders` sorts each class's probabilities in ascending order.
    """
    areas = np.full((2, len(classes)), np.nan)
    for place in range(len(classes)):
        own, order, n_positive = probabilities[place], orders[place], 0
        for label in labels:
            n_positive += label == classes[place]
        positives = positives_before = seen_before = 0
        pairs = area = 0.0
        for seen in range(1, len(order) + 1):
            row = order[len(order) - seen]
            positives += labels[row] == classes[place]
            if n_positive and (seen == len(order) or own[order[len(order) - seen - 1]] < own[row]):
                negatives = (seen - positives) - (seen_before - positives_before)
                pairs += negatives * (positives + positives_before) / 2
                area += positives / seen * (positives / n_positive - positives_before / n_positive)
                positives_before, seen_before = positives, seen
        if 0 < n_positive < len(order):
            areas[_ROC, place] = pairs / (n_positive * (len(order) - n_positive))
        if area != 0:
            areas[_PRECISION_RECALL, place] = area
    return areas
