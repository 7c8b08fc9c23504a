"""Excel workbooks. Their cells are spelled out, so that a sheet reads as its CSV export would."""

import datetime
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any

from fsparity.core.errors import InputError
from fsparity.core.files.contents import Contents
from fsparity.core.files.formats.damage import reporting_damage
from fsparity.core.files.limits import check_size
from fsparity.core.files.request import Request
from fsparity.core.files.text.cells import Row
from fsparity.core.files.text.grid import read_grid
from fsparity.core.files.text.layout import Grid
from fsparity.core.files.text.spelling import spelled_rows
from fsparity.core.messages import quoted, some_of, warn
from fsparity.core.suggest import choose_from
from fsparity.core.table import Table

_Sheets = dict[str, Callable[[], Iterable[Iterable[Any]]]]

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_576, 16_384, 32_767
_NUMBERS_PER_TEXT_CELL = 5  # in memory
_EPOCH = datetime.datetime(1970, 1, 1)


class _Date(str):
    """The text of a cell that holds a date, a time of day or a duration."""

    milliseconds: float

    def __new__(cls, value: datetime.datetime | datetime.time | datetime.timedelta) -> "_Date":
        text = super().__new__(cls, str(value).removesuffix(" 00:00:00"))
        value = datetime.datetime.combine(_EPOCH, value) if isinstance(value, datetime.time) else value
        since = value if isinstance(value, datetime.timedelta) else value.replace(tzinfo=None) - _EPOCH
        text.milliseconds = since / datetime.timedelta(milliseconds=1)
        return text


def read_excel(path: Path, request: Request) -> Contents:
    opened = _xls_sheets if path.suffix.lower() == ".xls" else _xlsx_sheets
    with reporting_damage("an Excel workbook"), opened(path) as sheets:
        rows = _chosen_rows(sheets, request)
    dates = {str(cell): cell.milliseconds for _, cells in rows for cell in cells if isinstance(cell, _Date)}
    width = max((len(cells) for _, cells in rows), default=0)
    padded = Grid(lambda: ((number, cells + [""] * (width - len(cells))) for number, cells in rows), "row", dates=dates)
    return read_grid(padded, request)


@contextmanager
def _xlsx_sheets(path: Path) -> Iterator[_Sheets]:
    import openpyxl
    from openpyxl.cell.read_only import EMPTY_CELL

    def cells(sheet: Any) -> Any:
        sheet.reset_dimensions()  # some programs state them wrongly
        return sheet.iter_rows()

    @cache
    def formulas(title: str) -> dict[str, Any]:
        with closing(openpyxl.load_workbook(path, read_only=True)) as book:
            return {cell.coordinate: cell.value for row in cells(book[title]) for cell in row if cell.data_type == "f"}

    def value(title: str, cell: Any) -> Any:
        """Scripts save a formula, or a name that starts with =, with no value. It then counts as its text."""
        may_be_formula = cell.value is None and cell.data_type == "n" and cell is not EMPTY_CELL
        if may_be_formula and cell.coordinate in formulas(title):
            unsaved.append(cell.coordinate)
            return formulas(title)[cell.coordinate]
        return cell.value

    def values(sheet: Any) -> Any:
        return ([value(sheet.title, cell) for cell in row] for row in cells(sheet))

    unsaved: list[str] = []
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which are not read
        with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
            yield {sheet.title: partial(values, sheet) for sheet in book.worksheets}
    if unsaved:
        warn(f"The formula in {unsaved[0]} has no saved value and was read as text. Open and save the file to get one.")


@contextmanager
def _xls_sheets(path: Path) -> Iterator[_Sheets]:
    import xlrd

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    def values(sheet: Any) -> Any:
        return (map(value, row) for row in sheet.get_rows())

    with xlrd.open_workbook(path, logfile=StringIO()) as book:
        yield {sheet.name: partial(values, sheet) for sheet in book.sheets()}


def _chosen_rows(sheets: _Sheets, request: Request) -> list[Row]:
    """Those of the named sheet, or else of the first that holds a table."""
    decimal = request.decimal or "."
    if request.sheet is not None:
        if request.sheet not in sheets:
            raise InputError(f"There is no sheet {request.sheet!r}. {choose_from(request.sheet, sheets)}")
        return list(_rows(sheets[request.sheet](), decimal))
    tables = [name for name, values in sheets.items() if _holds_table(_rows(values(), decimal))] or list(sheets)[:1]
    if len(tables) > 1:
        warn(f"Read the sheet {quoted(tables[0])}, and not {some_of(tables[1:])}. Choose another with --sheet.")
    return list(_rows(sheets[tables[0]](), decimal))


def _holds_table(rows: Iterable[Row]) -> bool:
    return any(len(cells) - cells.count("") > 1 for _, cells in rows)


def _rows(values: Iterable[Iterable[Any]], decimal: str) -> Iterator[Row]:
    for number, row in enumerate(values, start=1):
        cells = [_spelled(value, decimal) for value in row]
        if any(cells):
            check_size(number, len(cells) * _NUMBERS_PER_TEXT_CELL)
            yield number, cells


def _spelled(value: Any, decimal: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal)
    if isinstance(value, datetime.datetime | datetime.time | datetime.timedelta):
        return _Date(value)
    return "" if value is None else str(value).strip()


def write_excel(table: Table, path: Path) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    _check_fits_excel(table)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("data")

    def cell(text: str, is_text: bool) -> Any:
        # With its type stated, text is never a formula and a number keeps all 17 digits.
        made = WriteOnlyCell(sheet, text)
        made.data_type = "s" if is_text or text.endswith("Infinity") else "n"
        return made if text else None

    is_text = [*map(bool, table.n_levels), bool(table.classes)]
    try:
        sheet.append([cell(name, True) for name in [*table.features, table.target]])
        for row in spelled_rows(table, str, missing=""):
            sheet.append(list(map(cell, row, is_text)))
        book.save(zipped := BytesIO())
    except OSError:
        for _ in range(2):  # its two generators would else fail again when collected, each with a traceback
            with suppress(Exception):
                sheet.close()
        raise
    path.write_bytes(zipped.getvalue())


def _check_fits_excel(table: Table) -> None:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    if table.n_samples >= _MOST_ROWS or table.n_features >= _MOST_COLUMNS:
        raise InputError(f"Excel holds at most {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns. Write .csv instead.")
    for texts in (table.features, [table.target], table.classes, *table.levels.values()):
        for text in texts:
            if ILLEGAL_CHARACTERS_RE.search(text) or len(text) > _LONGEST_CELL:
                raise InputError(f"An Excel cell cannot hold {quoted(text)}. Write .csv or .arff instead.")
