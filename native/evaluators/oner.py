"""OneR (Holte 1993) scores a feature by the cross-validated accuracy, in percent, of a rule made from it alone.

A nominal value, or a missing one, predicts the commonest class of its training rows. Numbers are put into buckets from
the smallest up: a value joins the current bucket if their commonest classes agree, or if the bucket has fewer than
`least_bucket` rows of its own commonest class. Borders lie midway, and a value on one goes right. Ties between classes
go to the first.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.stored import opens_run
from fsparity.native.learners.folds import make_folds, training_rows
from fsparity.native.numerics.quicksort import ascending_order
from fsparity.native.numerics.tangles import are_tangled
from fsparity.native.runtime.blocks import column_blocks, column_pieces
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.tabular.table import Table

_COUNTS_AT_ONCE = 1 << 22


class Setting(NamedTuple):
    n_classes: int
    n_folds: int
    holds_out: bool
    """If this is False, there is one fold, and the rule is tested on its own training rows."""
    least_bucket: int


def one_rule(table: Table, params: Params, workers: Workers) -> Floats:
    fold_of_row, n_folds, folds = np.zeros(table.n_samples, np.int64), 1, None
    if not params["on_training_rows"]:
        folds = make_folds(table, params["folds"], params["seed"], workers, n_repeats=1)
        n_folds = folds.n_folds
        fold_of_row[folds.rows] = np.repeat(np.arange(n_folds), np.diff(folds.bounds))
    rows, mistakes = np.flatnonzero(table.is_labelled), np.empty(table.n_features, np.int64)
    labels, fold_of_row = table.labels[rows].astype(np.int64), fold_of_row[rows]
    setting = Setting(table.n_classes, n_folds, not params["on_training_rows"], params["least_bucket"])

    def score(piece: tuple[int, int]) -> None:
        for columns, block in column_blocks(table, rows, np.arange(*piece)):
            nominal = table.n_levels[columns] > 0
            mistakes[columns] = count_mistakes(block, nominal, labels, fold_of_row, setting, workers)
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


def _mistakes_if_tangled(values: Floats, labels: Indices, training: Indices, tested: Indices, setting: Setting) -> int:
    """Count one fold's mistakes on a column whose missing values Weka's sort may leave among the known ones.

    Only those that the sort leaves at the end count as missing. The others join the value before them.
    """
    training = training[ascending_order(values[training])]
    is_known = ~np.isnan(values[training])
    n_known = int(np.flatnonzero(is_known).max(initial=-1)) + 1
    filled = np.fmax.accumulate(values[training[:n_known]]) if is_known[0] else np.zeros(n_known)
    opens = opens_run(filled)
    counts = np.zeros((max(1, opens.sum()), 1, setting.n_classes), np.int32)
    np.add.at(counts[:, 0], (opens.cumsum() - 1, labels[training[:n_known]]), 1)
    closes, winners = _buckets(counts, setting.least_bucket, Workers())
    predicted = _predicted(values[tested], filled[opens], counts[:, 0], closes[:, 0], winners[:, 0])
    if_missing = np.bincount(labels[training[n_known:]], minlength=1).argmax()
    return int(np.count_nonzero(np.where(np.isnan(values[tested]), if_missing, predicted) != labels[tested]))


@with_twin
def count_mistakes(
    block: Floats, nominal: Mask, labels: Indices, folds: Indices, setting: Setting, workers: Workers
) -> Indices:
    """Count the mistakes for each column of `block` (columns by rows). `folds` gives each row's test fold."""
    mistakes, width = (
        np.zeros(len(block), np.int64),
        _COUNTS_AT_ONCE // (len(labels) * setting.n_folds * setting.n_classes),
    )
    for start, stop in spans(len(block), width):
        values, codes = zip(
            *(np.unique(np.append(own, np.nan), return_inverse=True) for own in block[start:stop]), strict=True
        )
        tested = np.zeros((max(map(len, values)), stop - start, setting.n_folds, setting.n_classes), np.int32)
        np.add.at(tested, (np.array(codes)[:, :-1], np.arange(stop - start)[:, None], folds, labels), 1)
        training = tested.sum(axis=2, keepdims=True, dtype=np.int32) - tested * setting.holds_out
        predicted, numeric = training.argmax(axis=3), np.flatnonzero(~nominal[start:stop])
        n_known = np.array([len(values[at]) - 1 for at in numeric], np.int64)
        is_known = np.arange(n_known.max(initial=0))[:, None] < n_known
        counts = training[: len(is_known), numeric] * is_known[..., None, None]
        closes, winners = _buckets(counts, setting.least_bucket, workers)
        for (place, at), fold in product(enumerate(numeric), range(setting.n_folds)):
            known, rule = values[at][:-1], (slice(None), place, fold)
            predicted[: len(known), at, fold] = _predicted(known, known, counts[rule], closes[rule], winners[rule])
        mistakes[start:stop] = len(labels) - np.take_along_axis(tested, predicted[..., None], 3).sum(axis=(0, 2, 3))
    return mistakes


def _buckets(counts: Array, least: int, workers: Workers) -> tuple[Mask, Indices]:
    """Build many rules side by side. `counts` is ascending values, by rules, by the classes of their training rows.

    Return whether a bucket closes before each value, and the current bucket's class at that point. The classes end with
    that of the last bucket.
    """
    occurs, commonest = np.asarray(counts.any(axis=-1)), counts.argmax(axis=-1)
    bucket = np.zeros(counts.shape[1:], np.int32)
    closes, winners = np.zeros(occurs.shape, bool), np.zeros((len(counts) + 1, *occurs.shape[1:]), np.int64)
    flat, firsts = bucket.reshape(-1), np.arange(0, bucket.size, counts.shape[-1]).reshape(occurs.shape[1:])
    for value, own in enumerate(counts):
        closes[value] = occurs[value] & (flat[firsts + winners[value]] >= least) & (commonest[value] != winners[value])
        bucket[closes[value]] = 0
        bucket += own
        winners[value + 1] = bucket.argmax(axis=-1)
        workers.checkpoint()
    return closes, winners


def _predicted(tested: Floats, values: Floats, counts: Array, closes: Mask, winners: Indices) -> Indices:
    """Predict the classes of `tested` by one rule from `_buckets`. `counts` is the ascending `values` by classes."""
    trained, opening = np.flatnonzero(counts.any(axis=1)), np.flatnonzero(closes)
    borders = (values[trained[trained.searchsorted(opening) - 1]] + values[opening]) / 2
    return np.asarray(np.append(winners[opening], winners[-1])[borders.searchsorted(tested, "right")])
