"""Every command and study reads its files through this module."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from fsparity.blocks.sites import site_for
from fsparity.files.assemble import assemble
from fsparity.files.contents import Contents
from fsparity.files.limits import IN_BLOCKS_INSTEAD
from fsparity.files.request import Column, Request
from fsparity.files.text.lines import ending, open_text
from fsparity.mending.rules import mended_table
from fsparity.plumbing.errors import InputError, TooLargeError
from fsparity.plumbing.memory import limited_to
from fsparity.plumbing.progress import listening, note
from fsparity.source.model import Source
from fsparity.source.tabulate import literal_table
from fsparity.tabular.table import Table

if TYPE_CHECKING:
    from fsparity.files.labels import Sheet


def read_text(path: Path, request: Request) -> Contents:
    """Read a text file. A format that has no ending of its own is recognised by its first lines."""
    from fsparity.files.formats.delimited import read_delimited
    from fsparity.files.formats.foreign import refuse_foreign_formats
    from fsparity.files.formats.libsvm import is_libsvm, read_libsvm

    text = open_text(path, request.encoding, request.site)
    top = text.sample(request.skip_rows or 0)
    if request.delimiter is None and is_libsvm(top):
        _check_options(request, set())
        return read_libsvm(text, request)
    if next((line for line in top if not line.lstrip().startswith("%")), "").lower().startswith("@relation"):
        from fsparity.files.formats.arff import read_arff

        _check_options(request, {"encoding"})
        return read_arff(path, request)
    refuse_foreign_formats(top)
    return read_delimited(text, top, request)


_Format = tuple[str, set[str]]
"""A format names its reader, which is imported only for such a file, and the options that it takes."""

_GRID_OPTIONS = {"transpose", "header", "skip_rows", "decimal", "missing", "not_missing"}
_MATLAB_OPTIONS = {"x_variable", "y_variable", "names_variable"}
_FORMAT_OPTIONS = _GRID_OPTIONS | _MATLAB_OPTIONS | {"delimiter", "encoding", "sheet"}
_DELIMITED: _Format = ("read:read_text", _GRID_OPTIONS | {"delimiter", "encoding"})
_FORMATS: dict[str, _Format] = {
    ".arff": ("formats.arff:read_arff", {"encoding"}),
    ".mat": ("formats.matlab.reader:read_matlab", _MATLAB_OPTIONS | {"transpose", "header"}),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls"), ("formats.excel:read_excel", _GRID_OPTIONS | {"sheet"})),
    **dict.fromkeys((".parquet", ".pq"), ("formats.parquet:read_parquet", set())),
}


def read_table(
    path: str | os.PathLike[str],
    *,
    target: Column | None = None,
    categorical: Column | Iterable[Column] = "auto",
    drop: Column | Iterable[Column] = (),
    transpose: bool = False,
    header: bool | None = None,
    skip_rows: int | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    missing: str | Iterable[str] = (),
    not_missing: str | Iterable[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
    target_type: str = "auto",
    groups: Column | None = None,
    use: Column | Iterable[Column] = (),
    day_first: bool | None = None,
    as_original: bool = False,
    labels: str | os.PathLike[str] | None = None,
    x_variable: str | None = None,
    y_variable: str | None = None,
    names_variable: str | None = None,
    memory_limit: str | None = None,
    scheduler: str | None = None,
    temp_dir: str | os.PathLike[str] | None = None,
) -> Table:
    """Read an ARFF, Excel, Parquet or MATLAB file, by its ending, or else libsvm or delimited text such as CSV.

    The table is mended: money and dates become numbers, and an id stays a column but is handed to no method.

    A column is given by its name or by its position from 0. What is left at None is guessed. Messages spell each
    argument as the command line does: `--skip-rows` is `skip_rows`, and `--no-header` is `header=False`.

    Parameters
    ----------
    path : str or path
        Text may be gzipped. A folder is read as one table of all its Parquet files.
    target : str or int, optional
        By default the last column.
    categorical : list of columns, or "all"
        Columns to make nominal although they hold numbers.
    drop : list of columns
        Columns to leave out.
    transpose : bool
        Whether the file has a row for each feature and a column for each sample.
    header : bool, optional
        Whether the first row holds the names. Without one, columns are called x0, x1 and so on.
    skip_rows : int, optional
        How many lines stand above the table.
    delimiter : str, optional
        The character between cells, or "tab" or "space".
    decimal : "." or ",", optional
        The decimal mark.
    missing, not_missing : list of str
        `missing` adds to the usual words for a missing cell, such as "?" and "NA". `not_missing` takes some away.
    encoding : str, optional
        The text encoding, if it is not UTF-8, or UTF-16 with its mark.
    sheet : str, optional
        The name of a workbook's sheet.
    target_type : "auto", "classes" or "numeric"
        "auto" takes a target that looks continuous to be numeric.
    groups : str or int, optional
        A column, such as a patient's number, that is no feature and whose rows a split must keep together.
    use : list of columns, or "all"
        Columns that are features, even if they look like ids.
    day_first : bool, optional
        Whether 01/02/2024 is the first of February. It is needed only if no date in the file shows the order.
    as_original : bool
        Whether to mend nothing. Use it where mending refuses a file that `select` is to take as it is.
    labels : str or path, optional
        A second file that holds the target, and perhaps the groups. Its rows are matched to the samples by name.
    x_variable, y_variable, names_variable : str, optional
        The variables of a MATLAB file that hold the features, the labels and the features' names. They are needed only
        if the file can be read in several ways. Without names, or with `header=False`, its columns are called column_1,
        column_2 and so on.
    memory_limit : str, optional
        The most memory that the whole process may hold, such as "500MB". A large table is then left on disk, and
        `select` and `write_table` work on it in blocks, with the same result.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers then hold the blocks. They must see the file.
    temp_dir : str or path, optional
        The folder for the temporary files of a table in blocks.

    Returns
    -------
    Table
        For `select` and `evaluate`. Its `X` and `y` are pandas objects, without the unlabelled rows.

    Raises
    ------
    InputError
        If the file cannot be read, or could be read in two ways.
    """
    layout = transpose, header, skip_rows, delimiter, decimal, as_words(missing), as_words(not_missing), encoding, sheet
    site = site_for(memory_limit, scheduler, temp_dir)
    variables = x_variable, y_variable, names_variable
    request = Request(target, categorical, drop, *layout, *variables, groups, target_type, use, day_first, labels, site)
    with opened_source(path, request) as (contents, source):
        used = request.used(contents.names)
        kept = {at for at, column in enumerate(source.positions[:-1]) if column in used}
        table = literal_table(source) if as_original else mended_table(source, kept)
        return table.using(map(source.name, kept)).labelled()


@contextmanager
def opened_source(path: str | os.PathLike[str], request: Request) -> Iterator[tuple[Contents, Source]]:
    """Read a file as a source, with its labels from a second file if the request names one."""
    if request.labels is None:
        with opened(path, request) as contents:
            yield contents, assemble(contents, request)
        return
    from fsparity.files.labels import with_labels

    sheet = _read_sheet(request.labels, request)
    request = replace(request, groups=None) if sheet.groups else request
    if not request.transpose:
        as_it_lies = replace(request, saved=None, groups=None, drop=(), categorical="auto")
        with opened(path, as_it_lies) as contents:
            if sheet.names_columns_of(contents):
                note("The samples stand in the columns, so the table is read transposed.")
                request = replace(request, transpose=True)
            elif request == as_it_lies:
                yield contents, with_labels(contents, request, sheet)
                return
    with opened(path, request) as contents:
        yield contents, with_labels(contents, request, sheet)


def _read_sheet(path: str | os.PathLike[str], request: Request) -> "Sheet":
    """Read a file of labels. It shares the first file's encoding and words for a gap, but not its layout."""
    from fsparity.files.labels import sheet_of

    target = request.saved.target if request.saved and request.target is None else request.target
    shared = {name: getattr(request, name) for name in _format_of(path)[1] & {"encoding", "missing", "not_missing"}}
    own = Request(target, target_type=request.target_type, **shared)
    own = replace(own, header=True) if "header" in _format_of(path)[1] and not str(target or 0).isdecimal() else own
    with listening(None), opened(path, own) as contents:
        if request.groups not in contents.names:
            return sheet_of(contents, own)
    with listening(None), opened(path, own := replace(own, groups=request.groups)) as contents:
        return sheet_of(contents, own)


def _format_of(path: str | os.PathLike[str]) -> _Format:
    return _FORMATS.get(".parquet" if Path(path).is_dir() else ending(Path(path)), _DELIMITED)


@contextmanager
def opened(path: str | os.PathLike[str], request: Request) -> Iterator[Contents]:
    """Yield a file's contents. An error in the block is raised again with the file's name in front."""
    path = Path(path).expanduser()
    reader, options = _format_of(path)
    read: Callable[[Path, Request], Contents] = resolve_name(f"fsparity.files.{reader}")
    with about_file(path), limited_to(request.site.limit if request.site else None):
        _check_options(request, options)
        yield read(path, request)


@contextmanager
def about_file(path: Path) -> Iterator[None]:
    """Check that the file can be read, and raise an error in the block again with the file's name in front."""
    try:
        _check_file(path)
        yield
    except TooLargeError as error:
        raise TooLargeError(f"{path}: {error.args[0]}", *error.args[1:]) from None
    except MemoryError:
        raise InputError(f"{path}: The table does not fit in memory. {IN_BLOCKS_INSTEAD}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from error.__cause__
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}. Check the path and its permissions.") from error


def as_words(given: str | Iterable[str]) -> tuple[str, ...]:
    words = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
    return tuple(str(word).strip() for word in words)


def _check_file(path: Path) -> None:
    if not path.exists():
        raise InputError("The file was not found. Check the path.")
    if path.is_dir():
        return
    if not path.is_file():
        raise InputError("This is a pipe or device. Give the path of a file.")
    if (kind := ending(path)) in (".xrff", ".json", ".bsi"):
        raise InputError(f"The format {kind} is not read. Save the table as ARFF or CSV.")
    if path.stat().st_size == 0:
        raise InputError("The file is empty. Give a table with a row for each sample.")


def _check_options(request: Request, options: set[str]) -> None:
    for name in sorted(_FORMAT_OPTIONS - options):
        value = getattr(request, name)
        if value or (name == "header" and value is not None):
            raise InputError(f"--{name.replace('_', '-')} does not apply to this format. Leave it out.")
