"""A draft is a source while it is being mended. The source itself is never changed."""

from collections.abc import Set
from dataclasses import replace
from typing import Any

import numpy as np

from fsparity.blocks.matrix import Blocked, dense, with_columns
from fsparity.plumbing.arrays import Indices, Mask
from fsparity.plumbing.messages import quoted
from fsparity.source.model import Column, Kind, Source

TARGET = -1
"""The rules refer to the target by this position."""


class Draft:
    def __init__(self, source: Source, use: Set[int] = frozenset(), has_labels: bool = True) -> None:
        """Start a draft. Without `has_labels` the table is only to be reduced, so every row counts, labelled or not."""
        self.source, self.use, self.has_labels = source, use, has_labels
        self.kinds: dict[int, Kind] = {**source.kinds, TARGET: source.target.kind}
        self.words = {**source.words, TARGET: source.target.words}
        self.is_data: Mask = np.ones(source.n_rows, bool)
        self.day_first = source.day_first
        self.left_out: set[int] = set()
        self._changed: dict[int, Column] = {}
        self._values: Any = source.values
        """If the values are in blocks, they take each change at once, so that no feature is held in memory."""

    def __getitem__(self, position: int) -> Column:
        if position in self._changed:
            return self._changed[position]
        if position == TARGET:
            return self.source.target
        values = dense(self._values[:, position : position + 1])[:, 0]
        return Column(self.name(position), values, self.kinds.get(position, "numbers"), self.words.get(position, ()))

    def __setitem__(self, position: int, column: Column) -> None:
        if position != TARGET and isinstance(self._values, Blocked):
            self._values = self._values.with_column(position, column.values)
        else:
            self._changed[position] = column
        self.kinds[position], self.words[position] = column.kind, column.words

    def name(self, position: int) -> str:
        return self.source.target.name if position == TARGET else self.source.name(position)

    def of_kind(self, *kinds: Kind) -> list[int]:
        """List the columns of these kinds that are not left out. The target may be among them."""
        return [at for at, kind in self.kinds.items() if kind in kinds and at not in self.left_out]

    @property
    def is_training(self) -> Mask:
        """Return which rows a method will learn from. Only these show what a column holds."""
        return self.is_data & ~np.isnan(self[TARGET].values) if self.has_labels else self.is_data

    def counts(self, position: int) -> Indices:
        """Count the training rows that hold each word of a column."""
        codes = self[position].values[self.is_training]
        return np.bincount(codes[~np.isnan(codes)].astype(np.int64), minlength=len(self.words[position]))

    def found_at(self, position: int, word: str) -> str:
        """Say where a word first occurs, for the start of a message."""
        row = int(np.argmax(self[position].values == self.words[position].index(word)))
        return f"{self.source.place_of(row)} has {quoted(word)} in column {quoted(self.name(position))}"

    def option(self, name: str, position: int) -> str:
        """Spell an option that names a column, as the caller would type it."""
        column = quoted(self.name(position))
        return f"--{name} {column}" if self.source.is_file else f"{name}=[{column}]"

    def as_written(self, position: int) -> str:
        """Spell the option that keeps a column's words as they are."""
        if position == TARGET and not self.source.is_file:
            return "target_type='classes'"
        return self.option("categorical", position)

    def finished(self) -> Source:
        """Return the source with the changes."""
        if not self._changed and self._values is self.source.values:
            return self.source
        features = {at: column.values for at, column in self._changed.items() if at != TARGET}
        return replace(
            self.source,
            values=with_columns(self._values, features) if features else self._values,
            target=self[TARGET],
            kinds={at: kind for at, kind in self.kinds.items() if at != TARGET and kind != "numbers"},
            words={at: words for at, words in self.words.items() if at != TARGET and words},
            day_first=self.day_first,
        )
