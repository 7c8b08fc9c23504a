"""Each feature is scored by Pearson's correlation with the target.

Between two numeric columns the correlation is signed, so a strong negative one ranks last. A nominal feature or target
is taken as one 0/1 indicator for each level, and the sizes of their correlations are averaged, weighted by how often
each level occurs. Missing values first become their column's mean, or its first mode. Weights count
in that mean and mode, and nowhere else.

Weka's correlation is 1 where either side is constant. It then makes that 0 for a constant feature, but not for a
constant target.
"""

from dataclasses import replace

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.numerics.sums import known_means, ordered_sums, product_sums, sums_by
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Array, Floats
from fsparity.tabular.table import Table

_CELLS_PER_PIECE = 1 << 21
_NO_WEIGHT = 1e-6


def correlation(table: Table, params: Params, workers: Workers) -> Floats:
    table = table if table.weights is None else _filled_by_weight(table, table.weights)
    target, scores = _Target(table), np.empty(table.n_features)
    numeric, width = (
        np.flatnonzero(table.n_levels == 0),
        max(8, _CELLS_PER_PIECE // (table.n_samples * (1 + table.n_classes // 16))),
    )

    def score_numeric(span: tuple[int, int]) -> None:
        columns = numeric[slice(*span)]
        whole = len(columns) == table.n_features
        scores[columns] = target.correlations(table.values if whole else table.values[:, columns])

    def score_nominal(column: int) -> None:
        known = table.values[:, column][~np.isnan(table.values[:, column])].astype(np.int64)
        codes = np.nan_to_num(table.values[:, column], nan=int(np.bincount(known, minlength=1).argmax()))
        levels, counts = np.unique(codes, return_counts=True)
        sizes = []
        for span in spans(len(levels), width):
            sizes.append(np.abs(target.correlations(codes[:, None] == levels[slice(*span)])))
            workers.checkpoint()
        scores[column] = (counts * np.concatenate(sizes)).cumsum()[-1] / table.n_samples if len(levels) > 1 else 0.0

    workers.map(score_numeric, spans(len(numeric), width), "Correlating")
    workers.map(score_nominal, list(table.levels), "Correlating")
    return scores


def _filled_by_weight(table: Table, weights: Floats) -> Table:
    """Fill the gaps as Weka does, which starts from the whole weight and takes away that of each row in turn."""
    values, total = np.array(table.values, np.float64), ordered_sums(weights)
    is_sparse = table.sparse_rows
    for column in np.flatnonzero(np.isnan(values).any(axis=0)):
        cells = values[:, column]
        is_known = ~np.isnan(cells)
        if n_levels := table.n_levels[column]:
            counts = sums_by(cells[is_known].astype(np.int64), weights[is_known], n_levels)
            is_stored = np.ones(len(cells), bool) if is_sparse is None else (cells != 0) | ~is_sparse
            counts[0] = ordered_sums(np.append(total, np.column_stack((weights * (cells == 0), -weights))[is_stored]))
            cells[~is_known] = counts.argmax()
        else:
            known = ordered_sums(np.append(total, -weights[~is_known]))
            cells[~is_known] = ordered_sums((weights * cells)[is_known]) / known if known > _NO_WEIGHT else 0.0
    return replace(table, values=values)


class _Target:
    """The target is held as a column of numbers, or as an indicator for each class."""

    def __init__(self, table: Table) -> None:
        self._sizes = np.bincount(table.labels, minlength=table.n_classes) if table.classes else None
        columns = table.labels[:, None] == np.arange(table.n_classes) if table.classes else table.labels[:, None]
        values = columns.astype(np.float64)
        means, _ = known_means(values)
        self._deviations = values - means
        self._squares, _ = product_sums(values, means, values[:, :0])

    def correlations(self, columns: Array) -> Floats:
        values = np.ascontiguousarray(columns, np.float64)
        means, has_gaps = known_means(values)
        if has_gaps.any():
            values = np.where(np.isnan(values), means, values)
            means, _ = known_means(values)
        squares, products = product_sums(values, means, self._deviations)
        scales = self._squares[:, None] * squares
        rho = np.where(scales == 0, 1.0, products / np.sqrt(scales))
        rho = rho if self._sizes is None else np.abs(rho)
        for column in np.flatnonzero((rho == 1).any(axis=0)) if len(values) > 1 else ():
            if np.ptp(own := np.ascontiguousarray(values[:, column])) == 0 or _has_no_variance(own):
                rho[rho[:, column] == 1, column] = 0.0
        return np.asarray(
            rho[0] if self._sizes is None else (self._sizes[:, None] * rho).cumsum(axis=0)[-1] / len(values)
        )


@kernel
def _has_no_variance(values: Floats) -> bool:
    """Test for zero variance with Welford's running sums, as Weka does. These can vanish for tiny, unequal numbers."""
    mean = squares = 0.0
    for row in range(len(values)):
        change = values[row] - mean
        mean += change / (row + 1)
        squares += (values[row] - mean) * change
    return squares / (len(values) - 1) <= 0
