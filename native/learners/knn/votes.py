"""Every training row that is no farther than the k-th nearest votes for its class, or for its number.

A vote counts as much as its row's weight. The order in which weights and numbers are summed shows in the last bit.
"""

from typing import cast

import numpy as np

from fsparity.native.learners.knn.heap import list_nearest
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.tabular.table import Table


def targets_of(table: Table) -> Floats:
    predicts_dates = table.arff is not None and table.arff.target_kind == "date"  # Weka then predicts 0
    return np.asarray(table.labels.astype(np.float64) * (not predicts_dates))


class Voters:
    """The voters are the labelled training rows of one trial, in Weka's order."""

    def __init__(self, table: Table, training: Indices, k: int) -> None:
        self._k, self._n_classes = min(k, len(training)), table.n_classes
        self._labels, self._weights = table.labels[training], table.row_weights[training]
        self._targets = targets_of(table)[training]
        self._first_share = 1 / max(len(training), 1)
        self._first_total = table.n_classes / max(len(training), 1)
        self._may_be_nan = table.sparse_rows is not None
        self._can_count = bool(table.classes) and table.weights is None and not self._may_be_nan
        self._is_of_class = (self._labels[:, None] == np.arange(table.n_classes)).astype(np.float32)

    def vote(self, distances: Floats, with_probabilities: bool) -> tuple[Array, Floats | None]:
        """Return the predictions and the probabilities for `distances`, which are held-out rows by voters."""
        if self._k > 1:
            limits = np.partition(distances, self._k - 1, axis=1)[:, self._k - 1, None]
        else:
            limits = distances.min(axis=1, initial=np.inf, keepdims=True)
        if not self._can_count:
            return self._vote_in_order(len(distances), *self._neighbours(distances, distances <= limits))
        votes = (distances <= limits).astype(np.float32) @ self._is_of_class  # whole numbers, which do not round
        if not with_probabilities:
            return votes.argmax(axis=1), None
        counts, ones = votes.astype(np.int64), np.ones(len(self._labels))
        shares, totals = (np.append(first, ones).cumsum() for first in (self._first_share, self._first_total))
        return votes.argmax(axis=1), shares[counts] / totals[counts.sum(axis=1), None]

    def _neighbours(self, distances: Floats, is_near: Mask) -> tuple[Indices, Indices]:
        """Return pairs of a held-out row and a voter, with each row's voters in Weka's order."""
        rows, voters = np.divmod(np.flatnonzero(is_near), max(len(self._labels), 1))
        is_irregular = np.isnan(distances.sum(axis=1)) if self._may_be_nan else np.zeros(len(distances), bool)
        if self._k > 1:
            order = np.lexsort((own := distances[rows, voters], rows))
            rows, voters, own = rows[order], voters[order], own[order]
            is_irregular[rows[1:][(rows[1:] == rows[:-1]) & (own[1:] == own[:-1])]] = True
        pairs = [(rows[~is_irregular[rows]], voters[~is_irregular[rows]])]
        for row in np.flatnonzero(is_irregular).tolist():  # only Weka's heap gives the order of equal distances
            heap, ties = ([0] * (len(self._labels) + 1) for _ in range(2))
            count = list_nearest(distances[row].tolist(), self._k, cast(Indices, heap), cast(Indices, ties))
            pairs.append((np.full(count, row), np.array(heap[1 : count + 1], np.int64)))
        return np.concatenate([rows for rows, _ in pairs]), np.concatenate([voters for _, voters in pairs])

    def _vote_in_order(self, n_rows: int, rows: Indices, voters: Indices) -> tuple[Array, Floats]:
        totals, shares = np.full(n_rows, self._first_total), np.full((n_rows, self._n_classes), self._first_share)
        np.add.at(totals, rows, weights := self._weights[voters])
        if not self._n_classes:
            sums = np.bincount(rows, self._targets[voters] * weights, n_rows)
            return np.where(totals > 0, sums / totals, sums), shares
        np.add.at(shares.ravel(), rows * self._n_classes + self._labels[voters], weights)
        shares /= totals[:, None]
        return shares.argmax(axis=1), shares
