"""This module limits the size of a table that is read."""

from fsparity.plumbing.errors import InputError

MOST_COLUMNS = 5_000_000
MOST_ROWS = 200_000_000
LONGEST_LINE = 200_000_000

_PEAK_BYTES_PER_CELL = 16  # the values as float64, and one copy while they are put together
_ALWAYS_FITS = 1 << 26


def check_size(n_rows: int, n_columns: int, already_held: int = 0) -> None:
    """Refuse a table that has, or is about to have, this shape. `already_held` counts bytes of it now in memory."""
    if n_columns > MOST_COLUMNS:
        raise InputError(f"The table has more than {MOST_COLUMNS:,} columns, which is the limit. Split it by columns.")
    if n_rows > MOST_ROWS:
        raise InputError(f"The table has more than {MOST_ROWS:,} rows, which is the limit. Take a sample of the rows.")
    check_memory(
        n_rows * n_columns * _PEAK_BYTES_PER_CELL, f"about {n_rows:,} rows of {n_columns:,} columns", already_held
    )


def check_memory(needed: int, what: str, already_held: int = 0) -> None:
    if needed <= _ALWAYS_FITS:
        return
    import psutil

    if needed > (free := psutil.virtual_memory().available + already_held):
        raise InputError(
            f"Reading {what} takes {needed / 2**30:.1f} GiB of memory, and {free / 2**30:.1f} GiB is free. "
            "Take a sample of the rows, or use a larger machine."
        )
