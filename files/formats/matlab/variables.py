"""A MATLAB file's variables are listed first, and only those that are needed are loaded."""

import math
from typing import NamedTuple

NUMERIC = ("double", "single", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64")
LEVELS = "featureLevels"
"""In a file that we write, this variable gives the words for the codes of each nominal feature."""


class Variable(NamedTuple):
    name: str
    kind: str
    """This is MATLAB's class, such as "double", "cell" or "string"."""
    shape: tuple[int, ...] = ()
    """This is empty for an object, whose size only MATLAB can tell."""
    n_bytes: int = 0
    """This is the size of the stored data once it is unpacked, or 0 if that is unknown."""

    def __str__(self) -> str:
        return f"{self.name} ({' '.join(filter(None, ['x'.join(map(str, self.shape)), self.kind]))})"

    @property
    def holds_numbers(self) -> bool:
        return self.kind in (*NUMERIC, "logical", "sparse")

    @property
    def is_matrix(self) -> bool:
        return self.holds_numbers and len(self.shape) == 2

    @property
    def length(self) -> int | None:
        """Return the length of a vector of numbers or cells, or the number of rows of characters. Else return None."""
        if len(self.shape) != 2 or not (self.holds_numbers or self.kind in ("cell", "char")):
            return None
        if self.kind == "char":
            return self.shape[0]
        return math.prod(self.shape) if 1 in self.shape else None
