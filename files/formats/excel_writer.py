"""This module writes an Excel workbook. A value that a typed cell cannot hold is written as text."""

import math
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from io import BytesIO
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from fsparity.files.excerpt import Excerpt, Heading
from fsparity.files.formats.excel_limits import MOST_COLUMNS, MOST_ROWS
from fsparity.files.spelling import as_text, as_typed, warn_of_missing_words
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted

_LONGEST_CELL = 32_767
_MOST_DIGITS = 15
_FIRST_DAY = date(1900, 3, 1)  # before it, Excel counts a day that never was


def write_excel(excerpt: Excerpt, path: Path) -> None:
    if len(excerpt.sparse_rows) >= MOST_ROWS or len(excerpt.headings) > MOST_COLUMNS:
        raise InputError(f"Excel holds at most {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns. Write .csv instead.")
    warn_of_missing_words(excerpt)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("data")
    try:
        sheet.append([_stated(sheet, name, "s") for name in excerpt.names])
        for row in excerpt.rows():
            sheet.append([_cell(sheet, heading, *cell) for heading, cell in zip(excerpt.headings, row, strict=True)])
        book.save(zipped := BytesIO())
    except (OSError, InputError):
        for _ in range(2):  # its two generators would else fail again when collected, each with a traceback
            with suppress(Exception):
                sheet.close()
        raise
    path.write_bytes(zipped.getvalue())


def _cell(sheet: Any, heading: Heading, cell: Any, number: float) -> Any:
    value = as_typed(heading, cell, number)
    if value is None or value != value:
        return None
    if isinstance(value, float) and math.isfinite(value):
        return _stated(sheet, repr(value).removesuffix(".0"), "n")
    return value if _fits(value) else _stated(sheet, as_text(heading, value, number), "s")


def _fits(value: Any) -> bool:
    if isinstance(value, int | Decimal):
        return len(Decimal(value).as_tuple().digits) <= _MOST_DIGITS
    if isinstance(value, datetime | time) and (value.tzinfo or value.microsecond % 1000):
        return False
    if isinstance(value, date):
        return date(value.year, value.month, value.day) >= _FIRST_DAY
    return isinstance(value, time | timedelta)


def _stated(sheet: Any, text: str, data_type: str) -> Any:
    """Make a cell with a stated type, so that text is never a formula and a number keeps all 17 digits."""
    if ILLEGAL_CHARACTERS_RE.search(text) or len(text) > _LONGEST_CELL:
        raise InputError(f"An Excel cell cannot hold {quoted(text)}. Write .csv or .arff instead.")
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = data_type
    return cell
