"""This module reads and writes CSV, TSV and similar text."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, dropwhile, islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from fsparity.files.contents import Contents
from fsparity.files.excerpt import Cell, Excerpt, Heading
from fsparity.files.formats.orange import DECLARING_LINES, declared_by_orange
from fsparity.files.formulas import plain_text, spreadsheet_text
from fsparity.files.request import Request
from fsparity.files.spelling import as_text, warn_of_missing_words
from fsparity.files.text.cells import Row
from fsparity.files.text.gathering import Destination
from fsparity.files.text.grid import read_grid
from fsparity.files.text.layout import CellRows
from fsparity.files.text.lines import Text, create_text, ending
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.progress import note

# In order of preference: where two split the lines equally well, the commas are decimal marks.
_DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " "}
_QUOTED_CELL = re.compile(r"""(?<![^,;|\s])(?:('(?:[^'\\\n]|\\.)*+')(?![^,;|\s])|(?<![^,;|\t\r\n])['"]|")""")
_LINES_WITH_QUOTES = 200
# A spreadsheet that expects commas splits a file of semicolons at its decimal commas, and pads the names to match.
_PADDED_NAMES = re.compile(r"[^,;]*;[^,]*,+\s*")


def read_delimited(text: Text, top: list[str], request: Request) -> Contents:
    """Read delimited text. `top` holds the first lines, from which the delimiter is guessed."""
    into = Destination(request.site, text.n_cells)
    if request.delimiter in (None, "tab", "\\t", "\t") and (declared := declared_by_orange(text.lines())):
        rows = lambda: (row for row in _rows(text.lines(), "\t", '"') if row[0] not in DECLARING_LINES)  # noqa: E731
        return read_grid(CellRows(rows, "line", None, plain_text, (text, "\t")), request, declared, into)
    is_resaved = request.delimiter in (None, ";") and bool(top) and _PADDED_NAMES.fullmatch(top[0]) is not None

    def lines() -> Iterator[str]:
        return (line.rstrip(",\r\n") + "\n" for line in text.lines()) if is_resaved else text.lines()

    quote = '"' if request.delimiter in ("'", "\\") or not text.holds_apostrophe else _guess_quote(text.lines())
    if request.delimiter is not None:
        delimiter = _checked(request.delimiter)
    elif (delimiter := ";" if is_resaved else _guess_delimiter(top, quote)) != ",":
        note(f"Cells are separated by {_DELIMITERS.get(delimiter, 'spaces')}.")
    source = (text, delimiter) if quote == '"' and delimiter != " " and not is_resaved else None
    grid = CellRows(
        lambda: _rows(lines(), delimiter, quote), "line", "," if delimiter == ";" else None, plain_text, source
    )
    return replace(read_grid(grid, request, into=into), ends_mid_line=text.ends_mid_line)


def write_delimited(excerpt: Excerpt, path: Path) -> None:
    def spelled(heading: Heading, cell: Cell) -> str:
        text, number = as_text(heading, *cell), cell[1]
        return spreadsheet_text(text) if heading.levels or number != number else text

    warn_of_missing_words(excerpt)
    with create_text(path) as stream:
        # Told to end lines with \n alone, the writer of older Pythons leaves a cell with \r unquoted.
        unix_lines = SimpleNamespace(write=lambda line: stream.write(line.removesuffix("\r\n") + "\n"))
        writer = csv.writer(unix_lines, delimiter="\t" if ending(path) == ".tsv" else ",")
        writer.writerow(map(spreadsheet_text, excerpt.names))
        writer.writerows(map(spelled, excerpt.headings, row) for row in excerpt.rows())


def _checked(delimiter: str) -> str:
    character = _SPELLED.get(delimiter, delimiter)
    if not isinstance(character, str) or len(character) != 1 or character in '"\r\n':
        raise InputError(f"--delimiter {delimiter!r} is not valid. Give one character, or 'tab' or 'space'.")
    return character


def _reader(lines: Iterable[str], delimiter: str, quote: str) -> Any:
    """Return a CSV reader. A space as delimiter covers tabs too. With Weka's single quotes, a backslash escapes."""
    lines = (line.replace("\t", " ").strip() + "\n" for line in lines) if delimiter == " " else lines
    escape = "\\" if quote == "'" else None
    return csv.reader(lines, delimiter=delimiter, quotechar=quote, escapechar=escape, skipinitialspace=True)


def _guess_quote(lines: Iterable[str]) -> str:
    """Return the single quote if every cell that starts with a quote is enclosed in those, or else the double one."""
    quoting = "".join(islice((line for line in lines if "'" in line or '"' in line), _LINES_WITH_QUOTES))
    cells = _QUOTED_CELL.findall(quoting)
    return "'" if cells and all(cells) else '"'


def _guess_delimiter(top: list[str], quote: str) -> str:
    """Return the delimiter that splits the most lines into equally many cells. Spaces are a last resort."""

    def agreeing(delimiter: str, lines: list[str] = top) -> int:
        try:
            widths = Counter(map(len, _reader(lines, delimiter, quote)))
        except csv.Error:
            return sum(delimiter in line for line in lines)
        return max((count for width, count in widths.items() if width > 1), default=0)

    best = max(_DELIMITERS, key=agreeing)
    table = [line.strip() for line in dropwhile(lambda line: "\t" not in line, top)] if best == "\t" else []
    if agreeing(" ") > 2 * agreeing(best) or agreeing(" ", table) == len(table) > agreeing(best, table):
        return " "
    return best if agreeing(best) else ","


def _rows(lines: Iterable[str], delimiter: str, quote: str) -> Iterator[Row]:
    # The added blank line is a row of its own, unless a quote was left open.
    reader = _reader(chain(lines, ["\n"]), delimiter, quote)
    number = 0
    held: Row = (0, [])
    try:
        for cells in reader:
            if any(held[1]):
                yield held
            held, number = (number + 1, list(map(str.strip, cells))), reader.line_num
    except csv.Error as error:
        raise InputError(
            f"Line {number + 1} starts a cell that is too long. Close its quote, or check --delimiter."
        ) from error
    if held[1]:
        raise InputError(f"Line {held[0]} opens a quote that is never closed. Close it, or remove it.")
