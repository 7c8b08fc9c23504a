"""This module turns a cell into the text or typed value that a format holds, without losing anything."""

import re
from collections.abc import Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from fsparity.files.excerpt import Excerpt, Heading
from fsparity.plumbing.messages import quoted, warn
from fsparity.source.model import TypedCell
from fsparity.source.numerals import MISSING_WORDS, looks_numeric

_PLAIN_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_WHOLE = re.compile(r"[-+]?\d{1,100}", re.ASCII)
_PADDED = re.compile(r"[-+]?0\d")
_PLAIN_FRACTIONS = re.compile(r"(?:(?:-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:e-\d+)?)?;)*+", re.ASCII)
_BOOLEANS = {"true": True, "false": False}


def as_text(heading: Heading, cell: Any, number: float) -> str:
    """Return the cell of a text file as it stands, and any other in the shortest form that reads back alike."""
    if type(cell) is str:
        return cell
    if cell is None or cell != cell:
        return ""
    value = cell.value if isinstance(cell, TypedCell) else cell
    if isinstance(value, date | time | timedelta):
        return str(heading.time_of(value, number) if heading.is_time else value)
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace("inf", "Infinity")
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return format(cell, "f") if isinstance(cell, Decimal) else str(cell)


def warn_of_missing_words(excerpt: Excerpt) -> None:
    for heading in excerpt.headings:
        if word := next((level for level in heading.levels if level.strip() in MISSING_WORDS), None):
            warn(
                f"The value {quoted(word)} of {quoted(heading.name)} will read back as missing. "
                f"Read the file with --not-missing {quoted(word)}, or write .arff or .parquet."
            )
            return


def as_numeral(cell: Any, number: float) -> str:
    """Return a number as Java and C read it, in the user's own digits where those will do."""
    text = str(cell) if isinstance(cell, str | int | Decimal) else ""
    return text if _PLAIN_NUMBER.fullmatch(text) else repr(number).removesuffix(".0").replace("inf", "Infinity")


def are_plain_fractions(cells: Sequence[Any]) -> bool:
    """Return whether floats would lose nothing of these cells of a text file. One test covers all the cells."""
    text = ";".join(cells) + ";" if set(map(type, cells)) == {str} else ""
    return "." in text and _PLAIN_FRACTIONS.fullmatch(text) is not None


def as_typed(heading: Heading, cell: Any, number: float) -> Any:
    """Return the cell with a type, or None for a gap. Text such as 02130, which a number would change, stays text."""
    value = cell.value if isinstance(cell, TypedCell) else cell
    if heading.is_time and number == number:
        return heading.time_of(cell, number)
    if type(cell) is not str:
        return value
    if number != number:
        return None if cell in MISSING_WORDS or looks_numeric(cell) else cell
    if heading.levels and not heading.holds_numbers:
        are_booleans = len(heading.levels) <= 2 and all(level.lower() in _BOOLEANS for level in heading.levels)
        return _BOOLEANS.get(cell.lower(), cell) if are_booleans else cell
    if _PADDED.match(cell) or not looks_numeric(cell):
        return cell
    if _WHOLE.fullmatch(cell):
        return int(cell)
    return (float(cell) if _PLAIN_NUMBER.fullmatch(cell) else cell) if heading.levels else number
