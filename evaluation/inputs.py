"""A table as any scikit-learn model can take it. All that is learnt here is learnt from the training rows."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import StandardScaler

from fsparity.measures.svm_error import indicators
from fsparity.plumbing.arrays import Indices
from fsparity.scikit.splits import Split
from fsparity.tabular.table import Table

_MOST_DENSE_CELLS = 1 << 22


class Inputs:
    """Numbers are standardised, with the mean for a missing one. A nominal column becomes an indicator a level."""

    def __init__(self, table: Table, split: Split) -> None:
        plain, nominal = np.flatnonzero(table.n_levels <= 2), np.flatnonzero(table.n_levels > 2).tolist()
        parts = [indicators(table.column_block(at, at + 1)[:, 0], split.train).astype(np.float64) for at in nominal]
        self._owners = np.append(plain, np.repeat(nominal, [part.shape[1] for part in parts]))
        parts[:0] = [_standardised(table.values[:, plain], split.train)] if len(plain) else []
        whole: Any = sparse.hstack([*map(sparse.csr_array, parts)], "csr") if table.is_sparse else np.hstack(parts)
        self._sides = [whole[rows].tocsc() if table.is_sparse else whole[rows] for rows in split]

    def of(self, columns: Indices) -> list[Any]:
        """The training rows and the held-out ones."""
        wanted = np.flatnonzero(np.isin(self._owners, columns))
        sides = [side[:, wanted] for side in self._sides]
        if not sparse.issparse(sides[0]):
            return sides
        is_small = sides[0].shape[0] * len(wanted) <= _MOST_DENSE_CELLS
        return [side.toarray() if is_small else sparse.csr_matrix(side) for side in sides]


def _standardised(values: Any, train: Indices) -> Any:
    """A sparse table is not centred, which would fill it."""
    is_sparse = sparse.issparse(values)
    values = (values.tocsr() if is_sparse else values).astype(np.float64)
    with np.errstate(all="ignore"):  # a column may have no known value
        scaler = StandardScaler(with_mean=not is_sparse, copy=False).fit(values[train])
        scaled = scaler.transform(values)
    if is_sparse:
        gaps = np.isnan(scaled.data)
        scaled.data[gaps] = np.nan_to_num(scaler.mean_ / scaler.scale_)[scaled.indices[gaps]]
        return scaled
    return np.nan_to_num(scaled, copy=False)
