"""The reader's options, defined once for every command that takes a table.

    @with_table_options
    def parity(file: Annotated[Path | None, typer.Argument(help=FILE_HELP)] = None, *, reading: TableOptions) -> None:
        table = reading.read(file)

The decorator puts one option for each field of `TableOptions` in the place of the parameter `reading`.
"""

import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from fsparity.cli.console import err, printable, showing_progress
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Params

if TYPE_CHECKING:
    from fsparity.core.table import Table

FILE_HELP = "A CSV, TSV, ARFF, libsvm, Excel, Parquet or MATLAB file. Text may be gzipped."

_MOST_CLASSES_SHOWN = 8


def _option(*names: str, metavar: str | None = None, help: str) -> Any:
    return Option(*names, metavar=metavar, help=help, show_default=False)


Settings = Sequence[tuple[Method, Params]]
_Text = str | None
_Texts = list[str] | None


@dataclass(frozen=True)
class TableOptions:
    """The keyword arguments of `read_table`."""

    target: Annotated[
        _Text, _option(metavar="COLUMN", help="The target: a name, or a position from 0. Default: the last column.")
    ] = None
    categorical: Annotated[
        _Texts, _option(metavar="COLUMNS", help="Make these columns nominal (a,b,c), or 'all' the features.")
    ] = None
    drop: Annotated[_Texts, _option(metavar="COLUMNS", help="Leave these columns out (a,b,c).")] = None
    transpose: Annotated[bool, _option("--transpose", help="The file has a row for each feature.")] = False
    header: Annotated[bool | None, _option("--header/--no-header", help="Whether the first row holds names.")] = None
    skip_rows: Annotated[int | None, _option(metavar="N", help="How many lines stand above the table.")] = None
    delimiter: Annotated[_Text, _option(metavar="CHAR", help="What separates cells: a character, tab or space.")] = None
    decimal: Annotated[_Text, _option(metavar="MARK", help="The decimal mark, '.' or ','.")] = None
    missing: Annotated[_Texts, _option(metavar="WORD", help="This word too marks a missing cell. Repeatable.")] = None
    not_missing: Annotated[_Texts, _option(metavar="WORD", help="This word, such as NA, is a real value.")] = None
    encoding: Annotated[_Text, _option(metavar="NAME", help="The text encoding, such as cp1250.")] = None
    sheet: Annotated[_Text, _option(metavar="NAME", help="The workbook's sheet.")] = None
    target_type: Annotated[
        _Text,
        _option(metavar="TYPE", help="classes, numeric, or auto: numeric if declared so or if it looks continuous."),
    ] = None

    def read(self, path: Path, settings: Settings = ()) -> "Table":
        """Read the file for these methods, and say on standard error what was understood."""
        from fsparity.core.files import read_table

        given = {name: value for name, value in asdict(self).items() if value not in (None, [])}
        if self.categorical in (["all"], ["auto"]):
            given["categorical"] = given["categorical"][0]
        with showing_progress():
            table = read_table(path, **given)
        for line in _describe(table, path):
            err.print(printable(line))
        mention_unlabelled_rows(table, settings)
        return table


def with_table_options(command: Callable[..., None]) -> Callable[..., None]:
    options = inspect.signature(TableOptions).parameters
    parameters = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "reading"]
    parameters += [option.replace(kind=inspect.Parameter.KEYWORD_ONLY) for option in options.values()]

    @functools.wraps(command)
    def with_options(**arguments: Any) -> None:
        reading = TableOptions(**{name: arguments.pop(name) for name in options})
        command(**arguments, reading=reading)

    with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_options


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _describe(table: "Table", path: Path) -> list[str]:
    import numpy as np

    n_nominal = len(table.levels)
    n_missing = int(np.count_nonzero(np.isnan(table.stored_values)))
    return [
        f"Read {path}: {_counted(table.n_samples, 'row')}, {_counted(table.n_features, 'feature')} "
        f"({table.n_features - n_nominal:,} numeric, {n_nominal:,} nominal), {_counted(n_missing, 'missing cell')}.",
        _describe_target(table),
    ]


def _describe_target(table: "Table") -> str:
    import numpy as np

    if table.target_type == "numeric":
        return f"Target {table.target!r} is numeric, from {table.labels.min():g} to {table.labels.max():g}."
    sizes = np.bincount(table.labels, minlength=table.n_classes)[:_MOST_CLASSES_SHOWN]
    classes = ", ".join(f"{name} ({size:,})" for name, size in zip(table.classes, sizes, strict=False))
    more = f" and {table.n_classes - len(sizes):,} more" if table.n_classes > len(sizes) else ""
    return f"Target {table.target!r} has {table.n_classes:,} classes: {classes}{more}."


def mention_unlabelled_rows(table: "Table", settings: Settings) -> None:
    if table.dropped_rows:
        users = [method.id for method, params in settings if method.evaluator.under(params).accepts.unlabelled_rows]
        rows = f"{_counted(table.dropped_rows, 'row')} without a label"
        err.print(f"Kept {rows} for {', '.join(users)}, as Weka does." if users else f"Dropped {rows}.")
