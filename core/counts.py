"""Tells a table of counts or measurements in whole numbers from a table of codes."""

import numpy as np

from fsparity.core.table import Table

MOST_CODES = 10

_ROWS_GLANCED_AT = 256
_CELLS_PER_BLOCK = 1 << 20


def holds_counts(table: Table, glancing: bool = False) -> bool:
    """Whether a numeric column has only whole numbers, and more than `MOST_CODES` different ones.

    `glancing` looks at a few hundred evenly spaced rows alone.
    """
    rows = table.values[:: max(1, table.n_samples // _ROWS_GLANCED_AT) if glancing else 1]
    width = max(1, _CELLS_PER_BLOCK // rows.shape[0])
    for start in range(0, table.n_features, width):
        block = rows[:, start : start + width]
        block = block.toarray() if hasattr(block, "toarray") else block
        block = block[:, ~(np.floor(block[0]) < block[0]) & (table.n_levels[start : start + width] == 0)]
        block = np.sort(block[:, np.fmax.reduce(block) >= np.fmin.reduce(block) + MOST_CODES], axis=0)
        if (((block[1:] > block[:-1]).sum(axis=0) >= MOST_CODES) & ~(np.floor(block) < block).any(axis=0)).any():
            return True
    return False
