"""Information summed as Tribuo sums it, to the last bit: over the cells of a HashMap of (X, S, Y), in its order.

It sees each column's states counted from 1, and the classes that occur from 0.
"""

from functools import cached_property
from hashlib import blake2b

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.native.counting.code_lists import CodeLists, CodeTable
from fsparity.native.numerics.java_map import iteration_order
from fsparity.native.numerics.logarithm import LN2, exact_logs
from fsparity.native.numerics.sums import sums_by
from fsparity.native.runtime.workers import Workers, spans

ALONE = -1
"""In place of a selected column: a constant."""

_CELLS_AT_ONCE = 1 << 18
_MIXERS = np.uint64(0x62A9D9ED799705F5), np.uint64(0xCB24D0A5C88C35B3)  # Stafford's variant 4


class ExactInformation:
    def __init__(self, codes: CodeTable, labels: Indices, workers: Workers) -> None:
        self._codes, self._given_labels, self._workers = codes, labels, workers
        self._contents: dict[int, bytes] = {}

    def joint(self, columns: Indices, selected: Indices) -> Floats:
        """I(X, S; Y) of each pair."""
        return self._of_pairs(columns, selected, is_conditional=False)

    def conditional(self, columns: Indices, selected: Indices) -> Floats:
        """I(X; Y | S) of each pair."""
        return self._of_pairs(columns, selected, is_conditional=True)

    def distinct(self, columns: Indices) -> Indices:
        """Without the copies of earlier ones, which can never beat them."""
        if len(columns) == 1:
            return columns
        new = np.array([column for column in columns.tolist() if column not in self._contents], np.int64)
        for span in self._spans(len(new)):
            some = new[slice(*span)]
            self._contents.update(
                zip(some.tolist(), (blake2b(row).digest() for row in self._states(some)), strict=True)
            )
        return np.sort([*{self._contents[column]: column for column in columns[::-1].tolist()}.values()])

    @cached_property
    def _labels(self) -> Indices:
        return np.unique(self._given_labels, return_inverse=True)[1]

    def _spans(self, count: int) -> list[tuple[int, int]]:
        return list(spans(count, max(1, _CELLS_AT_ONCE // len(self._given_labels))))

    def _states(self, columns: Indices) -> Indices:
        """Columns by rows."""
        codes, real = self._codes, np.maximum(columns, 0)
        states = codes.take(real).dense(np.int64) if isinstance(codes, CodeLists) else codes[real].astype(np.int64, "C")
        return np.asarray((states - states.min(axis=1, keepdims=True) + 1) * (columns != ALONE)[:, None])

    def _of_pairs(self, columns: Indices, selected: Indices, is_conditional: bool) -> Floats:
        information = np.empty(len(columns))
        for span in self._spans(len(columns)):
            some = slice(*span)
            states = self._states(columns[some]), self._states(selected[some])
            information[some] = _information(*states, self._labels, is_conditional)
            self._workers.checkpoint()
        return information


def _information(own: Indices, other: Indices, labels: Indices, is_conditional: bool) -> Floats:
    n_pairs, n_samples = own.shape
    base, n_classes = max(own.max(), other.max()) + 1, labels.max() + 1
    keys = ((np.arange(n_pairs)[:, None] * base + other) * base + own) * n_classes + labels
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    as_they_came = firsts.argsort()
    counts, (pairs, rows) = counts[as_they_came], np.divmod(firsts[as_they_came], n_samples)
    x, s, y = own[pairs, rows], other[pairs, rows], labels[rows]

    def totals(groups: Indices) -> Floats:
        groups = np.unique(groups, return_inverse=True)[1]
        return np.asarray(np.bincount(groups, counts)[groups])

    stratum = pairs * base + s
    within = stratum if is_conditional else pairs
    ratios = (totals(within) * counts) / (totals(stratum * base + x) * totals(within * n_classes + y))
    terms, starts = counts / n_samples * exact_logs(ratios), pairs.searchsorted(np.arange(n_pairs + 1))
    order = iteration_order(_hashed(x) ^ _hashed(s) ^ _hashed(y), starts, rows[starts[1:] - 1] == n_samples - 1)
    return sums_by(pairs, terms[order], n_pairs) / LN2


def _hashed(codes: Indices) -> Array:
    mixed = codes.astype(np.uint64) * _MIXERS[0]
    return np.asarray(((mixed ^ (mixed >> np.uint64(28))) * _MIXERS[1]) >> np.uint64(32), np.uint32)
