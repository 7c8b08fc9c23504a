"""This module reads Parquet. All but plain numbers go through pandas, which restores the declared order of levels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from fsparity.blocks.base import Job, Need, Site
from fsparity.blocks.by_rows import RowBlocks
from fsparity.blocks.matrix import READING, Blocked
from fsparity.files.contents import Contents, distinct_names
from fsparity.files.formats.damage import reporting_damage
from fsparity.files.formats.parquet_files import ParquetFiles
from fsparity.files.limits import check_shape, check_size
from fsparity.files.request import Request, Roles
from fsparity.files.text.arrow import as_floats
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted, some_of
from fsparity.plumbing.progress import advance, note
from fsparity.source.encoding import encode_column, encode_target
from fsparity.source.memory import arrow_to_pandas
from fsparity.source.model import Cells, Column, Kind, Levels, TypedCell
from fsparity.source.numerals import EXACT_IN_A_FLOAT

_CELLS_PER_BLOCK = 1 << 18
_CELLS_PER_READ = 1 << 21
_A_TARGET = Need(per_cell=48)
_A_COLUMN_OF_TEXT = Need(per_cell=64, fixed=60_000_000)  # the fixed part is pandas itself


def read_parquet(path: Path, request: Request) -> Contents:
    files, site = ParquetFiles(path, may_keep=request.site is None), request.site
    if files.index_names:
        note(f"The index {some_of(files.index_names)} is not a feature.")
    if not (files.n_rows and files.names):
        raise InputError("The table is empty. Give a row for each sample.")
    (check_size if site is None else check_shape)(files.n_rows, len(files.names))
    names = distinct_names(files.names)
    store = _Columns.of(files, names, request.roles(names))
    types: dict[int, tuple[Kind, Levels]] = {}
    if site is None or (files.n_rows * len(names) <= site.cells_here(READING) and not site.shares_files):
        values: Any = store.load(np.arange(len(names)), files.n_rows, types)
    else:
        values, typed = Blocked.of(store, site), np.array(sorted(store.typed), np.int64)
        site.check_column(files.n_rows, _A_COLUMN_OF_TEXT if len(typed) else _A_TARGET)
        step = max(1, site.plan(files.n_rows, _A_COLUMN_OF_TEXT)[0] // files.n_rows)
        jobs = [Job(partial(store.types_of, typed[start : start + step])) for start in range(0, len(typed), step)]
        types = {at: own for found in site.map(lambda own, _: own, jobs, "Reading text") for at, own in found.items()}
    in_arrow = partial(_in_arrow, files, site if isinstance(values, Blocked) else None)
    return Contents(
        values,
        names,
        {at: words for at, (_, words) in sorted(types.items()) if words},
        store.roles,
        text=frozenset(at for at, (kind, _) in types.items() if kind == "text"),
        dates=frozenset(at for at, (kind, _) in types.items() if kind == "times"),
        sorts_words=True,
        cells=Cells(lambda positions: _rows(in_arrow(positions)), arrow=in_arrow),
    )


@dataclass(frozen=True)
class _Columns:
    """This store reads the files whenever a column is wanted, so Dask's workers can do that themselves."""

    files: ParquetFiles
    names: Sequence[str]
    roles: Roles
    typed: frozenset[int]
    """These columns are not plain numbers."""
    n_stored = None
    borders = np.zeros(1, np.int64)

    @classmethod
    def of(cls, files: ParquetFiles, names: Sequence[str], roles: Roles) -> "_Columns":
        store = cls(files, names, roles, (files.with_other_types | roles.nominal) - roles.dropped)
        if roles.target is not None and roles.target not in store.typed:
            batches = files.batches([roles.target], files.n_rows)
            if any((np.abs(as_floats(batch, 0)) >= EXACT_IN_A_FLOAT).any() for batch in batches):
                return replace(store, typed=store.typed | {roles.target})
        return store

    @property
    def shape(self) -> tuple[int, int]:
        return self.files.n_rows, len(self.names)

    def job(self, columns: Indices, n_rows: int) -> Job:
        return Job(partial(self.load, columns, n_rows, {}))

    def types_of(self, columns: Indices) -> dict[int, tuple[Kind, Levels]]:
        types: dict[int, tuple[Kind, Levels]] = {}
        self.load(columns, 0, types)
        return types

    def load(self, columns: Indices, n_rows: int, types: dict[int, tuple[Kind, Levels]]) -> Floats:
        """Return the columns' first rows. The kind and words of each that is not plain numbers are put in `types`."""
        block, step = np.zeros((len(columns), n_rows)), max(1, _CELLS_PER_READ // self.files.n_rows)
        is_typed, is_dropped = (np.isin(columns, list(some)) for some in (self.typed, self.roles.dropped))
        for places in _in_groups(np.flatnonzero(~(is_typed | is_dropped)), step):
            start = 0
            for batch in self.files.batches(columns[places].tolist(), n_rows):
                for at, place in enumerate(places):
                    block[place, start : start + len(batch)] = as_floats(batch, at)[: n_rows - start]
                start += len(batch)
            if len(columns) == len(self.names) and n_rows == self.files.n_rows:
                advance("Reading columns", places[-1] + 1, len(columns))
        for places in _in_groups(np.flatnonzero(is_typed), step):
            for place, column in zip(places, self._encoded(columns[places].tolist()), strict=True):
                block[place], types[int(columns[place])] = column.values[:n_rows], (column.kind, column.words)
        pa.default_memory_pool().release_unused()
        return block.T

    def _encoded(self, columns: list[int]) -> Iterator[Column]:
        with reporting_damage("Parquet"):
            frame = arrow_to_pandas(self.files.table(columns))
        for column, (_, series) in zip(columns, frame.items(), strict=True):
            name, is_nominal = self.names[column], column in self.roles.nominal
            try:
                is_target = column == self.roles.target and not is_nominal
                yield encode_target(series, name) if is_target else encode_column(series, name, is_nominal or None)
            except TypeError as error:
                raise InputError(
                    f"Column {quoted(name)} holds lists or records. Leave it out with --drop {quoted(name)}."
                ) from error


def _in_groups(places: Indices, size: int) -> Iterator[list[int]]:
    return (places[start : start + size].tolist() for start in range(0, len(places), size))


def _in_arrow(files: ParquetFiles, site: Site | None, columns: Sequence[int]) -> Iterable[Any]:
    """Return the columns' own cells, as Arrow tables of some rows each."""
    if site is None:
        return [files.table(columns).replace_schema_metadata(None)]

    def cut(table: Any, start: int, stop: int) -> Any:
        return table.take(np.arange(start, min(stop, len(table))))  # a slice would be written with all of its column

    def join(tables: list[Any]) -> Any:
        fields = [field for table in tables for field in table.schema]
        return pa.table([column for table in tables for column in table.columns], pa.schema(fields))

    cells = site.cells_here(READING)
    groups = (files.table(group) for group in _in_groups(np.array(columns), max(1, cells // files.n_rows)))
    return RowBlocks(site.scratch(8 * files.n_rows * len(columns)), groups, max(1, cells // len(columns)), cut, join)


def _rows(tables: Iterable[Any]) -> Iterator[Sequence[Any]]:
    for table in tables:
        for batch in table.to_batches(max(1, _CELLS_PER_BLOCK // table.num_columns)):
            columns = (
                [TypedCell(one, one) if type(one) is str else one for one in cells.to_pylist()]
                for cells in batch.columns
            )
            yield from zip(*columns, strict=True)
