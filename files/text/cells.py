"""This module turns rows of text into one array, block by block, so that the text is never all in memory."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import Any, NamedTuple

import numpy as np

from fsparity.blocks.matrix import dense
from fsparity.blocks.spill import overwrite
from fsparity.files.text.gathering import IN_MEMORY, Destination
from fsparity.plumbing.arrays import Array, Floats
from fsparity.source.numerals import NumberReader

Row = tuple[int, list[str]]
"""A row is its number in the file, from 1, and its cells."""

_CELLS_PER_BLOCK = 1 << 15


@dataclass(frozen=True)
class Loaded:
    values: Any
    """The values are numbers, except in the columns kept as text, where they are positions in `vocabulary`."""
    vocabulary: Array
    strays: dict[int, tuple[int, str]]
    """For each column that was read as numbers but holds a word, this gives the first such word's row and text."""

    def words(self, column: int) -> "Words":
        codes = dense(self.values[:, column : column + 1])[:, 0].astype(
            np.min_scalar_type(len(self.vocabulary))
        )  # small ones sort by radix
        found, firsts, counts = np.unique(codes, return_index=True, return_counts=True)
        place_of = np.zeros(len(self.vocabulary) if len(found) else 0, codes.dtype)
        place_of[found] = np.arange(len(found))
        words, in_order = self.vocabulary[found].tolist(), Counter[str]()
        for at in firsts.argsort().tolist():
            in_order[words[at]] += int(counts[at])
        return Words(in_order, words, place_of[codes])

    def put(self, column: int, words: "Words", numbers: Mapping[str, float]) -> None:
        """Replace each of a column's words by its number."""
        overwrite(self.values, column, np.fromiter(map(numbers.__getitem__, words.listed), np.float64)[words.places])


class Words(NamedTuple):
    """`Words` holds the words of a column that was kept as text."""

    counts: dict[str, int]
    """The words are counted in the order of their first appearance."""
    listed: list[str]
    places: Array
    """This gives the position of each row's word in `listed`."""


def load_cells(
    rows: Iterable[Row],
    width: int,
    as_text: Set[int],
    skipped: Set[int],
    reader: NumberReader,
    into: Destination = IN_MEMORY,
) -> Loaded:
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
        into.check_words(len(vocabulary))
        return block

    remaining = iter(rows)
    blocks = map(convert, iter(lambda: list(islice(remaining, max(1, _CELLS_PER_BLOCK // width))), []))
    return Loaded(into.dense(blocks, width), np.fromiter(vocabulary, object), strays)


def find_row(rows: Iterable[Row], column: int, cell: str) -> int:
    """Return the number of the first row that has this cell in this column."""
    return next(number for number, cells in rows if cells[column] == cell)
