"""This module finds the columns that MDL leaves in one bin, which a user may not expect."""

from functools import partial

import numpy as np

from fsparity.blocks.matrix import by_column, dense
from fsparity.catalogue.common import MDL_BINS
from fsparity.model.method import Method
from fsparity.native.implementation import prepared_by, timed
from fsparity.plumbing.arrays import Array, Indices
from fsparity.tabular.table import Table

_FEW_VALUES = 5
_ROWS_GLANCED_AT = 32


def collapsed_columns(table: Table, method: Method) -> Indices:
    """Return numeric columns of a few repeated values that MDL leaves in one bin. If nominal, they might interact."""
    glance = by_column(table.values[:_ROWS_GLANCED_AT], _n_distinct)
    columns = np.flatnonzero((table.n_levels == 0) & (glance <= _FEW_VALUES))
    n_distinct = by_column(table.values[:, columns], _n_distinct)
    columns = columns[(n_distinct >= 2) & (n_distinct <= min(_FEW_VALUES, table.n_samples // 2))]
    return uncut_columns(table, columns, method) if len(columns) else columns


def uncut_columns(table: Table, columns: Indices, method: Method) -> Indices:
    """Return those of the columns that MDL leaves in one bin."""
    some = table.take_columns(columns)
    codes = timed(partial(prepared_by, MDL_BINS, method, method.defaults), some, method, method.defaults).result
    return np.delete(columns, codes.columns[codes.n_levels > 1])


def _n_distinct(values: Array) -> Indices:
    ascending = np.sort(dense(values), axis=0)
    return np.asarray(1 + (ascending[1:] > ascending[:-1]).sum(axis=0))
