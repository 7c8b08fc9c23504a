"""This module writes CSV that is safe to open in a spreadsheet. A number that does not exist is an empty field."""

import csv
import io
import math
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from fsparity.files import spreadsheet_text
from fsparity.plumbing.atomic import replacing
from fsparity.reporting.document import Sheet

Row = Iterable[object]


def sheet_csv(sheet: Sheet) -> str:
    rows = ([cell.text if cell.value is None else cell.value for cell in row] for row in sheet.cells)
    return csv_text(sheet.headers, rows)


def csv_text(headers: Row, rows: Iterable[Row]) -> str:
    text = io.StringIO()
    _write_rows(text, headers, rows)
    return text.getvalue()


def write_csv(path: Path, headers: Row, rows: Iterable[Row]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        _write_rows(file, headers, rows)


def _write_rows(file: TextIO, headers: Row, rows: Iterable[Row]) -> None:
    writer = csv.writer(file)
    writer.writerow(map(_field, headers))
    writer.writerows(map(_field, row) for row in rows)


def _field(value: object) -> object:
    if isinstance(value, float):
        return None if math.isnan(value) else int(value) if value.is_integer() else float(value)
    return spreadsheet_text(value) if isinstance(value, str) else value
