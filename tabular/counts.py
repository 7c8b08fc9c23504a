"""This module tells whole numbers that are counts or measurements from whole numbers that are codes."""

from typing import Any

import numpy as np

from fsparity.plumbing.arrays import Mask
from fsparity.tabular.table import Table

MOST_CODES = 10

_CELLS_PER_BLOCK = 1 << 20


def holds_counts(table: Table) -> bool:
    """Return whether a numeric column has only whole numbers, and more than `MOST_CODES` different ones."""
    rows = table.values
    if table.is_sparse:
        return _holds_sparse_counts(rows.copy(), table.n_levels == 0)
    width = max(1, _CELLS_PER_BLOCK // rows.shape[0])
    for start in range(0, table.n_features, width):
        block = rows[:, start : start + width]
        may_count = ~(np.floor(block[0]) < block[0]) & (table.n_levels[start : start + width] == 0)
        if not may_count.any() or block.max() < block.min() + MOST_CODES:
            continue
        block = block[:, may_count]
        block = np.sort(block[:, np.fmax.reduce(block) >= np.fmin.reduce(block) + MOST_CODES], axis=0)
        if (((block[1:] > block[:-1]).sum(axis=0) >= MOST_CODES) & ~(np.floor(block) < block).any(axis=0)).any():
            return True
    return False


def _holds_sparse_counts(matrix: Any, is_numeric: Mask) -> bool:
    """Answer `holds_counts` for a sparse table. `matrix` is changed in place, so pass a copy."""
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    sizes = np.diff(matrix.indptr)
    columns, may_count = np.arange(len(sizes)).repeat(sizes), is_numeric & (sizes >= MOST_CODES)
    may_count[columns[np.floor(matrix.data) < matrix.data]] = False
    counted = may_count[columns] & ~np.isnan(matrix.data)
    columns, values = columns[counted], matrix.data[counted]
    values = values[np.lexsort((values, columns))]
    is_new = np.append(True, (values[1:] > values[:-1]) | (columns[1:] > columns[:-1]))[: len(columns)]
    return bool((np.bincount(columns[is_new], minlength=len(sizes)) + (sizes < matrix.shape[0]) > MOST_CODES).any())
