"""This module reads numbers as people write them. Python's `float` rounds correctly, so the bits match Java's."""

import math
import re
from collections.abc import Iterable

import numpy as np

from fsparity.plumbing.arrays import Floats
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted

MISSING_WORDS = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"})

EXACT_IN_A_FLOAT = 2**53
"""Whole numbers from here up can merge as floats."""

_SPACERS = " '\u00a0\u2009\u202f\u2019"
_MINUS = "\u2212"


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{thousands}{_SPACERS}]\d{{3}})+|\d+)"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[+\-{_MINUS}]?\d+)?"
    return re.compile(rf"[+\-{_MINUS}]?(?:{digits}|inf|infinity|nan)", re.ASCII | re.IGNORECASE)


_THOUSANDS = {".": ",", ",": "."}
_NUMBER = {decimal: _pattern(decimal, thousands) for decimal, thousands in _THOUSANDS.items()}
_AS_PYTHON = {
    decimal: str.maketrans(decimal + _MINUS, ".-", thousands + _SPACERS) for decimal, thousands in _THOUSANDS.items()
}


def looks_numeric(cell: str) -> bool:
    """Return whether the cell is a number with either decimal mark."""
    digits = cell.removeprefix("-").replace(".", "", 1)  # most numbers need no pattern
    return (digits.isdigit() and digits.isascii()) or bool(_NUMBER["."].fullmatch(cell) or _NUMBER[","].fullmatch(cell))


def marks_of(cell: str) -> list[str]:
    """List the decimal marks with which the cell is a number."""
    return [mark for mark, number in _NUMBER.items() if number.fullmatch(cell)]


def guess_decimal(cells: Iterable[tuple[str, str]], likely: str | None) -> str | None:
    """Return the decimal mark that these (place, number) pairs show, or None if they show none.

    `likely` settles the case in which all could be read both ways, as 1,234 can.
    """
    proofs: dict[str, str] = {}
    unclear = None
    for place, cell in cells:
        marks = marks_of(cell)
        if len(marks) == 1 and marks[0] not in proofs:
            proofs[marks[0]] = f"{quoted(cell)} in {place}"
        elif len(marks) == 2 and "," in cell:
            unclear = unclear or f"{quoted(cell)} in {place}"
    if len(proofs) == 2:
        raise InputError(
            f"{proofs['.']} has a decimal point, but {proofs[',']} has a decimal comma. "
            "Correct one of them, or choose with --decimal."
        )
    if proofs or unclear is None:
        return next(iter(proofs), None)
    if likely is None:
        raise InputError(f"The comma of {unclear} may mark decimals or thousands. Give --decimal ',' or --decimal '.'.")
    return likely


class NumberReader:
    """A `NumberReader` reads cells as numbers. With no decimal mark, it reads points and refuses commas."""

    def __init__(self, decimal: str | None, missing: Iterable[str]) -> None:
        self._decimal = decimal
        self.missing = dict.fromkeys(missing, "nan")

    @property
    def agrees_with_arrow(self) -> bool:
        """Return whether every cell that Arrow takes for a number means that same number here."""
        return self._decimal != "," and not any(map(looks_numeric, self.missing.keys() - MISSING_WORDS))

    def read(self, cell: str) -> float | None:
        """Return the cell's number, or NaN for a missing cell, or None for a word."""
        if cell in self.missing:
            return math.nan
        mark = self._decimal or "."
        if not _NUMBER[mark].fullmatch(cell) or (self._decimal is None and "," in cell):
            return None
        return float(cell.translate(_AS_PYTHON[mark]))

    def read_all(self, cells: list[str]) -> tuple[Floats, list[int]]:
        """Return the numbers, and the positions of the cells that are words."""
        try:
            return self._read_plain(cells), []
        except ValueError:
            known = {cell: self.read(cell) for cell in set(cells)}
            numbers = list(map(known.__getitem__, cells))
            return np.array(numbers, np.float64), [at for at, number in enumerate(numbers) if number is None]

    def _read_plain(self, cells: list[str]) -> Floats:
        """Read plain numbers with no Python code run for each cell. Raise `ValueError` for anything else."""
        plain = list(map(self.missing.get, cells, cells))
        text = ";".join(plain)
        if "_" in text or not text.isascii():
            raise ValueError("float would accept underscores and other scripts' digits")
        if self._decimal == "," and cells:
            plain = text.replace(",", ".").split(";")
            if "." in text or len(plain) != len(cells):
                raise ValueError("not plain numbers with decimal commas")
        return np.fromiter(map(float, plain), np.float64, len(plain))
