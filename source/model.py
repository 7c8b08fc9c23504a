"""A source holds the user's features and target, with the types that the file, frame or array gave them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from fsparity.plumbing.arrays import Array, Floats
from fsparity.tabular.table import ArffTraits, Table

Levels = tuple[str, ...]

Kind = Literal["numbers", "times", "text", "levels", "categorical"]
"""The last three kinds hold words. "text" has no declared type, "levels" are declared by the file or the frame, and
"categorical" by the caller.
"""


class Column(NamedTuple):
    name: str
    values: Array
    """The values are numbers, milliseconds since 1970, or positions in `words`. NaN is missing."""
    kind: Kind = "numbers"
    words: Levels = ()

    def with_numbers(self, numbers: Sequence[float], kind: Kind = "numbers") -> "Column":
        """Return the column with each word replaced by the number at the same position."""
        codes = np.nan_to_num(self.values, nan=-1).astype(np.int64)
        return Column(self.name, np.append(np.asarray(numbers, np.float64), np.nan)[codes], kind)

    def respelled(self, spellings: Sequence[str | None], order: Sequence[str] | None = None) -> "Column":
        """Return the column with each word replaced by the one at the same position, or by a gap for None.

        The new words stand in `order`, which is by default the order of the old ones.
        """
        words = tuple(dict.fromkeys(word for word in spellings if word is not None) if order is None else order)
        codes: dict[str | None, float] = {word: code for code, word in enumerate(words)}
        recoded = self.with_numbers([codes.get(word, np.nan) for word in spellings])
        return recoded._replace(kind=self.kind, words=words) if words else recoded


@dataclass(frozen=True)
class Cells:
    """`Cells` gives access to the cells of a file as they were written. Columns are numbered as in the file."""

    rows: Callable[[Sequence[int]], Iterator[Sequence[Any]]]
    """This yields the given columns, row by row. A plain `str` is a cell of a text file, which has no type of its own.
    """
    place_of: Callable[[int], str] | None = None
    """This says where a row stands in the file, as in "Line 12"."""
    arrow: Callable[[Sequence[int]], Iterable[Any]] | None = None
    """This returns the given columns as Arrow tables of some rows each, if the file is Parquet."""
    date_patterns: Mapping[int, str] = field(default_factory=dict)
    """This gives the pattern of each date column, if the file is ARFF."""


class TypedCell(str):
    """This is the text of a cell whose file also gives it a type, such as a workbook's date. `value` has that type."""

    value: Any

    def __new__(cls, text: str, value: Any) -> "TypedCell":
        cell = super().__new__(cls, text)
        cell.value = value
        return cell


@dataclass(frozen=True, eq=False)
class Source:
    values: Array
    """These are the features, dense or sparse, each as in `Column.values`. The array may be the caller's own."""
    target: Column
    names: tuple[str, ...] | None = None
    kinds: Mapping[int, Kind] = field(default_factory=dict)
    """This gives the kind of each feature that does not hold numbers."""
    words: Mapping[int, Levels] = field(default_factory=dict)
    groups: Column | None = None
    weights: Floats | None = None
    target_type: str = "auto"
    """The caller asked for this type of target."""
    target_position: int | None = None
    target_is_named: bool = True
    """This is false if the target is the last column only because the caller named none."""
    arff: ArffTraits | None = None
    sorts_words: bool = True
    """This is false if a column's words stand in the order of their first appearance, as in a text file."""
    decimal: str | None = None
    day_first: bool | None = None
    missing_words: tuple[str, ...] = ()
    not_missing: frozenset[str] = frozenset()
    ends_mid_line: bool = False
    """This is true if the file ends in the target's last cell, with no end of line after it."""
    ambiguity: str | None = None
    """If the reader made a guess that is too weak for the plain door, that door stops with this message."""
    objection: str | None = None
    """If no original tool could read the table, the literal door stops with this message."""
    is_file: bool = False
    is_matrix: bool = False
    """This is true for a MATLAB file, whose columns can be called by their positions as well as by their names."""
    has_text_labels: bool = False
    frame_types: Mapping[str, Any] | None = None
    cells: Cells | None = None
    positions: Sequence[int | None] = ()
    """This says where each feature, and then the target, stands among the columns of `cells`."""

    def __getstate__(self) -> dict[str, Any]:
        """Leave the file's cells out of a pickle, as the pickle may be opened on another machine."""
        return self.__dict__ | {"cells": None}

    @property
    def n_rows(self) -> int:
        return int(self.values.shape[0])

    @property
    def n_features(self) -> int:
        return int(self.values.shape[1])

    def name(self, position: int) -> str:
        return self.names[position] if self.names else f"x{position}"

    def place_of(self, row: int) -> str:
        """Say where a row stands, for the start of a message."""
        return self.cells.place_of(row) if self.cells and self.cells.place_of else f"Data row {row + 1}"

    @classmethod
    def of_table(cls, table: Table) -> "Source":
        """Return the source of a table that has lost its own or never had one. All its types count as declared."""
        kinds: dict[int, Kind] = {**dict.fromkeys(table.dates, "times"), **dict.fromkeys(table.levels, "levels")}
        return cls(
            table.values,
            Column(table.target, table.target_values, "levels" if table.classes else "numbers", table.classes),
            table.names,
            kinds,
            table.levels,
            groups=None if table.groups is None else Column("groups", table.groups.astype(np.float64)),
            weights=table.weights,
            target_type="auto" if table.classes else "numeric",
            target_position=table.target_position,
            arff=table.arff,
            sorts_words=False,
            day_first=table.day_first,
            missing_words=table.missing_words,
            has_text_labels=table.has_text_labels,
            frame_types=table.frame_types,
        )
