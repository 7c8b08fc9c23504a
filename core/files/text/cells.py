"""Turns rows of text into one array, block by block, so that the text is never all in memory."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, islice
from typing import Any

import numpy as np

from fsparity.core.arrays import Array, Floats
from fsparity.core.errors import InputError
from fsparity.core.files.limits import check_size
from fsparity.core.numerals import NumberReader
from fsparity.core.progress import advance

Row = tuple[int, list[str]]
"""A row's number in the file, from 1, and its cells."""

_CELLS_PER_BLOCK = 1 << 15


@dataclass(frozen=True)
class Cells:
    values: Floats
    """Numbers, or in the columns kept as text, positions in `vocabulary`."""
    vocabulary: Array
    strays: dict[int, tuple[int, str]]
    """For each column that was read as numbers but holds a word: the first one's row number, and the word."""

    def text(self, column: int) -> list[str]:
        cells: list[str] = self.vocabulary[self.values[:, column].astype(np.int64)].tolist()
        return cells

    def recode(self, column: int, text: list[str], numbers: dict[str, float]) -> None:
        self.values[:, column] = np.fromiter(map(numbers.__getitem__, text), np.float64, len(text))


def load_cells(rows: Iterable[Row], width: int, as_text: Set[int], skipped: Set[int], reader: NumberReader) -> Cells:
    """Every row has `width` cells. Columns that are neither kept as text nor skipped are read as numbers."""
    textual, numeric = np.array(sorted(as_text), np.int64), np.delete(np.arange(width), list(as_text | skipped))
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    strays: dict[int, tuple[int, str]] = {}

    def convert(some: list[Row]) -> Floats:
        block = np.zeros((len(some), width))
        cells = np.fromiter(chain.from_iterable(row for _, row in some), object, block.size).reshape(block.shape)
        numbers, words = reader.read_all(cells[:, numeric].ravel().tolist())
        block[:, numeric] = numbers.reshape(len(cells), -1)
        for row, at in (divmod(position, len(numeric)) for position in words):
            strays.setdefault(int(numeric[at]), (some[row][0], cells[row, numeric[at]]))
        codes = np.fromiter(map(vocabulary.__getitem__, cells[:, textual].ravel().tolist()), np.float64)
        block[:, textual] = codes.reshape(len(cells), -1)
        return block

    return Cells(_stacked(convert, iter(rows), width), np.fromiter(vocabulary, object), strays)


def load_plain_cells(lines: Iterable[str], delimiter: str, width: int, as_text: Set[int]) -> Cells | None:
    """The same through NumPy's parser, several times faster; None unless the numbers are plain and none is missing."""
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    converters: dict[int | str, Callable[[str], int]] = dict.fromkeys(as_text, vocabulary.__getitem__)
    convert = partial(np.loadtxt, delimiter=delimiter, converters=converters, comments=None, quotechar='"', ndmin=2)
    try:
        values = _stacked(convert, filter(str.strip, lines), width)
    except InputError:
        raise
    except ValueError:
        return None
    has_odd_quotes = any(mark in word for word in vocabulary for mark in '"\r\n')
    return None if has_odd_quotes else Cells(values, np.fromiter(map(str.strip, vocabulary), object), {})


def _stacked(convert: Callable[[list[Any]], Floats], rows: Iterator[Any], width: int) -> Floats:
    """The rows as one array, unless they outgrow the limits."""
    blocks, n_rows = [np.empty((0, width))], 0
    while some := list(islice(rows, max(1, _CELLS_PER_BLOCK // width))):
        blocks.append(convert(some))
        n_rows += len(some)
        check_size(n_rows, width, already_held=8 * n_rows * width)
        advance("Reading rows", n_rows)
    return np.concatenate(blocks)


def find_row(rows: Iterable[Row], column: int, cell: str) -> int:
    """The number of the first row with this cell."""
    return next(number for number, cells in rows if cells[column] == cell)
