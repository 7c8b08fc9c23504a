"""This module reads a CSV file as Weka's CSVLoader does.

The first line holds the names, and only commas separate. A blank or "?" is missing, while "NA" is a value. A column
that starts with a word is nominal. One that starts with a number and later holds a word, or is empty, is a string.
"""

import math
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from fsparity.files.formats.arff_header import Attribute
from fsparity.files.formats.arff_syntax import unescaped
from fsparity.files.limits import check_size
from fsparity.files.text.cells import Row, load_cells
from fsparity.files.text.lines import Text
from fsparity.plumbing.arrays import Floats
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.plumbing.progress import note
from fsparity.source.numerals import NumberReader

_ROWS_SEEN_BY_A_FILTER = 100
_INSTEAD = "fsparity select reads such a file as it is"

_BLANKS = "".join(map(chr, range(33)))
_TOKEN = re.compile(r"""(,)|"((?:[^"\\]|\\.)*+)\\?"?|'((?:[^'\\]|\\.)*+)\\?'?|([^\x00-\x1f,"']+)""")
_NEEDS_TOKENISING = re.compile(r"""[\x00-\x1f"']""")
_NUMBER = re.compile(
    r"([+-]?(?:NaN|Infinity))|([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)[fFdD]?"
    r"|([+-]?0[xX](?:[\da-fA-F]+\.?[\da-fA-F]*|\.[\da-fA-F]+)[pP][+-]?\d{1,3})[fFdD]?",
    re.ASCII,
)
_ONLY_DIGITS_AND_SIGNS = re.compile(r"[-+.0-9eE?]*")


class _JavaNumbers(NumberReader):
    """This reader takes what Java takes for a number, such as "1d" and "Infinity", but not "inf"."""

    def read(self, cell: str) -> float | None:
        if _is_missing(cell):
            return math.nan
        if (found := _NUMBER.fullmatch(cell.strip(_BLANKS))) is None:
            return None
        return float.fromhex(found[3]) if found[3] else float(found[1] or found[2])

    def read_all(self, cells: list[str]) -> tuple[Floats, list[int]]:
        if _ONLY_DIGITS_AND_SIGNS.fullmatch("".join(cells)):
            return super().read_all(cells)
        numbers = list(map(self.read, cells))
        return np.array(numbers, np.float64), [at for at, number in enumerate(numbers) if number is None]


_NUMBERS = _JavaNumbers(None, ("", "?"))


def load_csv(text: Text, for_filter: bool) -> tuple[list[Attribute], Floats]:
    """Return the attributes and the values. A filter of Weka's settles the types on the first 100 rows."""
    names = _names(next(text.lines(), ""), has_mark=_starts_with_mark(text))
    first_rows = [cells for _, cells in islice(_rows(text, names), _ROWS_SEEN_BY_A_FILTER if for_filter else 1)]
    starts = [
        next((cell for cell in column if not _is_missing(cell)), None) for column in zip(*first_rows, strict=True)
    ]
    unsettled = {column for column, cell in enumerate(starts) if cell is None and for_filter}
    textual = unsettled | {column for column, cell in enumerate(starts) if cell and _NUMBERS.read(cell) is None}
    cells = load_cells(_rows(text, names), len(names), textual, set(), _NUMBERS)
    if doubtful := {*cells.strays, *np.flatnonzero(np.isnan(cells.values).all(axis=0)).tolist()}:
        textual |= doubtful
        cells = load_cells(_rows(text, names), len(names), textual, set(), _NUMBERS)
    attributes = [Attribute(name, "numeric") for name in names]
    for column in sorted(textual):
        words = cells.words(column)
        levels = tuple(word for word in words.counts if not _is_missing(word))
        kind = "string" if column in unsettled else _kind_of(levels)
        levels = () if kind == "numeric" else levels  # every number is then NaN
        attributes[column] = Attribute(names[column], kind, levels)
        codes = dict.fromkeys(words.counts, math.nan) | {level: code for code, level in enumerate(levels)}
        cells.put(column, words, codes)
    if for_filter:
        _note_late_values(attributes, cells.values)
    return attributes, cells.values


def why_string(attribute: Attribute) -> str:
    """Say why a column became a string attribute."""
    word = next((level for level in attribute.levels if _NUMBERS.read(level) is None), None)
    if word is None or word == attribute.levels[0]:
        return "it starts with no value to tell its type by"
    return f"it starts with a number and later holds {quoted(word)}, where only ? or a blank is missing"


def _kind_of(words: tuple[str, ...]) -> str:
    are_numbers = [_NUMBERS.read(word) is not None for word in words]
    return "string" if not words else "numeric" if all(are_numbers) else "string" if are_numbers[0] else "nominal"


def _is_missing(cell: str) -> bool:
    return cell == "?" or not cell.strip(_BLANKS)


def _starts_with_mark(text: Text) -> bool:
    with text.unzipped() as stream:
        return bool(stream.read(3) == "\ufeff".encode())


def _tokens(line: str) -> list[str | None]:
    """Split a line into words, with None for each comma."""
    return [
        None if comma else bare or unescaped(double or single) for comma, double, single, bare in _TOKEN.findall(line)
    ]


def _names(line: str, has_mark: bool) -> list[str]:
    """Return the names. Weka passes over a blank one unless it is quoted, and keeps a byte order mark in the first."""
    names = [word for word in _tokens("\ufeff" * has_mark + line.rstrip("\r\n")) if word is not None]
    check_size(1, len(names))
    if len(names) < 2 or ("," not in line):
        raise InputError(f"Weka's CSV loader needs names with commas between them in line 1. {_INSTEAD}.")
    if len(set(names)) < len(names):
        raise InputError(f"Two columns have the same name, which Weka's CSV loader refuses. {_INSTEAD}.")
    return names


def _rows(text: Text, names: list[str]) -> Iterator[Row]:
    for number, line in islice(enumerate(text.lines(), start=1), 1, None):
        line = line.rstrip("\r\n")
        cells = _cells(_tokens(line)) if _NEEDS_TOKENISING.search(line) else line.split(",") if line else []
        if cells and len(cells) != len(names):
            raise InputError(
                f"Weka's CSV loader finds {len(cells)} value(s) in line {number}, for {len(names)} names. It "
                f"miscounts where a name is blank, or where a value holds a tab or a quote. {_INSTEAD}."
            )
        if cells:
            yield number, cells


def _cells(tokens: list[str | None]) -> list[str]:
    """Return a line's cells. Weka takes whatever follows a word for the comma."""
    cells, at = [], 0
    while tokens and at <= len(tokens):
        word = tokens[at] if at < len(tokens) else None
        cells.append(word or "")
        at += 1 if word is None else 2
    return cells


def _note_late_values(attributes: list[Attribute], values: Floats) -> None:
    for column, attribute in enumerate(attributes):
        early = values[:_ROWS_SEEN_BY_A_FILTER, column]
        if attribute.kind == "nominal" and np.nanmax(early) < len(attribute.levels) - 1:
            note(
                f"Weka's filter would drop the rows from the first value of {quoted(attribute.name)} that is not in "
                f"the first {_ROWS_SEEN_BY_A_FILTER} rows. Every row is kept here."
            )
            return
