"""A table as it crosses to Weka: numbers, and no names."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.core.table import Table

_VALUES_IN_A_BLOCK = 2**20


@dataclass(frozen=True, eq=False)
class CodedTable:
    values: Array
    labels: Array
    """Codes or numbers; NaN for none."""
    level_counts: Indices
    """The declared values of each column, 0 for a numeric one, and then the declared classes."""

    @classmethod
    def of(cls, table: Table) -> "CodedTable":
        return cls(table.values, table.target_values, np.append(table.n_levels, table.n_classes))

    def blocks(self) -> Iterator[Floats]:
        """The rows with their labels last, in blocks, so that no second whole copy is made."""
        step = max(1, _VALUES_IN_A_BLOCK // len(self.level_counts))
        for first in range(0, len(self.labels), step):
            rows = slice(first, first + step)
            yield np.hstack([self.values[rows], self.labels[rows, np.newaxis]], dtype=np.float64)
