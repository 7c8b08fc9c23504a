"""This module limits the size of a table that is read."""

from fsparity.plumbing.errors import InputError, TooLargeError
from fsparity.plumbing.memory import free_bytes

MOST_COLUMNS = 5_000_000
MOST_ROWS = 200_000_000
LONGEST_LINE = 200_000_000

PEAK_BYTES_PER_CELL = 16  # the values as float64, and one copy while they are put together
IN_BLOCKS_INSTEAD = (
    "Give fsparity select a --memory-limit, with which it reads Parquet, CSV, ARFF and libsvm in blocks, "
    "or take a sample of the rows."
)

_ALWAYS_FITS = 1 << 24


def check_shape(n_rows: int, n_columns: int) -> None:
    if n_columns > MOST_COLUMNS:
        raise InputError(f"The table has more than {MOST_COLUMNS:,} columns, which is the limit. Split it by columns.")
    if n_rows > MOST_ROWS:
        raise InputError(f"The table has more than {MOST_ROWS:,} rows, which is the limit. Take a sample of the rows.")


def check_size(n_rows: int, n_columns: int, already_held: int = 0) -> None:
    """Refuse to hold a table that has, or is about to have, this shape. `already_held` counts bytes of it in memory."""
    check_shape(0, n_columns)
    needed = n_rows * n_columns * PEAK_BYTES_PER_CELL
    check_memory(needed, f"about {n_rows:,} rows of {n_columns:,} columns", already_held)
    check_shape(n_rows, 0)


def check_memory(needed: int, what: str, already_held: int = 0) -> None:
    if needed > _ALWAYS_FITS and needed > (free := free_bytes() + already_held):
        raise TooLargeError(f"Reading {what}", needed, free, IN_BLOCKS_INSTEAD)
