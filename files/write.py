"""This module writes a table, with its target last, in the format that the file's ending names."""

import os
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

from fsparity.files.excerpt import Excerpt, excerpt_of
from fsparity.plumbing.atomic import replacing
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import warn
from fsparity.tabular.table import Table

_WRITERS: dict[str, str] = {
    ".csv": "delimited:write_delimited",
    ".tsv": "delimited:write_delimited",
    ".arff": "arff_writer:write_arff",
    ".csv.gz": "delimited:write_delimited",
    ".tsv.gz": "delimited:write_delimited",
    ".arff.gz": "arff_writer:write_arff",
    **dict.fromkeys((".libsvm", ".svm", ".libsvm.gz"), "libsvm:write_libsvm"),
    ".xlsx": "excel_writer:write_excel",
    ".parquet": "parquet_writer:write_parquet",
    ".mat": "matlab.writer:write_matlab",
}


def write_table(table: Table, path: str | os.PathLike[str]) -> None:
    """Write a table, with its target last, whole or not at all.

    A table from `read_table`, or some columns of one, is written in the file's own cells, and in every row, labelled
    or not.

    Parameters
    ----------
    table : Table
    path : str or path
        Its ending names the format: .csv, .tsv, .arff or .libsvm, any of those with .gz, .xlsx, .parquet or .mat. ARFF
        and Parquet also keep column types and the order of levels, and only ARFF keeps the rows' weights.
    """
    write_excerpt(excerpt_of(table), Path(path).expanduser())


def write_excerpt(excerpt: Excerpt, path: Path) -> None:
    write = _writer(path)
    with replacing(path) as scratch:
        write(excerpt, scratch)
    if excerpt.weights is not None and not path.name.lower().endswith((".arff", ".arff.gz")):
        warn(f"{path.name} lacks the rows' weights, as its format has no place for them. Write .arff to keep them.")


def check_destination(path: Path, source: Path) -> None:
    """Raise now, before any long work, if a table read from `source` should not be written to `path`."""
    _writer(path)
    check_writable(path, source)


def check_writable(path: Path, source: Path, endings: tuple[str, ...] = ()) -> None:
    path, source = path.expanduser(), source.expanduser()
    if endings and not path.name.lower().endswith(endings):
        raise InputError(f"Cannot tell a format from the name {path}. End it with one of: {', '.join(endings)}.")
    if path.exists() and source.exists() and path.samefile(source):
        raise InputError(f"Writing {path} would overwrite the input. Choose another name.")
    if source.is_dir() and path.resolve().is_relative_to(source.resolve()) and path.suffix in (".parquet", ".pq"):
        raise InputError(f"{path} would become a part of the input. Choose a name outside {source}.")
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder. Choose another name.")
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise InputError(f"Cannot write {path}: its folder is missing or read-only. Create it, or choose another.")


def _writer(path: Path) -> Callable[[Excerpt, Path], None]:
    for ending, write in _WRITERS.items():
        if path.name.lower().endswith(ending):
            found: Callable[[Excerpt, Path], None] = resolve_name(f"fsparity.files.formats.{write}")
            return found
    raise InputError(f"Cannot tell a format from the name {path}. End it with one of: {', '.join(_WRITERS)}.")
