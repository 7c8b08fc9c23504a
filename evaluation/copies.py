"""Finds rows that are copies of each other. A model that is tested on a copy of a training row need only remember it.

Equal rows are not always copies. With a few coded columns, independent rows often agree by chance, and holding out
whole patterns would belittle any model. In such a table, rows that differ in just one column are common too.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from fsparity.plumbing.arrays import Array, Indices
from fsparity.tabular.table import Table

_CELLS_AT_ONCE = 1 << 21
_FEWEST_PATTERNS = 10


def copies_in(table: Table) -> Indices | None:
    """Return a number for each row that its copies share, or None if the table has no copies."""
    columns, digests = table.usable_columns, np.zeros(table.n_samples, np.uint64)
    for rows, _, cells in _digests_of_cells(table.values, columns):
        np.add.at(digests, rows, cells)
    patterns, firsts, numbers, sizes = np.unique(digests, return_index=True, return_inverse=True, return_counts=True)
    if len(patterns) == table.n_samples or len(patterns) < _FEWEST_PATTERNS:
        return None
    distinct = table.values[firsts]
    if _is_replicated(distinct, columns, sizes) or _have_near_rows(distinct, columns, patterns)[sizes > 1].mean() < 0.5:
        return np.asarray(numbers)
    return None


def joined(one: Indices | None, other: Indices | None) -> Indices | None:
    """Return groups in which two rows stand together if they do so in either grouping."""
    if one is None or other is None:
        return other if one is None else one
    size = one.max() + other.max() + 2
    links = sparse.coo_array((np.ones(len(one)), (one, other + one.max() + 1)), shape=(size, size))
    return np.asarray(connected_components(links, directed=False)[1][one], np.int64)


def _digests_of_cells(values: Any, columns: Indices) -> Iterator[tuple[Indices, Indices, Array]]:
    """Yield the rows, columns and digests of the cells that are not zero. A row's digest is the sum of its cells'."""
    width = len(columns) if sparse.issparse(values) else max(1, _CELLS_AT_ONCE // values.shape[0])
    for some in np.array_split(columns, -(-len(columns) // width)):
        block = sparse.coo_array(values[:, some])
        block.eliminate_zeros()
        bits = np.where(np.isnan(block.data), np.nan, block.data).astype(np.float64).view(np.uint64)
        yield block.row, some[block.col], _scrambled(_scrambled(bits) + some[block.col].astype(np.uint64))


def _scrambled(bits: Array) -> Array:
    """Mix each number's bits, as the last step of SplitMix64 does."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray(bits ^ (bits >> np.uint64(31)))


def _have_near_rows(distinct: Any, columns: Indices, patterns: Array) -> Array:
    """Return for each distinct row whether another differs from it in exactly one column."""
    is_near = np.zeros(len(patterns), bool)
    for rows, own_columns, cells in _digests_of_cells(distinct, columns):
        with_zero = patterns[rows] - cells
        others = np.minimum(patterns.searchsorted(with_zero), len(patterns) - 1)
        exists = patterns[others] == with_zero
        is_near[rows[exists]] = is_near[others[exists]] = True
        _, rests, counts = np.unique(with_zero + own_columns.astype(np.uint64), return_inverse=True, return_counts=True)
        is_near[rows[counts[rests] > 1]] = True
    return is_near


def _is_replicated(distinct: Any, columns: Indices, sizes: Indices) -> bool:
    """Return whether the whole table was copied. A design that tries most combinations several times was not."""
    if np.gcd.reduce(sizes) == 1:
        return False
    n_combinations = 1
    for column in columns.tolist():
        cells = distinct[:, [column]]
        n_combinations *= len(np.unique(cells.toarray() if sparse.issparse(cells) else cells))
        if n_combinations > 2 * len(sizes):
            return True
    return False
