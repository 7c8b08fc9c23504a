"""The rows that Weka overlooks when it cuts a tangled column (`numerics/tangles.py`). They still get their bins."""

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
        """A copy of `block`, which is `columns` by the rows, with such values missing; None if it has none."""
        if not (n_missing.any() and (tangled := are_tangled(block)).any()):
            return None
        blanked = block.copy()
        for place in np.flatnonzero(tangled):
            values = blanked[place]
            values[self._by_sorting(columns[place]) if (values == LARGEST).any() else values == np.inf] = np.nan
        return blanked

    def _by_sorting(self, column: int) -> Mask:
        """The order of ties is that left by the sorts before: Weka sorts by each numeric column, from the last."""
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
