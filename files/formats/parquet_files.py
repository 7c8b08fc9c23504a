"""This module reads some columns of a Parquet file, or of a folder of them, as Arrow tables."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet

from fsparity.files.formats.damage import reporting_damage
from fsparity.files.stored import StoredFile
from fsparity.plumbing.errors import InputError

_LARGEST_FOOTER = 2**31 - 1  # the default is too small for a million columns
_BYTES_AT_ONCE = 1 << 18
_ROWS_AT_ONCE = 1 << 17
_HIVES_NULL = "__HIVE_DEFAULT_PARTITION__"


def parquet_files_in(folder: Path) -> list[Path]:
    """List a folder's Parquet files in the order of their names and numbers, without hidden ones such as _SUCCESS."""

    def natural(path: Path) -> list[int | str]:
        return [int(word) if at % 2 else word for at, word in enumerate(re.split(r"([0-9]+)", str(path)))]

    shown = (path for path in folder.rglob("*") if not any(part[0] in "._" for part in path.relative_to(folder).parts))
    return sorted(
        (path for path in shown if path.suffix.lower() in (".parquet", ".pq") and path.is_file()), key=natural
    )


class ParquetFiles:
    """The columns are the files' own, without an index of pandas', and then one for each folder named KEY=VALUE."""

    def __init__(self, path: Path, may_keep: bool) -> None:
        """With `may_keep`, a single small file is held in memory."""
        paths = parquet_files_in(path) if path.is_dir() else [path]
        if not paths:
            raise InputError("This folder has no Parquet files. Give the path of a file.")
        self._stored = [StoredFile.at(one, may_keep and len(paths) == 1) for one in paths]
        with reporting_damage("Parquet"):
            schemas = [footer.schema.to_arrow_schema() for footer in self._footers]
            index = (schemas[0].pandas_metadata or {}).get("index_columns", ())
        folders = [
            dict(part.split("=", 1) for part in one.relative_to(path).parts[:-1] if "=" in part) for one in paths
        ]
        for one, schema, keys in zip(paths, schemas, folders, strict=True):
            if (sorted(schema.names), keys.keys()) != (sorted(schemas[0].names), folders[0].keys()):
                raise InputError(f"{one.name} and {paths[0].name} have different columns. Keep one table in a folder.")
        self._partitions = {key: _typed([own[key] for own in folders]) for key in folders[0].keys() - schemas[0].names}
        self.index_names = [one["name"] if isinstance(one, dict) else one for one in index]
        self.index_names = [str(name) for name in self.index_names if name and not str(name).startswith("__index_")]
        self.names = [name for name in schemas[0].names if name not in index]
        self.names += [key for key in folders[0] if key in self._partitions]
        others = {field.name for schema in schemas for field in schema if not _is_number(field.type)}
        self.with_other_types = frozenset(
            at for at, name in enumerate(self.names) if name in others or name in self._partitions
        )
        """These columns hold something other than plain numbers in some file."""
        self.n_rows = sum(footer.num_rows for footer in self._footers)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name != "_footers"}

    @cached_property
    def _footers(self) -> list[Any]:
        footers = []
        for stored in self._stored:
            with _opened(stored, None) as file:
                footers.append(file.metadata)
        return footers

    def batches(self, columns: Sequence[int], n_rows: int) -> Iterator[Any]:
        """Yield these columns as tables of some rows each, down to row `n_rows` at least."""
        names = [self.names[column] for column in columns]
        wanted = [name for name in dict.fromkeys(names) if name not in self._partitions] or self.names[:1]
        with reporting_damage("Parquet"):
            for number, (stored, footer) in enumerate(zip(self._stored, self._footers, strict=True)):
                with _opened(stored, footer) as file:
                    for batch in file.iter_batches(min(n_rows, _ROWS_AT_ONCE), columns=wanted, use_threads=False):
                        yield batch if batch.schema.names == names == wanted else self._picked(batch, columns, number)
                        if (n_rows := n_rows - len(batch)) <= 0:
                            return

    def table(self, columns: Sequence[int]) -> Any:
        tables = [pa.Table.from_batches([batch]) for batch in self.batches(columns, self.n_rows)]
        try:
            return pa.concat_tables(tables, promote_options="none" if len(self._stored) == 1 else "permissive")
        except (pa.ArrowTypeError, pa.ArrowInvalid) as error:
            raise InputError(f"The files give a column different types ({error}). Write them alike.") from error

    def _picked(self, batch: Any, columns: Sequence[int], file: int) -> Any:
        """Return the columns of a batch that was read by their names, which need not differ."""

        def cells(column: int) -> Any:
            name = self.names[column]
            if name in self._partitions:
                return pa.repeat(self._partitions[name][file], len(batch))
            places = batch.schema.get_all_field_indices(name)
            return batch.column(places[self.names[:column].count(name) if len(places) > 1 else 0])

        names = [self.names[column] for column in columns]
        return pa.record_batch([*map(cells, columns)], names=names, metadata=batch.schema.metadata)


@contextmanager
def _opened(stored: StoredFile, footer: Any) -> Iterator[Any]:
    limits = dict.fromkeys(("thrift_string_size_limit", "thrift_container_size_limit"), _LARGEST_FOOTER)
    with stored.open() as stream:
        yield pyarrow.parquet.ParquetFile(
            stream, metadata=footer, buffer_size=_BYTES_AT_ONCE, pre_buffer=False, **limits
        )


def _is_number(kind: Any) -> bool:
    return bool(pa.types.is_integer(kind) or kind in (pa.float32(), pa.float64()))


def _typed(values: list[str]) -> Any:
    """Return the values that the folders' names give one column, as whole numbers if all are."""
    words = [None if value == _HIVES_NULL else unquote(value) for value in values]
    are_whole = all(word is None or re.fullmatch(r"-?[0-9]{1,18}", word) for word in words)
    return pa.array(words, pa.string()).cast(pa.int64() if are_whole else pa.string())
