"""This module reads and writes Parquet. It reads through pandas, which restores the declared order of levels."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from fsparity.files.contents import Contents, distinct_names
from fsparity.files.excerpt import Excerpt, Heading
from fsparity.files.formats.damage import reporting_damage
from fsparity.files.limits import check_size
from fsparity.files.request import Request
from fsparity.files.spelling import are_plain_fractions, as_text, as_typed
from fsparity.files.stored import StoredFile
from fsparity.plumbing.arrays import Array
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted, some_of
from fsparity.plumbing.progress import note
from fsparity.source.encoding import encode_column, encode_target
from fsparity.source.memory import arrow_to_pandas
from fsparity.source.model import Cells, TypedCell

_LARGEST_FOOTER = 2**31 - 1  # the default is too small for a million columns
_CELLS_PER_BLOCK = 1 << 18
_FEWEST_ROWS_PER_BLOCK = 256


def read_parquet(path: Path, request: Request) -> Contents:
    stored = StoredFile.at(path)
    with reporting_damage("Parquet"):
        arrow = _read(stored)
        frame = arrow_to_pandas(arrow)
        index = (arrow.schema.pandas_metadata or {}).get("index_columns", ())
    fields = [at for at, name in enumerate(arrow.column_names) if name not in index]
    del arrow
    if index_names := [str(name) for name in frame.index.names if name is not None]:
        note(f"The index {some_of(index_names)} is not a feature.")
    if frame.empty:
        raise InputError("The table is empty. Give a row for each sample.")
    names = distinct_names(list(map(str, frame.columns)))
    roles = request.roles(names)
    values, columns = np.zeros(frame.shape, order="F"), {}
    for at, (_, series) in enumerate(frame.items()):
        if at not in roles.dropped:
            column = _encoded(series, names[at], at in roles.nominal, at == roles.target)
            values[:, at], columns[at] = column.values, (column.kind, column.words)

    def in_arrow(positions: Sequence[int]) -> Any:
        return _read(stored).select([fields[at] for at in positions]).replace_schema_metadata(None)

    return Contents(
        values,
        names,
        {at: words for at, (_, words) in columns.items() if words},
        roles,
        text=frozenset(at for at, (kind, _) in columns.items() if kind == "text"),
        dates=frozenset(at for at, (kind, _) in columns.items() if kind == "times"),
        sorts_words=True,
        cells=Cells(lambda positions: _rows(in_arrow(positions)), arrow=in_arrow),
    )


def _read(stored: StoredFile) -> Any:
    with stored.open() as stream:
        file = pyarrow.parquet.ParquetFile(
            stream, thrift_string_size_limit=_LARGEST_FOOTER, thrift_container_size_limit=_LARGEST_FOOTER
        )
        check_size(file.metadata.num_rows, file.metadata.num_columns)
        return file.read()


def _encoded(series: Any, name: str, is_nominal: bool, is_target: bool) -> Any:
    try:
        return (
            encode_target(series, name)
            if is_target and not is_nominal
            else encode_column(series, name, is_nominal or None)
        )
    except TypeError as error:
        raise InputError(
            f"Column {quoted(name)} holds lists or records. Leave it out with --drop {quoted(name)}."
        ) from error


def _rows(arrow: Any) -> Iterator[Sequence[Any]]:
    for batch in arrow.to_batches(max(1, _CELLS_PER_BLOCK // arrow.num_columns)):
        columns = (
            [TypedCell(one, one) if type(one) is str else one for one in cells.to_pylist()] for cells in batch.columns
        )
        yield from zip(*columns, strict=True)


def write_parquet(excerpt: Excerpt, path: Path) -> None:
    arrow = excerpt.arrow().rename_columns(excerpt.names) if excerpt.arrow else _as_arrow(excerpt)
    with path.open("wb") as stream:
        pyarrow.parquet.write_table(arrow, stream)


def _as_arrow(excerpt: Excerpt) -> Any:
    """Build an Arrow table. A column gets the narrowest type that holds all its cells, or is text if none does."""
    typed = [_joined(blocks) for blocks in _blocks(excerpt, range(len(excerpt.headings)), _typed)]
    mixed = [at for at, column in enumerate(typed) if column is None]
    for at, blocks in zip(mixed, _blocks(excerpt, mixed, _spelled), strict=True):
        typed[at] = pa.chunked_array(blocks, pa.string())
    return pa.table(list(map(_with_levels, typed, excerpt.headings)), excerpt.names)


def _blocks(excerpt: Excerpt, columns: Sequence[int], convert: Callable[[Heading, Any, Array], Any]) -> list[list[Any]]:
    blocks: list[list[Any]] = [[] for _ in columns]
    n_rows = max(_FEWEST_ROWS_PER_BLOCK, _CELLS_PER_BLOCK // len(excerpt.headings))
    for own, numbers in excerpt.blocks(n_rows) if columns else ():
        for converted, at in zip(blocks, columns, strict=True):
            converted.append(convert(excerpt.headings[at], own and own[at], numbers[:, at]))
    return blocks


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


def _joined(blocks: list[Any]) -> Any:
    if any(block is None for block in blocks):
        return None
    try:
        column = pa.concat_tables([pa.table([block], ["x"]) for block in blocks], promote_options="permissive")["x"]
    except pa.ArrowException:
        return None
    return column.cast(pa.float64()) if pa.types.is_null(column.type) else column


def _with_levels(column: Any, heading: Heading) -> Any:
    """Store a nominal column's levels in their order, which settles ties. Other spellings of them come last."""
    if not (heading.levels and (pa.types.is_string(column.type) or column.null_count == len(column))):
        return column
    import pyarrow.compute as pc

    column = column.cast(pa.string()).combine_chunks()
    levels = pa.array(dict.fromkeys([*heading.levels, *column.drop_null().unique().to_pylist()]), pa.string())
    return pa.DictionaryArray.from_arrays(pc.index_in(column, levels), levels)
