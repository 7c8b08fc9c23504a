"""A column of small integers is held here as its usual code and a list of the rows that have another code."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fsparity.native.counting.stored import Stored, owners_of, ranges, starts_of
from fsparity.plumbing.arrays import Array, Indices


@dataclass(frozen=True, eq=False)
class CodeLists:
    """The NumPy path counts from these lists, whereas the kernels count from a dense array of variables by rows."""

    usual: Indices
    """A variable's usual code is the one that a 0 in the table gets, if 0 has a code."""
    starts: Indices
    """Each variable starts at its entry here in `rows` and `codes`, and the last entry marks the end."""
    rows: Array
    codes: Array
    n_samples: int

    @classmethod
    def of_cells(cls, stored: Stored, codes: Array, usual: Indices, kept: Indices, n_samples: int) -> "CodeLists":
        """Build the lists of the `kept` columns from each stored cell's code and each column's `usual` code."""
        is_kept = np.zeros(stored.width, bool)
        is_kept[kept] = True
        listed = is_kept[stored.columns] & (codes != usual[stored.columns])
        starts = starts_of(np.bincount(stored.columns[listed], minlength=stored.width)[kept])
        return cls(usual[kept], starts, stored.rows[listed].astype(np.int32), codes[listed].astype(np.int32), n_samples)

    @classmethod
    def joined(cls, parts: Sequence["CodeLists"]) -> "CodeLists":
        fields = zip(*((part.usual, np.diff(part.starts), part.rows, part.codes) for part in parts), strict=True)
        usual, sizes, rows, codes = map(np.concatenate, fields)
        return cls(usual, starts_of(sizes), rows, codes, parts[0].n_samples)

    @classmethod
    def of_nothing(cls, n_samples: int) -> "CodeLists":
        return cls(
            np.empty(0, np.int64), np.zeros(1, np.int64), np.empty(0, np.int32), np.empty(0, np.int32), n_samples
        )

    def sizes(self, variables: Indices) -> Indices:
        return np.asarray(self.starts[variables + 1] - self.starts[variables])

    def of_one(self, variable: int) -> tuple[Array, Array]:
        """Return the variable's listed rows and their codes."""
        own = slice(self.starts[variable], self.starts[variable + 1])
        return self.rows[own], self.codes[own]

    def of_several(self, variables: Indices) -> tuple[Indices, Array, Array]:
        """Return three arrays over the variables' listed cells: the place in `variables`, the row and the code."""
        places, listed = ranges(self.starts[variables], self.sizes(variables))
        return places, self.rows[listed], self.codes[listed]

    def take(self, variables: Indices) -> "CodeLists":
        _, rows, codes = self.of_several(variables)
        return CodeLists(self.usual[variables], starts_of(self.sizes(variables)), rows, codes, self.n_samples)

    def dense(self, dtype: type) -> Array:
        """Return the codes as an array of variables by rows."""
        values: Array = self.usual.astype(dtype)[:, None].repeat(self.n_samples, axis=1)
        values[owners_of(self.starts), self.rows] = self.codes
        return values


def is_listed(codes: object) -> bool:
    return isinstance(codes, CodeLists)


def code_type(n_states: int) -> type:
    return np.uint8 if n_states <= 256 else np.uint32
