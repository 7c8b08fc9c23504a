"""This module lists the rows of pairs of columns in their order. States count from 1, as Tribuo's do."""

import math
from typing import NamedTuple, Protocol

import numpy as np

from fsparity.native.counting.code_blocks import CodeBlocks, CodeTable
from fsparity.native.counting.code_lists import CodeLists
from fsparity.native.counting.stored import owners_of, starts_of
from fsparity.native.runtime.blocks import rows_by_class
from fsparity.plumbing.arrays import Array, Indices

ALONE = -1
"""This takes the place of a selected column, and acts as a column that is always 0."""

_ROWS_AT_ONCE = 1 << 15


class PairRows(NamedTuple):
    """Entries are sorted by pair and then by row. A row may stand for later rows that are like it."""

    pairs: Indices
    rows: Indices
    own: Indices
    other: Indices
    weights: Array | None
    """An entry stands for this many rows. The field is None if each stands for one."""


class Rows(Protocol):
    labels: Indices

    def most_rows(self, columns: Indices, selected: Indices) -> int:
        """Return the most entries that one of these pairs can have."""

    def of_pairs(self, columns: Indices, selected: Indices) -> PairRows: ...


class DenseRows:
    """This class lists every row, from codes that are columns by rows."""

    def __init__(self, codes: Array | CodeBlocks, labels: Indices) -> None:
        self._codes, self.labels = codes, labels

    def most_rows(self, columns: Indices, selected: Indices) -> int:
        return len(self.labels)

    def content(self, column: int) -> bytes:
        return self._codes[column : column + 1].tobytes()

    def of_pairs(self, columns: Indices, selected: Indices) -> PairRows:
        pairs, rows = np.indices((len(columns), len(self.labels))).reshape(2, -1)
        return PairRows(pairs, rows, self._states(columns), self._states(selected), None)

    def _states(self, columns: Indices) -> Indices:
        states = self._codes[np.maximum(columns, 0)].astype(np.int64, "C")
        return np.asarray((states - states.min(axis=1, keepdims=True) + 1) * (columns != ALONE)[:, None]).ravel()


class _FirstRows(DenseRows):
    """This class lists only the first row of each combination of two states and a class, which suits a long table."""

    def of_pairs(self, columns: Indices, selected: Indices) -> PairRows:
        rows, own, other, weights = zip(*map(self._of_pair, columns.tolist(), selected.tolist()), strict=True)
        pairs = np.arange(len(columns)).repeat([*map(len, rows)])
        return PairRows(pairs, *map(np.concatenate, (rows, own, other, weights)))

    def _of_pair(self, column: int, selected: int) -> tuple[Indices, Indices, Indices, Indices]:
        own = self._codes[column : column + 1][0]
        other = np.zeros_like(own) if selected == ALONE else self._codes[selected : selected + 1][0]
        sizes = int(own.max()) + 1, int(other.max()) + 1, int(self.labels.max()) + 1
        keys = np.ravel_multi_index((own, other, self.labels), sizes)
        if math.prod(sizes) > len(keys):
            keys = np.unique(keys, return_inverse=True)[1]
        counts = np.bincount(keys)
        firsts = np.full(len(counts), len(keys))
        for start in range(0, len(keys), _ROWS_AT_ONCE):
            np.minimum.at(
                firsts, keys[start : start + _ROWS_AT_ONCE], np.arange(start, min(start + _ROWS_AT_ONCE, len(keys)))
            )
            if (firsts[counts > 0] < len(keys)).all():
                break
        rows = np.sort(firsts[counts > 0])
        own, other = (codes[rows].astype(np.int64) for codes in (own, other))
        return rows, own - own.min() + 1, other - other.min() + (selected != ALONE), counts[keys[rows]]


class ListedRows:
    """This class takes only the rows that either column lists, and the first other row of each class.

    Its time is therefore in proportion to the number of non-zero cells.
    """

    def __init__(self, lists: CodeLists, labels: Indices) -> None:
        owners, is_full = owners_of(lists.starts), np.diff(lists.starts) == lists.n_samples
        lowest = np.where(is_full, np.iinfo(np.int64).max, lists.usual)
        np.minimum.at(lowest, owners, lists.codes.astype(np.int64))
        # One more variable, which lists nothing, stands for ALONE.
        usual, starts = np.append(lists.usual - lowest + 1, 0), np.append(lists.starts, lists.starts[-1])
        self._lists = CodeLists(usual, starts, lists.rows, lists.codes - lowest[owners] + 1, lists.n_samples)
        self._by_class, self._class_starts = rows_by_class(labels, int(labels.max()) + 1)
        self.labels, self._class_sizes = labels, np.diff(self._class_starts)
        self._place_in_class = self._by_class.argsort() - self._class_starts[labels]

    def most_rows(self, columns: Indices, selected: Indices) -> int:
        sizes = self._lists.sizes(columns) + self._lists.sizes(selected % len(self._lists.usual))
        return int(sizes.max(initial=0)) + len(self._class_sizes)

    def content(self, column: int) -> bytes:
        return b"".join(part.tobytes() for part in (self._lists.usual[column], *self._lists.of_one(column)))

    def of_pairs(self, columns: Indices, selected: Indices) -> PairRows:
        n_samples, both = len(self.labels), (columns, selected % len(self._lists.usual))
        cells = [(places * n_samples + rows, codes) for places, rows, codes in map(self._lists.of_several, both)]
        listed = np.union1d(cells[0][0], cells[1][0])
        unlisted, n_unlisted = self._first_unlisted(listed, len(columns))
        order = (keys := np.append(listed, unlisted)).argsort(kind="stable")
        keys, weights = keys[order], np.append(np.ones(len(listed)), n_unlisted)[order]
        pairs, rows = np.divmod(keys, n_samples)
        own, other = (self._lists.usual[variables][pairs] for variables in both)
        for states, (where, codes) in zip((own, other), cells, strict=True):
            states[keys.searchsorted(where)] = codes
        return PairRows(pairs, rows, own, other, weights)

    def _first_unlisted(self, listed: Indices, n_pairs: int) -> tuple[Indices, Indices]:
        """Return the first unlisted row of each pair and class, and the number of unlisted rows that it stands for.

        Rows are coded as pair * n_samples + row, and `listed` is ascending.
        """
        n_samples, n_classes = len(self.labels), len(self._class_sizes)
        pairs, rows = np.divmod(listed, n_samples)
        order = (groups := pairs * n_classes + self.labels[rows]).argsort(kind="stable")
        groups, n_listed = groups[order], np.bincount(groups, minlength=n_pairs * n_classes)
        leads_its_class = self._place_in_class[rows[order]] == np.arange(len(groups)) - starts_of(n_listed)[groups]
        n_leading = np.bincount(groups[leads_its_class], minlength=len(n_listed))
        n_unlisted = np.tile(self._class_sizes, n_pairs) - n_listed
        pairs, classes = np.divmod(groups := np.flatnonzero(n_unlisted), n_classes)
        return pairs * n_samples + self._by_class[self._class_starts[classes] + n_leading[groups]], n_unlisted[groups]


def unweighted_rows(codes: CodeTable, labels: Indices) -> DenseRows | ListedRows:
    """Return the quickest way to list rows that need no weight of their own."""
    if isinstance(codes, CodeLists):
        return ListedRows(codes, labels)
    return (_FirstRows if len(labels) > _ROWS_AT_ONCE else DenseRows)(codes, labels)
