"""These metrics measure how well one class is told from the rest.

If no positive class is named, the classes that occur are averaged, each weighted by those of its rows that got a
prediction. NaN is a merit too: it beats nothing, and nothing beats it.

In Weka's curves, an unlabelled row is a negative one, and a NaN probability ties with the highest.
"""

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.learners.learner import NO_CLASS, Outputs
from fsparity.native.metrics.metric import HeldOut, Metric
from fsparity.native.numerics.quicksort import ascending_order
from fsparity.native.numerics.sums import ordered_sums, sums_by
from fsparity.native.runtime.jit import kernel, step
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.tabular.table import Table


def f_measure(table: Table, params: Params) -> Metric:
    """Return the F-measure metric. It is NaN for a class that is never predicted, as is usual with the empty subset."""

    def measure(outputs: Outputs, held_out: HeldOut) -> float:
        confusion = _confusion(outputs, held_out, table.n_classes)
        right = confusion.diagonal()
        precision, recall = right / ordered_sums(confusion), right / ordered_sums(confusion, 1)
        values = np.where(precision + recall == 0, 0.0, 2 * precision * recall / (precision + recall))
        return _over_classes(values, outputs, held_out) if positive is None else float(values[positive])

    positive = params["positive_class"]
    return Metric(measure)


def area_under_roc(table: Table, params: Params) -> Metric:
    """Measure the share of (positive, negative) pairs of rows that the probability orders rightly. Ties count half."""
    return _of_curve(table, params, _ROC)


def area_under_precision_recall(table: Table, params: Params) -> Metric:
    """Measure the sum of precision times gain in recall, going down the distinct probabilities."""
    return _of_curve(table, params, _PRECISION_RECALL)


_ROC, _PRECISION_RECALL = range(2)
_TRUE_POSITIVE, _FALSE_POSITIVE, _FALSE_NEGATIVE, _TRUE_NEGATIVE = range(4)


def _of_curve(table: Table, params: Params, curve: int) -> Metric:
    positive = params["positive_class"]
    classes = np.unique(table.labels[table.is_labelled]) if positive is None else np.array([positive])

    def measure(outputs: Outputs, held_out: HeldOut) -> float:
        probabilities, areas = (
            outputs.probabilities.T[classes[:, None], held_out.rows],
            np.full(table.n_classes, np.nan),
        )
        # Sums of weights round, so with those the order of tied rows counts.
        orders = (
            probabilities.argsort(axis=1) if table.weights is None else np.array([*map(ascending_order, probabilities)])
        )
        areas[classes] = _areas(probabilities, orders, held_out.labels, held_out.weights, classes)[curve]
        if positive is not None:
            return float(areas[positive])
        return _over_classes(areas, outputs, held_out)

    return Metric(measure, needs_probabilities=True, counts_unlabelled=True)


def _confusion(outputs: Outputs, held_out: HeldOut, n_classes: int) -> Floats:
    """Return the weight of the held-out rows, as true classes by predicted classes."""
    predicted = outputs.predictions[held_out.rows]
    counts = (held_out.labels >= 0) & (predicted != NO_CLASS)
    cells = held_out.labels[counts] * n_classes + predicted[counts]
    return sums_by(cells, held_out.weights[counts], n_classes * n_classes).reshape(n_classes, n_classes)


def _over_classes(values: Floats, outputs: Outputs, held_out: HeldOut) -> float:
    """Average the classes' values. Weka sums a class's weight by its predictions, but the whole weight row by row."""
    sizes, is_labelled = ordered_sums(_confusion(outputs, held_out, len(values)), 1), held_out.labels >= 0
    unclassified = held_out.weights[is_labelled & (outputs.predictions[held_out.rows] == NO_CLASS)]
    total = ordered_sums(held_out.weights[is_labelled]) - ordered_sums(unclassified)
    return float(ordered_sums((values * sizes)[sizes > 0]) / total)


@kernel
def _areas(probabilities: Floats, orders: Indices, labels: Indices, weights: Floats, classes: Indices) -> Floats:
    """Return the areas under the ROC and the precision-recall curve for each of `classes`.

    `probabilities` is those classes by rows, and `orders` sorts each class's probabilities in ascending order.
    """
    areas, points = np.empty((2, len(classes))), np.empty((len(labels) + 2, 4))
    for place in range(len(classes)):
        count = _trace(probabilities[place], orders[place], labels, weights, classes[place], points)
        pairs = negatives_below = area = np.float64(0)
        for at in range(count):
            negatives = points[at, _FALSE_POSITIVE] - points[at + 1, _FALSE_POSITIVE]
            pairs += (points[at, _TRUE_POSITIVE] - points[at + 1, _TRUE_POSITIVE]) * (negatives_below + 0.5 * negatives)
            negatives_below += negatives
        for at in range(count - 2, -1, -1):
            precision = _share(points[at, _TRUE_POSITIVE], points[at, _FALSE_POSITIVE])
            recall = _share(points[at, _TRUE_POSITIVE], points[at, _FALSE_NEGATIVE])
            area += precision * (recall - _share(points[at + 1, _TRUE_POSITIVE], points[at + 1, _FALSE_NEGATIVE]))
        areas[_ROC, place] = pairs / (points[0, _FALSE_POSITIVE] * points[0, _TRUE_POSITIVE])
        areas[_PRECISION_RECALL, place] = np.nan if area == 0 else area
    return areas


@step
def _share(part: float, rest: float) -> float:
    """Return the share, which is NaN where the rows with the highest probability weigh nothing."""
    return part / (part + rest)


@step
def _trace(probabilities: Floats, order: Indices, labels: Indices, weights: Floats, label: int, points: Floats) -> int:
    """Fill in a point for each distinct probability, from the lowest up, and return how many there are.

    A row of zeros follows the last point.
    """
    points[:] = 0.0
    for row in range(len(labels)):
        points[0, _TRUE_POSITIVE if labels[row] == label else _FALSE_POSITIVE] += weights[row]
    last, positives, negatives = 0, 0.0, 0.0
    for at in range(len(order)):
        if at > 0 and probabilities[order[at]] > probabilities[order[at - 1]]:
            points[last + 1, _TRUE_POSITIVE] = points[last, _TRUE_POSITIVE] - positives
            points[last + 1, _FALSE_NEGATIVE] = points[last, _FALSE_NEGATIVE] + positives
            points[last + 1, _FALSE_POSITIVE] = points[last, _FALSE_POSITIVE] - negatives
            points[last + 1, _TRUE_NEGATIVE] = points[last, _TRUE_NEGATIVE] + negatives
            last, positives, negatives = last + 1, 0.0, 0.0
        if labels[order[at]] == label:
            positives += weights[order[at]]
        else:
            negatives += weights[order[at]]
    all_positives, all_negatives = points[0, _TRUE_POSITIVE], points[0, _FALSE_POSITIVE]
    if points[last, _FALSE_NEGATIVE] != all_positives or points[last, _TRUE_NEGATIVE] != all_negatives:
        last += 1  # the point at which no row is called positive
        points[last, _FALSE_NEGATIVE] = all_positives
    return last + 1
