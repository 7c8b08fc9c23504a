"""A table reaches Weka either as numbers, mostly without names, or as the path of a file that Weka reads itself."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.tabular.table import Table

_VALUES_IN_A_BLOCK = 2**20
_DATE = -1


@dataclass(frozen=True, eq=False)
class CodedTable:
    values: Array
    labels: Array
    """A label is a class code or a number, and NaN in an unlabelled row."""
    kinds: Indices
    """Each of Weka's attributes has its number of declared values here, or 0 if numeric and -1 if a date."""
    target_attribute: int
    sparse_rows: Mask
    weights: Floats
    value_names: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """Names are keyed by attribute. Some Weka learners, such as RandomForest, seed themselves from a row's text."""

    @classmethod
    def of(cls, table: Table, with_dates: bool = True, with_names: bool = False) -> "CodedTable":
        kinds, arff = table.n_levels.copy(), table.arff
        kinds[sorted(table.weka_dates) if with_dates else []] = _DATE
        target_kind = table.n_classes or (_DATE if arff is not None and arff.target_kind == "date" else 0)
        sparse_rows = np.zeros(table.n_samples, bool) if table.sparse_rows is None else table.sparse_rows
        at = table.target_attribute
        named = {table.attribute_of(column): levels for column, levels in table.levels.items()} | {at: table.classes}
        kinds = np.insert(kinds, at, target_kind)
        return cls(
            table.values, table.target_values, kinds, at, sparse_rows, table.row_weights, named if with_names else {}
        )

    def blocks(self) -> Iterator[tuple[Floats, Mask, Floats]]:
        """Yield blocks of rows and labels, which rows are sparse, and their weights. Blocks avoid a whole copy."""
        step, at = max(1, _VALUES_IN_A_BLOCK // len(self.kinds)), self.target_attribute
        for first in range(0, len(self.labels), step):
            rows = slice(first, first + step)
            parts = self.values[rows, :at], self.labels[rows, np.newaxis], self.values[rows, at:]
            yield (
                np.ascontiguousarray(np.hstack(parts, dtype=np.float64)),
                self.sparse_rows[rows],
                np.array(self.weights[rows]),
            )


@dataclass(frozen=True)
class ArffFile:
    path: Path
    target_attribute: int
