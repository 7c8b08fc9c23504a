"""Prepares columns so that any scikit-learn model can take them. All that is learnt comes from the training rows."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler

from fsparity.plumbing.arrays import Floats, Indices
from fsparity.scikit.splits import Split
from fsparity.tabular.table import Table

_MOST_DENSE_CELLS = 1 << 22
_MOST_INDICATORS = 100
_PARTS = 10


class Inputs:
    """Numbers are standardised, with the mean for a missing one. A nominal column gets an indicator for each level.

    With too many levels for that, each level is replaced by the target's mean among its rows.
    """

    def __init__(self, table: Table, split: Split, columns: Indices, model: Any) -> None:
        # To naive Bayes, an indicator that never varies within one class would outweigh all other columns.
        most = 0 if isinstance(model, GaussianNB) else _MOST_INDICATORS
        plain, nominal = columns[table.n_levels[columns] <= 2], columns[table.n_levels[columns] > 2]
        parts = [_encoded(table, column, split.train, most) for column in nominal.tolist()]
        self._owners = np.append(plain, np.repeat(nominal, np.array([part.shape[1] for part in parts], np.int64)))
        parts.insert(
            0, _standardised(table.values[:, plain], split.train) if len(plain) else np.empty((table.n_samples, 0))
        )
        whole: Any = sparse.hstack([*map(sparse.csr_array, parts)], "csr") if table.is_sparse else np.hstack(parts)
        self._sides = [whole[rows].tocsc() if table.is_sparse else whole[rows] for rows in split]

    def of(self, columns: Indices) -> list[Any]:
        """Return the training rows and the held-out rows of some of the columns."""
        wanted = np.flatnonzero(np.isin(self._owners, columns))
        sides = [side[:, wanted] for side in self._sides]
        if not sparse.issparse(sides[0]):
            return sides
        is_small = sides[0].shape[0] * len(wanted) <= _MOST_DENSE_CELLS
        return [side.toarray() if is_small else sparse.csr_matrix(side) for side in sides]


def _encoded(table: Table, column: int, train: Indices, most_indicators: int) -> Any:
    codes = np.nan_to_num(table.column_block(column, column + 1)[:, 0], nan=-1).astype(np.int64)
    levels = np.flatnonzero(np.bincount(codes[train] + 1)[1:])
    if len(levels) <= most_indicators:
        return (codes[:, None] == levels).astype(np.float64)
    return _standardised(_target_means(table, codes + 1, train), train)


def _target_means(table: Table, codes: Indices, train: Indices) -> Floats:
    """Return the share of each class, or the mean target, among the training rows of each row's level.

    A training row's own part of the rows is left out of its mean, or a model would trust a column of noise.
    scikit-learn's `TargetEncoder` does the same, but would part the rows of one group.
    """
    labels = table.labels[train]
    targets = (
        labels[:, None] == np.arange(int(table.n_classes == 2), table.n_classes) if table.classes else labels[:, None]
    )
    units = train if table.groups is None else table.groups[train]
    parts = np.random.default_rng(0).permutation(units.max() + 1)[units] % _PARTS
    sums, counts = np.zeros((codes.max() + 1, _PARTS, targets.shape[1])), np.zeros((codes.max() + 1, _PARTS, 1))
    np.add.at(sums, (codes[train], parts), targets)
    np.add.at(counts, (codes[train], parts), 1)
    # One more row with the overall mean steadies a rare level, and stands in for a new one.
    row_sums, row_counts = sums.sum(axis=1)[codes] + targets.mean(axis=0), counts.sum(axis=1)[codes] + 1
    row_sums[train] -= sums[codes[train], parts]
    row_counts[train] -= counts[codes[train], parts]
    return np.asarray(row_sums / row_counts)


def _standardised(values: Any, train: Indices) -> Any:
    """Scale each column to unit variance. Centre it too, unless that would fill a sparse table."""
    is_sparse = sparse.issparse(values)
    values = (values.tocsr() if is_sparse else values).astype(np.float64)
    with np.errstate(all="ignore"):  # a column may have no known value
        scaler = StandardScaler(with_mean=not is_sparse, copy=False).set_output(transform="default").fit(values[train])
        scaled = scaler.transform(values)
    if is_sparse:
        gaps = np.isnan(scaled.data)
        scaled.data[gaps] = np.nan_to_num(scaler.mean_ / scaler.scale_)[scaled.indices[gaps]]
        return scaled
    return np.nan_to_num(scaled, copy=False)
