"""This module turns rows of text into one array, block by block, so that the text is never all in memory."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import Any, NamedTuple

import numpy as np

from fsparity.files.limits import check_size
from fsparity.plumbing.arrays import Array, Floats
from fsparity.plumbing.progress import advance
from fsparity.source.numerals import NumberReader

Row = tuple[int, list[str]]
"""A row is its number in the file, from 1, and its cells."""

_CELLS_PER_BLOCK = 1 << 15


@dataclass(frozen=True)
class Loaded:
    values: Floats
    """The values are numbers, except in the columns kept as text, where they are positions in `vocabulary`."""
    vocabulary: Array
    strays: dict[int, tuple[int, str]]
    """For each column that was read as numbers but holds a word, this gives the first such word's row and text."""

    def words(self, column: int) -> "Words":
        codes = self.values[:, column].astype(np.min_scalar_type(len(self.vocabulary)))  # small ones sort by radix
        found, firsts, places, counts = np.unique(codes, return_index=True, return_inverse=True, return_counts=True)
        words, in_order = self.vocabulary[found].tolist(), Counter[str]()
        for at in firsts.argsort().tolist():
            in_order[words[at]] += int(counts[at])
        return Words(in_order, words, places)


class Words(NamedTuple):
    """`Words` holds the words of a column that was kept as text."""

    counts: dict[str, int]
    """The words are counted in the order of their first appearance."""
    listed: list[str]
    places: Array
    """This gives the position of each row's word in `listed`."""

    def as_numbers(self, numbers: Mapping[str, float]) -> Floats:
        return np.asarray(np.fromiter(map(numbers.__getitem__, self.listed), np.float64)[self.places])


def load_cells(rows: Iterable[Row], width: int, as_text: Set[int], skipped: Set[int], reader: NumberReader) -> Loaded:
    """Load rows of `width` cells each. Columns that are neither kept as text nor skipped are read as numbers."""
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

    return Loaded(stacked(convert, iter(rows), width), np.fromiter(vocabulary, object), strays)


def stacked(convert: Callable[[list[Any]], Floats], rows: Iterator[Any], width: int) -> Floats:
    """Convert the rows into one array, and raise if they outgrow the limits."""
    blocks, n_rows = [np.empty((0, width))], 0
    while some := list(islice(rows, max(1, _CELLS_PER_BLOCK // width))):
        blocks.append(convert(some))
        n_rows += len(some)
        check_size(n_rows, width, already_held=8 * n_rows * width)
        advance("Reading rows", n_rows)
    return np.concatenate(blocks)


def find_row(rows: Iterable[Row], column: int, cell: str) -> int:
    """Return the number of the first row that has this cell in this column."""
    return next(number for number, cells in rows if cells[column] == cell)
