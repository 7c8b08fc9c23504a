"""Turns rows of text into one array, block by block, so that the text is never all in memory."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from itertools import count, starmap

import numpy as np

from fsparity.core.arrays import Array, Floats
from fsparity.core.files.limits import check_size
from fsparity.core.numbers import NumberReader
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
    textual = np.array(sorted(as_text), np.int64)
    numeric = np.delete(np.arange(width), list(as_text | skipped))
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    strays: dict[int, tuple[int, str]] = {}

    def convert(row_numbers: list[int], cells: Array) -> Floats:
        block = np.zeros(cells.shape)
        numbers, words = reader.read_all(cells[:, numeric].ravel().tolist())
        block[:, numeric] = numbers.reshape(len(cells), -1)
        for position in words:
            row, at = divmod(position, len(numeric))
            strays.setdefault(int(numeric[at]), (row_numbers[row], cells[row, numeric[at]]))
        codes = np.fromiter(map(vocabulary.__getitem__, cells[:, textual].ravel().tolist()), np.float64)
        block[:, textual] = codes.reshape(len(cells), -1)
        return block

    values = stacked(starmap(convert, _blocks(rows, width)), width)
    return Cells(values, np.fromiter(vocabulary, object), strays)


def stacked(blocks: Iterable[Floats], width: int) -> Floats:
    """The blocks as one array, unless they outgrow the limits."""
    held = [np.empty((0, width))]
    n_rows = 0
    for block in blocks:
        held.append(block)
        n_rows += len(block)
        check_size(n_rows, width, already_held=8 * n_rows * width)
        advance("Reading rows", n_rows)
    return np.concatenate(held)


def find_row(rows: Iterable[Row], column: int, cell: str) -> int:
    """The number of the first row with this cell."""
    return next(number for number, cells in rows if cells[column] == cell)


def _blocks(rows: Iterable[Row], width: int) -> Iterator[tuple[list[int], Array]]:
    numbers: list[int] = []
    cells: list[str] = []
    for number, row in rows:
        numbers.append(number)
        cells += row
        if len(cells) >= _CELLS_PER_BLOCK:
            yield numbers, np.fromiter(cells, object, len(cells)).reshape(-1, width)
            numbers, cells = [], []
    if cells:
        yield numbers, np.fromiter(cells, object, len(cells)).reshape(-1, width)
