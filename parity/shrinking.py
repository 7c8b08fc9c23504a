"""This module makes a table smaller and plainer for as long as a condition still holds for it."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fsparity.plumbing.arrays import Floats
from fsparity.tabular.table import Table

Holds = Callable[[Table], bool]


def delete_columns_and_rows(table: Table, holds: Holds, deadline: float) -> Table:
    shape = None
    while shape != table.values.shape:
        shape = table.values.shape
        table = _delete_runs(table, Table.take_columns, table.n_features, holds, deadline)
        table = _delete_runs(table, Table.take_rows, table.n_samples, holds, deadline)
    return table


def _delete_runs(table: Table, take: Callable[..., Table], count: int, holds: Holds, deadline: float) -> Table:
    kept, run = np.arange(count), count // 2
    while run:
        start = 0
        while start < len(kept) and time.monotonic() < deadline:
            fewer = np.delete(kept, slice(start, start + run))
            if len(fewer) and holds(take(table, fewer)):
                kept = fewer
            else:
                start += run
        run //= 2
    return take(table, kept)


def simplify_numbers(table: Table, holds: Holds, deadline: float) -> Table:
    """Replace each numeric column by zeros, by its ranks or by rounded values, whichever first keeps `holds` true."""
    for column in np.flatnonzero(table.n_levels == 0):
        cells = table.values[:, column]
        for simpler in (np.zeros_like(cells), dense_ranks(cells), cells.round(1), cells.round(3)):
            if np.array_equal(simpler, cells, equal_nan=True) or time.monotonic() > deadline:
                break
            values = table.values.copy()
            values[:, column] = simpler
            if holds(tried := replace(table, values=values)):
                table = tried
                break
    return table


def dense_ranks(cells: Floats) -> Floats:
    return np.where(np.isnan(cells), np.nan, np.unique(cells, return_inverse=True)[1])
