"""This module reads Excel workbooks. It turns cells into text, so that a sheet reads as its CSV export would."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache, partial
from io import StringIO
from pathlib import Path
from typing import Any

from fsparity.files.contents import Contents
from fsparity.files.formats.damage import reporting_damage
from fsparity.files.formats.excel_limits import check_sheet, check_workbook
from fsparity.files.request import Request
from fsparity.files.text.cells import Row
from fsparity.files.text.grid import read_grid
from fsparity.files.text.layout import CellRows
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted, some_of, warn
from fsparity.plumbing.progress import advance
from fsparity.plumbing.suggest import choose_from
from fsparity.source.model import TypedCell
from fsparity.source.numerals import looks_numeric
from fsparity.source.times import Time, milliseconds

_Sheets = dict[str, Callable[[], Iterable[Iterable[Any]]]]

_ROWS_BETWEEN_CHECKS = 256


def read_excel(path: Path, request: Request) -> Contents:
    opened = _xls_sheets if path.suffix.lower() == ".xls" else _xlsx_sheets
    with reporting_damage("an Excel workbook"):
        if opened is _xlsx_sheets:
            check_workbook(path, is_sheet_named=request.sheet is not None)
        with opened(path) as sheets:
            rows = _chosen_rows(sheets, request)
    typed = (cell for _, cells in rows for cell in cells if isinstance(cell, TypedCell))
    dates = {str(cell): milliseconds(cell.value) for cell in typed if isinstance(cell.value, Time)}
    width = max((len(cells) for _, cells in rows), default=0)
    padded = CellRows(
        lambda: ((number, cells + [""] * (width - len(cells))) for number, cells in rows), "row", dates=dates
    )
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
        """Return a cell's value, or a formula's text if it has none.

        Scripts save a formula, or a name that starts with =, without a value.
        """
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
    """Return the rows of the named sheet, or else of the first sheet that holds a table."""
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
        if number % _ROWS_BETWEEN_CHECKS == 1:
            check_sheet(number, number * len(cells))
            advance("Reading rows", number)
        if any(cells):
            yield number, cells


def _spelled(value: Any, decimal: str) -> str:
    """Return a cell as text. It keeps its typed value too, wherever the text alone would not show the type."""
    if isinstance(value, bool):
        return TypedCell(str(value).upper(), value)
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal)
    if isinstance(value, Time):
        return TypedCell(str(value).removesuffix(" 00:00:00"), value)
    text = "" if value is None else str(value).strip()
    return TypedCell(text, text) if isinstance(value, str) and looks_numeric(text) else text
