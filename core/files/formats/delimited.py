"""CSV, TSV and the like."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from types import SimpleNamespace

from fsparity.core.errors import InputError
from fsparity.core.files.contents import Contents
from fsparity.core.files.formulas import plain_text, spreadsheet_text
from fsparity.core.files.limits import check_size
from fsparity.core.files.request import Request
from fsparity.core.files.text.cells import Row
from fsparity.core.files.text.grid import read_grid
from fsparity.core.files.text.layout import Grid
from fsparity.core.files.text.source import Lines, create_text, ending, parse_text
from fsparity.core.files.text.spelling import spelled_rows
from fsparity.core.progress import note
from fsparity.core.table import Table

# In order of preference: where two split the lines equally well, the commas are decimal marks.
_DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " "}
_SAMPLE_CHARACTERS = 100_000
_LEAST_SAMPLE_LINES = 4


def read_delimited(path: Path, request: Request) -> Contents:
    def parse(lines: Lines) -> Contents:
        sample = _sample(lines(), request.skip_rows or 0)
        delimiter = _guess_delimiter(sample) if request.delimiter is None else _checked(request.delimiter)
        if request.delimiter is None and delimiter != ",":
            note(f"Cells are separated by {_DELIMITERS.get(delimiter, 'spaces')}.")
        _check_expected_size(path, sample, delimiter, request.transpose)
        likely_decimal = "," if delimiter == ";" else None
        grid = Grid(lambda: _rows(lines(), delimiter), "line", likely_decimal, plain_text, (lines, delimiter))
        return read_grid(grid, request)

    return parse_text(path, request.encoding, parse)


def write_delimited(table: Table, path: Path) -> None:
    with create_text(path) as stream:
        # Told to end lines with \n alone, the writer of older Pythons leaves a cell with \r unquoted.
        unix_lines = SimpleNamespace(write=lambda line: stream.write(line.removesuffix("\r\n") + "\n"))
        writer = csv.writer(unix_lines, delimiter="\t" if ending(path) == ".tsv" else ",")
        writer.writerow(map(spreadsheet_text, [*table.features, table.target]))
        writer.writerows(spelled_rows(table, spreadsheet_text, missing=""))


def _checked(delimiter: str) -> str:
    character = _SPELLED.get(delimiter, delimiter)
    if not isinstance(character, str) or len(character) != 1 or character in '"\r\n':
        raise InputError(f"--delimiter {delimiter!r} is not valid. Give one character, or 'tab' or 'space'.")
    return character


def _sample(lines: Iterable[str], skip_rows: int) -> list[str]:
    sample: list[str] = []
    size = 0
    for number, line in enumerate(lines, start=1):
        if "\0" in line:
            raise InputError("This is not a text file. Give it the ending of its format, or give its --encoding.")
        if number > skip_rows and line.strip():
            sample.append(line)
            size += len(line)
        if size >= _SAMPLE_CHARACTERS and len(sample) >= _LEAST_SAMPLE_LINES:
            break
    return sample


def _guess_delimiter(sample: list[str]) -> str:
    """The one that splits the most lines into equally many cells. Spaces are a last resort."""
    agreeing = {delimiter: _agreeing_lines(sample, delimiter) for delimiter in _DELIMITERS}
    best = max(agreeing, key=agreeing.__getitem__)
    if _agreeing_lines(sample, " ") > 2 * agreeing[best]:
        return " "
    return best if agreeing[best] else ","


def _agreeing_lines(sample: list[str], delimiter: str) -> int:
    try:
        widths = Counter(map(len, csv.reader(sample, delimiter=delimiter, skipinitialspace=True)))
    except csv.Error:
        return sum(delimiter in line for line in sample)
    return max((count for width, count in widths.items() if width > 1), default=0)


def _check_expected_size(path: Path, sample: list[str], delimiter: str, transpose: bool) -> None:
    """Refuse at once a file that is far too large, going by its first lines."""
    if len(sample) >= _LEAST_SAMPLE_LINES and delimiter != " ":
        n_lines = path.stat().st_size // (2 * max(len(line.encode(errors="replace")) for line in sample[1:]))
        n_cells = min(line.count(delimiter) for line in sample[-2:]) + 1
        check_size(*((n_cells, n_lines) if transpose else (n_lines, n_cells)))


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    # The added blank line is a row of its own, unless a quote was left open.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=delimiter, skipinitialspace=True)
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
