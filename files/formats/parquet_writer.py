"""This module writes Parquet. A column gets the narrowest type that holds all its cells, or is text if none does."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from fsparity.files.excerpt import Excerpt, Heading
from fsparity.files.spelling import are_plain_fractions, as_text, as_typed
from fsparity.plumbing.arrays import Array

_CELLS_PER_BLOCK = 1 << 18
_FEWEST_ROWS_PER_BLOCK = 256

_Convert = Callable[[int, Sequence[Any] | None, Array], Any]


def write_parquet(excerpt: Excerpt, path: Path) -> None:
    tables = (one.rename_columns(excerpt.names) for one in excerpt.arrow()) if excerpt.arrow else _as_arrow(excerpt)
    first = next(tables)
    with path.open("wb") as stream, pyarrow.parquet.ParquetWriter(stream, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def _as_arrow(excerpt: Excerpt) -> Iterator[Any]:
    """Yield a table for each of the excerpt's blocks of rows. If there are several, a first pass finds the types."""
    headings, columns = excerpt.headings, [_Column(heading) for heading in excerpt.headings]
    typed: list[list[Any]] = []
    n_blocks = 0
    for typed in _converted(excerpt, lambda at, *cells: _typed(headings[at], *cells)):
        n_blocks += 1
        for column, parts in zip(columns, typed, strict=True):
            column.observe(parts)

    def convert(at: int, cells: Sequence[Any] | None, numbers: Array) -> Any:
        return (_spelled if columns[at].is_mixed else _typed)(headings[at], cells, numbers)

    is_mixed = any(column.is_mixed for column in columns)
    for spelled in _converted(excerpt, convert) if any(one.is_mixed and one.levels for one in columns) else ():
        for column, parts in zip(columns, spelled, strict=True):
            column.observe_words(parts)
    blocks: Iterable[list[list[Any]]] = _converted(excerpt, convert) if is_mixed or n_blocks > 1 else [typed]
    for block in blocks:
        yield pa.table([*map(_Column.joined, columns, block)], excerpt.names)


class _Column:
    """A `_Column` learns its type from its parts, and then brings them to that type."""

    def __init__(self, heading: Heading) -> None:
        self.levels, self.is_mixed = dict.fromkeys(heading.levels), False
        self._extremes = pa.table([pa.nulls(0)], ["x"])

    def observe(self, parts: list[Any]) -> None:
        """Widen the type. Only the extremes of whole numbers can keep them from joining fractions."""
        self.is_mixed |= any(part is None for part in parts)
        if self.is_mixed:
            return
        tables = (pa.table([_extremes(part)], ["x"]) for part in parts)
        try:
            self._extremes = pa.concat_tables([self._extremes, *tables], promote_options="permissive")
        except pa.ArrowException:
            self.is_mixed = True
        self.observe_words([] if self.is_mixed else parts)

    def observe_words(self, parts: list[Any]) -> None:
        """Note other spellings of the levels, which come after them."""
        for part in parts if self.levels else ():
            self.levels |= dict.fromkeys(part.drop_null().unique().to_pylist() if part.type == pa.string() else ())

    def joined(self, parts: list[Any]) -> Any:
        """Join the parts. A nominal column's levels are stored in their order, which settles ties."""
        kind = pa.string() if self.is_mixed else self._extremes.schema.types[0]
        if self.levels and kind in (pa.string(), pa.null()):
            words = pa.concat_arrays([part.cast(pa.string()) for part in parts])
            levels = pa.array(self.levels, pa.string())
            return pa.DictionaryArray.from_arrays(pc.index_in(words, levels), levels)
        kind = pa.float64() if kind == pa.null() else kind
        return pa.chunked_array([part.cast(kind) for part in parts], kind)


def _extremes(part: Any) -> Any:
    return pa.array([pc.min(part).as_py(), pc.max(part).as_py()] if pa.types.is_integer(part.type) else [], part.type)


def _converted(excerpt: Excerpt, convert: _Convert) -> Iterator[list[list[Any]]]:
    """Yield each block of rows as a list of parts for each column."""
    n_rows = max(_FEWEST_ROWS_PER_BLOCK, _CELLS_PER_BLOCK // len(excerpt.headings))
    for block in excerpt.in_parts(n_rows):
        columns: list[list[Any]] = [[] for _ in excerpt.headings]
        for own, numbers in block:
            for at, parts in enumerate(columns):
                parts.append(convert(at, own and own[at], numbers[:, at]))
        yield columns


def _each(convert: Callable[..., Any], heading: Heading, cells: Sequence[Any] | None, numbers: Array) -> list[Any]:
    pairs = zip(map(heading.made_from, numbers.tolist()) if cells is None else cells, numbers.tolist(), strict=True)
    return [convert(heading, cell, number) if number == number else None for cell, number in pairs]


def _typed(heading: Heading, cells: Sequence[Any] | None, numbers: Array) -> Any:
    if not (heading.levels or heading.is_time) and (cells is None or are_plain_fractions(cells)):
        return pa.array(numbers.astype(np.float64), from_pandas=True)
    values = _each(as_typed, heading, cells, numbers)
    if len({getattr(value, "tzinfo", None) is None for value in values if value is not None}) > 1:
        return None
    try:
        return pa.array(values)
    except (pa.ArrowException, OverflowError, TypeError):
        return None


def _spelled(heading: Heading, cells: Sequence[Any] | None, numbers: Array) -> Any:
    return pa.array(_each(as_text, heading, cells, numbers), pa.string())
