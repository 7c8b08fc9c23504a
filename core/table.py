"""The labelled table that every backend receives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices


@dataclass(frozen=True, eq=False)
class Table:
    """Features and class labels, already checked. `values` may be the caller's own array: never write to it."""

    values: Array
    """Rows by columns, float64 or float32, in either memory order. Nominal columns hold codes; NaN is missing."""
    labels: Indices
    """Each row's position in `classes`."""
    classes: tuple[str, ...]
    """The declared classes, at least two, whether or not they occur."""
    levels: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """The declared values of each nominal column, in code order. Other columns are numeric."""
    names: tuple[str, ...] | None = None
    target: str = "class"
    dropped_rows: int = 0
    """How many rows were left out for lack of a label."""

    @property
    def n_samples(self) -> int:
        return int(self.values.shape[0])

    @property
    def n_features(self) -> int:
        return int(self.values.shape[1])

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    @cached_property
    def features(self) -> tuple[str, ...]:
        """Column names; x0, x1 and so on where the input had none."""
        return self.names or tuple(f"x{column}" for column in range(self.n_features))

    @cached_property
    def n_levels(self) -> Indices:
        """The number of declared values of each column; 0 marks a numeric one."""
        counts = np.zeros(self.n_features, np.int64)
        counts[list(self.levels)] = [len(levels) for levels in self.levels.values()]
        return counts

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.values, np.ndarray)

    def column_block(self, start: int, stop: int) -> Array:
        """These columns as a dense array, even of a table that was left sparse."""
        block: Any = self.values[:, start:stop]
        return np.asarray(block.toarray()) if self.is_sparse else np.asarray(block)

    def as_float64(self) -> Floats:
        """The values as a row-major float64 array, copied only if need be."""
        return np.ascontiguousarray(self.values, dtype=np.float64)

    def take_rows(self, rows: Array) -> "Table":
        return replace(self, values=self.values[rows], labels=self.labels[rows])

    def take_columns(self, columns: Sequence[int] | Array) -> "Table":
        kept = [int(column) for column in columns]
        return replace(
            self,
            values=self.values.take(kept, axis=1),
            levels={new: self.levels[old] for new, old in enumerate(kept) if old in self.levels},
            names=tuple(self.features[column] for column in kept),
        )

    @property
    def X(self) -> Any:
        """The features as a pandas frame, with nominal columns as categoricals in their declared order."""
        import pandas as pd

        frame = pd.DataFrame(self.values, columns=list(self.features), copy=True)
        for column, levels in self.levels.items():
            codes = np.nan_to_num(self.values[:, column], nan=-1).astype(np.int64)
            frame.isetitem(column, pd.Categorical.from_codes(codes, levels))
        return frame

    @property
    def y(self) -> Any:
        """The labels as a categorical pandas series."""
        import pandas as pd

        return pd.Series(pd.Categorical.from_codes(self.labels, self.classes), name=self.target)
