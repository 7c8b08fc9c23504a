"""These kernels count OneR's mistakes, one column and one fold at a time."""

from typing import NamedTuple

import numpy as np

from fsparity.native.evaluators import oner
from fsparity.native.evaluators.oner import Setting
from fsparity.native.runtime.jit import kernel, routine, step
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Floats, Indices, Mask


class _Rows(NamedTuple):
    """`_Rows` holds the labelled rows of one column, by ascending value with missing values last."""

    values: Floats
    labels: Indices
    folds: Indices
    """Each row is tested in the fold given here."""


@oner.count_mistakes.twin
def mistakes(
    block: Floats, nominal: Mask, labels: Indices, folds: Indices, setting: Setting, workers: Workers
) -> Indices:
    return _mistakes(block, block.argsort(axis=1), nominal, labels, folds, setting)


@kernel
def _mistakes(
    block: Floats, orders: Indices, nominal: Mask, labels: Indices, folds: Indices, setting: Setting
) -> Indices:
    """Count the mistakes for each column of `block`. Both `block` and `orders` are columns by rows."""
    n_rows, mistakes = len(labels), np.zeros(len(block), np.int64)
    rows = _Rows(np.empty(n_rows), np.empty(n_rows, np.int64), np.empty(n_rows, np.int64))
    for column in range(len(block)):
        n_known = 0
        for rank in range(n_rows):
            row = np.uint64(orders[column, rank])
            rows.values[rank], rows.labels[rank], rows.folds[rank] = block[column, row], labels[row], folds[row]
            n_known += block[column, row] == block[column, row]
        mistakes[column] = _mistakes_on_one_value(rows, n_known, n_rows, setting)
        if not nominal[column]:
            mistakes[column] += _mistakes_on_numbers(rows, n_known, setting)
            continue
        start = 0
        for stop in range(1, n_known + 1):
            if stop == n_known or rows.values[stop] != rows.values[start]:
                mistakes[column] += _mistakes_on_one_value(rows, start, stop, setting)
                start = stop
    return mistakes


@step
def _first_maximum(counts: Indices) -> int:
    best = 0
    for label in range(1, len(counts)):
        best = label if counts[label] > counts[best] else best
    return best


@routine
def _mistakes_on_one_value(rows: _Rows, start: int, stop: int, setting: Setting) -> int:
    in_fold, training = np.zeros((setting.n_folds, setting.n_classes), np.int64), np.zeros(setting.n_classes, np.int64)
    for rank in range(start, stop):
        in_fold[rows.folds[rank], rows.labels[rank]] += 1
        training[rows.labels[rank]] += 1
    right = 0
    for fold in range(setting.n_folds):
        for label in range(setting.n_classes):
            training[label] -= in_fold[fold, label] * setting.holds_out
        right += in_fold[fold, _first_maximum(training)]
        for label in range(setting.n_classes):
            training[label] += in_fold[fold, label] * setting.holds_out
    return stop - start - right


@routine
def _mistakes_on_numbers(rows: _Rows, n_known: int, setting: Setting) -> int:
    training = _Rows(np.empty(n_known + 1), np.empty(n_known + 1, np.int64), rows.folds)
    tested, borders, winners = np.empty(n_known + 1, np.int64), np.empty(n_known + 1), np.empty(n_known + 1, np.int64)
    counts, own, mistakes = np.empty(setting.n_classes, np.int64), np.empty(setting.n_classes, np.int64), 0
    for fold in range(setting.n_folds):
        n_training = n_tested = 0
        for rank in range(n_known):
            at = np.uint64(n_training)
            training.values[at], training.labels[at], tested[np.uint64(n_tested)] = (
                rows.values[rank],
                rows.labels[rank],
                rank,
            )
            n_training += (rows.folds[rank] != fold) | (not setting.holds_out)
            n_tested += rows.folds[rank] == fold
        _make_buckets(training, n_training, setting.least_bucket, counts, own, borders, winners)
        bucket = 0
        for rank in tested[:n_tested]:
            while rows.values[rank] >= borders[bucket]:
                bucket += 1
            mistakes += winners[bucket] != rows.labels[rank]
    return mistakes


@step
def _make_buckets(
    rows: _Rows, n_rows: int, least: int, counts: Indices, own: Indices, borders: Floats, winners: Indices
) -> None:
    """Fill in each bucket's upper border and class. `counts` and `own` are working memory, with a place per class."""
    counts[:] = 0
    bucket = winner = most = start = 0
    while start < n_rows:
        at, stop = np.uint64(start), start + 1
        while stop < n_rows and rows.values[np.uint64(stop)] == rows.values[at]:
            stop += 1
        commonest = rows.labels[at]
        if most >= least and stop > start + 1:
            own[:] = 0
            for rank in range(start, stop):
                own[np.uint64(rows.labels[np.uint64(rank)])] += 1
            commonest = _first_maximum(own)
        if (most >= least) & (commonest != winner):
            borders[bucket], winners[bucket] = (rows.values[start - 1] + rows.values[at]) / 2, winner
            counts[:] = 0
            bucket, most = bucket + 1, 0
        for rank in range(start, stop):
            label = rows.labels[np.uint64(rank)]
            count = counts[np.uint64(label)] = counts[np.uint64(label)] + 1
            takes_over = (count > most) | ((count == most) & (label < winner))
            winner, most = label if takes_over else winner, max(most, count)
        start = stop
    borders[bucket], winners[bucket] = np.nan, winner  # no value passes this border
