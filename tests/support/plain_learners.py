"""Slow, obvious twins of the wrappers: row by row, in Weka's order, with no shortcut."""

import math
import sys

import numpy as np
from scipy.special import ndtr

from fsparity.native.numerics.java_random import seeded, shuffle
from fsparity.native.numerics.quicksort import ascending_order


def shuffled(state, rows):
    order = np.array(rows, np.int64)
    shuffle(state, order)
    return order.tolist()


def plain_folds(labels, n_folds, state):
    """One repeat, as (training rows, held-out rows) pairs."""
    order, filled = shuffled(state, range(len(labels))), 0
    while filled < len(order):
        label = labels[order[filled]]
        for position in range(filled, len(order)):
            if labels[order[position]] == label:
                order[filled], order[position] = order[position], order[filled]
                filled += 1
    folds = [order[fold::n_folds] for fold in range(n_folds)]
    for fold in folds:
        yield shuffled(state, [row for other in folds if other is not fold for row in other]), fold


def running_sum(terms):
    """One term at a time; the built-in sum compensates for rounding since Python 3.12."""
    total = 0.0
    for term in terms:
        total = total + term
    return total


def plain_merit(table, subset, learner, folds=5, threshold=0.01, seed=1):
    """`learner(table, training rows, held-out rows)` gives the predictions."""
    table, state, errors = table.take_columns(subset), seeded(seed), []
    while True:
        pairs = plain_folds(table.labels, min(folds, table.n_samples), state)
        wrong = sum(np.sum(table.labels[test] != learner(table, train, test)) for train, test in pairs)
        errors.append(int(wrong) / table.n_samples)
        mean = running_sum(errors) / len(errors)
        deviation = math.sqrt(running_sum((error - mean) * (error - mean) for error in errors) / len(errors))
        unsettled = len(errors) == 1 or (mean > 0 and deviation / mean > threshold)
        if threshold < 0 or len(errors) == 5 or not unsettled:
            return 1 - mean


def order_by(values):
    return ascending_order(np.nan_to_num(values, nan=sys.float_info.max))


def _differences(value, others, seen):
    low, high = np.fmin.reduce(seen), np.fmax.reduce(seen)
    value, others = ((x - low) / (high - low) if high > low else x - x for x in (value, others))
    known = np.where(np.isnan(others), value, others)
    from_missing = np.nan_to_num(np.where(known < 0.5, 1 - known, known), nan=1.0)
    return np.where(np.isnan(value - others), from_missing, value - others)


def plain_knn(table, train, test):
    predictions = []
    for position, row in enumerate(test):
        distances = np.zeros(len(train))
        for column, values in enumerate(table.values.T):
            if column in table.levels:
                distances += values[train] != values[row]
            else:
                distances += _differences(values[row], values[train], values[train + test[: position + 1]]) ** 2
        predictions.append(np.bincount(table.labels[train][distances == distances.min()]).argmax())
    return predictions


def _normal_factor(value, seen, precision):
    mean, deviation, total, squares = 0.0, precision / 6, 0.0, 0.0
    for count, snapped in enumerate(np.rint(seen / precision) * precision, start=1):
        total, squares = total + snapped, squares + snapped * snapped
        mean = total / count
        if (spread := math.sqrt(abs(squares - mean * total) / count)) > 1e-10:
            deviation = max(precision / 6, spread)
    offset = np.rint(value / precision) * precision - mean
    return (ndtr((offset + precision / 2) / deviation) - ndtr((offset - precision / 2) / deviation)) / precision


def plain_nb(table, train, test):
    train, classes = np.array(train), range(table.n_classes)
    for column in range(table.n_features):
        if column not in table.levels:
            train = train[order_by(table.values[train, column])]
    priors = (np.bincount(table.labels[train], minlength=table.n_classes) + 1) / (len(train) + table.n_classes)
    products = np.tile(priors, (len(test), 1))
    for column, values in enumerate(table.values.T):
        known = train[~np.isnan(values[train])]
        by_class = [values[known[table.labels[known] == label]] for label in classes]
        if column in table.levels:
            n_levels = len(table.levels[column])
            factors = [((values[test, None] == seen).sum(axis=1) + 1) / (len(seen) + n_levels) for seen in by_class]
        else:
            gaps = np.diff(np.unique(values[known]))
            precision = running_sum(gaps) / len(gaps) if len(gaps) else 0.01
            factors = [_normal_factor(values[test], seen, precision) for seen in by_class]
        present = ~np.isnan(values[test])
        products[present] *= np.maximum(1e-75, np.transpose(factors)[present])
        products[present & (products.max(axis=1) < 1e-75)] *= 1e75
    return (products / running_sum(products.T)[:, None]).argmax(axis=1)
