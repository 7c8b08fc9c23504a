"""Weka overlooks some rows when it cuts a tangled column (`numerics/tangles.py`), although they still get bins."""

import numpy as np

from fsparity.native.numerics.quicksort import ascending_order
from fsparity.native.numerics.tangles import LARGEST, are_tangled
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Floats, Indices, Mask
from fsparity.tabular.table import Table


class Overlooked:
    def __init__(self, table: Table, rows: Indices, workers: Workers) -> None:
        self._table, self._rows, self._workers = table, rows, workers
        self._beyond_missing: dict[int, Mask] | None = None

    def blanked(self, columns: Indices, block: Floats, n_missing: Indices) -> Floats | None:
        """Return a copy of `block` with NaN for the overlooked values, or None if no column is tangled.

        `block` is `columns` by rows.
        """
        if not (n_missing.any() and (tangled := are_tangled(block)).any()):
            return None
        blanked = block.copy()
        for place in np.flatnonzero(tangled):
            values = blanked[place]
            values[self._by_sorting(columns[place]) if (values == LARGEST).any() else values == np.inf] = np.nan
        return blanked

    def _by_sorting(self, column: int) -> Mask:
        """Flag the rows that Weka's sort leaves at or after the column's first missing value.

        Ties keep the order left by earlier sorts, as Weka sorts by each numeric column, starting from the last.
        """
        if self._beyond_missing is None:
            table, order, found = self._table, np.sort(self._rows), {}
            for each in np.flatnonzero(table.n_levels == 0)[::-1]:
                values = table.column_block(each, each + 1)[:, 0].astype(np.float64)
                order = order[ascending_order(values[order])]
                if are_tangled(values[None, order])[0]:
                    found[each] = np.isin(self._rows, order[np.isnan(values[order]).argmax() :])
                self._workers.checkpoint()
            self._beyond_missing = found
        return self._beyond_missing[column]
