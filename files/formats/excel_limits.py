"""This module refuses a workbook that is too large, before its slow parser has started."""

import re
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from fsparity.files.limits import check_memory
from fsparity.plumbing.errors import InputError

MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384

_BYTES_PER_CELL, _BYTES_PER_BYTE_OF_WORDS = 80, 4
_SHEET = re.compile(r"xl/worksheets/\D*(\d*)\.xml")
_BYTES_AT_ONCE = 1 << 22


def check_workbook(path: Path, is_sheet_named: bool) -> None:
    with ZipFile(path) as archive:
        parts = archive.infolist()
        words = sum(part.file_size for part in parts if part.filename.endswith("sharedStrings.xml"))
        check_memory(_BYTES_PER_BYTE_OF_WORDS * words, "the workbook's text")
        sheets = {int(found[1] or 0): part for part in parts if (found := _SHEET.fullmatch(part.filename))}
        sizes = [_size_of(archive, sheets[number]) for number in sorted(sheets)]
    for n_rows, _ in sizes:
        check_sheet(n_rows, 0)
    if sizes:  # a sheet that may not be the one wanted is checked as it is read
        check_sheet(*(min(sizes) if is_sheet_named else sizes[0]))


def check_sheet(n_rows: int, n_cells: int) -> None:
    if n_rows > MOST_ROWS:
        raise InputError(f"A sheet has more than {MOST_ROWS:,} rows, which Excel cannot hold. Save the table as CSV.")
    check_memory(_BYTES_PER_CELL * n_cells, f"a sheet of {n_cells:,} cells")


def _size_of(archive: ZipFile, sheet: ZipInfo) -> tuple[int, int]:
    """Estimate a long sheet's rows and cells from its beginning. Later ones may be longer, so it is halved."""
    if sheet.file_size <= _BYTES_AT_ONCE:
        return 0, 0
    with archive.open(sheet) as stream:
        start = stream.read(_BYTES_AT_ONCE)
    n_rows, n_cells = (len(re.findall(rb"<(?:\w+:)?" + tag + rb"[ />]", start)) for tag in (b"row", b"c"))
    return n_rows * sheet.file_size // (2 * len(start)), n_cells * sheet.file_size // (2 * len(start))
