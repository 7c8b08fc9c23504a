"""OneR (Holte 1993): a feature scores the cross-validated accuracy, in percent, of a rule made from it alone.

A nominal value, or a missing one, predicts the commonest class of its training rows. Numbers are put into buckets from
the smallest up: a value joins the current bucket if their commonest classes agree, or if the bucket has fewer than
`least_bucket` rows of its own commonest class. Borders lie midway, and a value on one goes right. Ties between classes
go to the first.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fsparity.core.arrays import Floats, Indices, Mask
from fsparity.core.model.parameters import Params
from fsparity.core.table import Table
from fsparity.native.learners.folds import make_folds, training_rows
from fsparity.native.numerics.quicksort import ascending_order
from fsparity.native.numerics.tangles import are_tangled
from fsparity.native.runtime.blocks import column_blocks, column_pieces
from fsparity.native.runtime.jit import kernel, routine, step
from fsparity.native.runtime.workers import Workers


class _Rows(NamedTuple):
    """The labelled rows of one column, by ascending value with missing ones last."""

    values: Floats
    labels: Indices
    folds: Indices
    """The fold in which each is tested."""


class _Setting(NamedTuple):
    n_classes: int
    n_folds: int
    holds_out: bool
    """If not, there is one fold, and it is trained on."""
    least_bucket: int


def one_rule(table: Table, params: Params, workers: Workers) -> Floats:
    fold_of_row, n_folds, folds = np.zeros(table.n_samples, np.int64), 1, None
    if not params["on_training_rows"]:
        folds = make_folds(table, params["folds"], params["seed"], workers, n_repeats=1)
        n_folds = folds.n_folds
        fold_of_row[folds.rows] = np.repeat(np.arange(n_folds), np.diff(folds.bounds))
    rows, mistakes = np.flatnonzero(table.is_labelled), np.empty(table.n_features, np.int64)
    labels, fold_of_row = table.labels[rows].astype(np.int64), fold_of_row[rows]
    setting = _Setting(table.n_classes, n_folds, not params["on_training_rows"], params["least_bucket"])

    def score(piece: tuple[int, int]) -> None:
        for columns, block in column_blocks(table, rows, np.arange(*piece)):
            nominal = table.n_levels[columns] > 0
            mistakes[columns] = _mistakes(block, block.argsort(axis=1), nominal, labels, fold_of_row, setting)
            for column in columns[are_tangled(block)]:
                values = table.column_block(column, column + 1)[:, 0].astype(np.float64)
                mistakes[column] = sum(
                    _mistakes_if_tangled(values, table.labels, *split, setting) for split in splits()
                )
            workers.checkpoint()

    def splits() -> Iterator[tuple[Indices, Indices]]:
        for fold in range(n_folds):
            training = rows if folds is None else training_rows(folds, fold)
            yield training[table.is_labelled[training]], rows[fold_of_row == fold]

    workers.map(score, column_pieces(table), "Testing rules")
    return (1 - mistakes / len(rows)) * 100.0


def _mistakes_if_tangled(values: Floats, labels: Indices, training: Indices, tested: Indices, setting: _Setting) -> int:
    """Only the missing values that Weka's sort leaves at the end count as missing. Others join the value before."""
    training = training[ascending_order(values[training])]
    is_known = ~np.isnan(values[training])
    n_known = int(np.flatnonzero(is_known).max(initial=-1)) + 1
    filled = np.fmax.accumulate(values[training[:n_known]]) if is_known[0] else np.zeros(n_known)
    borders, winners = _buckets(_Rows(filled, labels[training[:n_known]].astype(np.int64), training), setting)
    predicted = winners[(~(values[tested, None] >= borders)).argmax(axis=1)]
    if_missing = np.bincount(labels[training[n_known:]], minlength=1).argmax()
    return int(np.count_nonzero(np.where(np.isnan(values[tested]), if_missing, predicted) != labels[tested]))


@kernel
def _buckets(rows: _Rows, setting: _Setting) -> tuple[Floats, Indices]:
    size, counts = len(rows.values), np.empty((2, setting.n_classes), np.int64)
    borders, winners = np.full(size + 1, np.nan), np.zeros(size + 1, np.int64)
    _make_buckets(rows, size, setting.least_bucket, counts[0], counts[1], borders, winners)
    return borders, winners


@kernel
def _mistakes(
    block: Floats, orders: Indices, nominal: Mask, labels: Indices, folds: Indices, setting: _Setting
) -> Indices:
    """For each column of `block`, which is columns by rows, as `orders` is."""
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
def _mistakes_on_one_value(rows: _Rows, start: int, stop: int, setting: _Setting) -> int:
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
def _mistakes_on_numbers(rows: _Rows, n_known: int, setting: _Setting) -> int:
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
    """Fill in each bucket's upper border and class. `counts` and `own` are working memory, for each class."""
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
