"""The reader's options, defined once for every command that takes a table."""

import functools
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fsparity.cli.console import err, showing_progress
from fsparity.plumbing.messages import printable
from fsparity.tabular.mend import Mend

if TYPE_CHECKING:
    from fsparity.tabular.table import Table

FILE_HELP = "A CSV, TSV, ARFF, libsvm, Excel, Parquet or MATLAB file. Text may be gzipped."

OUTPUT_ENDINGS = ".csv, .tsv, .arff, .libsvm, .xlsx or .parquet"

_MOST_CLASSES_SHOWN = 8


PATH = click.Path(path_type=Path, readable=False)

_ROLE_OPTIONS = (
    click.option(
        "--target", metavar="COLUMN", help="The target: a name, or a position from 0. Default: the last column."
    ),
    click.option(
        "--target-type",
        metavar="TYPE",
        help="classes, numeric, or auto: numeric if declared so or if it looks continuous.",
    ),
    click.option(
        "--categorical",
        multiple=True,
        metavar="COLUMNS",
        help="Make these columns nominal (a,b,c), or 'all' the features.",
    ),
    click.option("--drop", multiple=True, metavar="COLUMNS", help="Leave these columns out (a,b,c)."),
    click.option("--use", multiple=True, metavar="COLUMNS", help="These are features, even if they look like ids."),
)
_LAYOUT_OPTIONS = (
    click.option("--transpose", is_flag=True, help="The file has a row for each feature."),
    click.option("--header/--no-header", default=None, help="Whether the first row holds names."),
    click.option("--skip-rows", type=int, metavar="N", help="How many lines stand above the table."),
    click.option("--delimiter", metavar="CHAR", help="What separates cells: a character, tab or space."),
    click.option("--decimal", metavar="MARK", help="The decimal mark, '.' or ','."),
    click.option("--day-first/--month-first", default=None, help="How to read a date such as 01/02/2024."),
    click.option("--missing", multiple=True, metavar="WORD", help="This word too marks a missing cell. Repeatable."),
    click.option("--not-missing", multiple=True, metavar="WORD", help="This word, such as NA, is a real value."),
    click.option("--encoding", metavar="NAME", help="The text encoding, such as cp1252, if it is not UTF-8."),
    click.option("--sheet", metavar="NAME", help="The workbook's sheet."),
)


class TableOptions:
    def __init__(self, **arguments: Any) -> None:
        """The keyword arguments of `read_table`."""
        given = {
            name: value
            for name, value in arguments.items()
            if value not in (None, ()) and (value is not False or name in ("header", "day_first"))
        }
        self.given: dict[str, Any] = {
            name: list(value) if isinstance(value, tuple) else value for name, value in given.items()
        }

    def read(self, path: Path, as_original: bool = False) -> "Table":
        """Read the file, and say on standard error what was understood."""
        from fsparity.files import read_table

        given = dict(self.given)
        if given.get("categorical") in (["all"], ["auto"]):
            given["categorical"] = given["categorical"][0]
        with showing_progress():
            table = read_table(path, **given, as_original=as_original)
        for line in _describe(table, path):
            err.print(printable(line))
        mention(table.mended or ())
        return table


def with_table_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options to a command, which gets them together as `reading`, with any other that it does not name."""
    return _with_options(command, (*_ROLE_OPTIONS, *_LAYOUT_OPTIONS))


def with_layout_options(command: Callable[..., None]) -> Callable[..., None]:
    return _with_options(command, _LAYOUT_OPTIONS)


def _with_options(command: Callable[..., None], options: Sequence[Callable[..., object]]) -> Callable[..., None]:
    @functools.wraps(command)
    def with_options(**arguments: Any) -> None:
        own = command.__annotations__.keys() & arguments.keys()
        command(**{name: arguments.pop(name) for name in own}, reading=TableOptions(**arguments))

    for option in reversed(options):
        option(with_options)
    return with_options


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _describe(table: "Table", path: Path) -> list[str]:
    import numpy as np

    whole = table.with_unlabelled or table
    n_nominal = len(table.levels)
    n_missing = int(np.count_nonzero(np.isnan(table.stored_values)))
    n_unlabelled = table.dropped_rows - (int(np.count_nonzero(~whole.origin.is_data)) if whole.origin else 0)
    return [
        f"Read {path}: {_counted(table.n_samples, 'row')}, {_counted(table.n_features, 'feature')} "
        f"({table.n_features - n_nominal:,} numeric, {n_nominal:,} nominal), {_counted(n_missing, 'missing cell')}.",
        _describe_target(table),
        *[f"The file also has {_counted(n_unlabelled, 'row')} without a label."] * bool(n_unlabelled),
    ]


def _describe_target(table: "Table") -> str:
    import numpy as np

    if table.target_type == "numeric":
        return f"Target {table.target!r} is numeric, from {table.labels.min():g} to {table.labels.max():g}."
    sizes = np.bincount(table.labels, minlength=table.n_classes)[:_MOST_CLASSES_SHOWN]
    classes = ", ".join(f"{name} ({size:,})" for name, size in zip(table.classes, sizes, strict=False))
    more = f" and {table.n_classes - len(sizes):,} more" if table.n_classes > len(sizes) else ""
    return f"Target {table.target!r} has {table.n_classes:,} classes: {classes}{more}."


def mention(mended: Iterable[Mend], said: Iterable[Mend] | None = None) -> None:
    """Say on standard error what was mended, but for what has been `said`."""
    for mend in mended:
        if mend not in (said or ()):
            err.print(printable(mend))
