"""Defines the reader's options once, for every command that takes a table."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fsparity.cli.console import err, showing_progress
from fsparity.cli.option_groups import PATH, option
from fsparity.plumbing.messages import printable
from fsparity.tabular.mend import Mend

if TYPE_CHECKING:
    from fsparity.tabular.table import Table

FILE_HELP = "A CSV, TSV, ARFF, libsvm, Excel, Parquet or MATLAB file, or a folder of Parquet. Text may be gzipped."

OUTPUT_ENDINGS = ".csv, .tsv, .arff, .libsvm, .xlsx, .parquet or .mat"

_MOST_CLASSES_SHOWN = 8


@dataclass(frozen=True)
class _RoleOptions:
    target: str | None = option(
        "--target", metavar="COLUMN", help="The target: a name, or a position from 0. Default: the last column."
    )
    labels: Path | None = option(
        "--labels", type=PATH, metavar="FILE", help="Take the target from this file, matching samples by name."
    )
    target_type: str | None = option(
        "--target-type",
        metavar="TYPE",
        help="classes, numeric, or auto: numeric if declared so or if it looks continuous.",
    )
    categorical: tuple[str, ...] = option(
        "--categorical",
        multiple=True,
        metavar="COLUMNS",
        help="Make these columns nominal (a,b,c), or 'all' the features.",
    )
    drop: tuple[str, ...] = option("--drop", multiple=True, metavar="COLUMNS", help="Leave these columns out (a,b,c).")
    use: tuple[str, ...] = option(
        "--use", multiple=True, metavar="COLUMNS", help="These are features, even if they look like ids."
    )


@dataclass(frozen=True)
class LayoutOptions:
    """These options say how a file is laid out and how its cells are written."""

    transpose: bool = option("--transpose", is_flag=True, help="The file has a row for each feature.")
    header: bool | None = option("--header/--no-header", default=None, help="Whether the first row holds names.")
    skip_rows: int | None = option("--skip-rows", type=int, metavar="N", help="How many lines stand above the table.")
    delimiter: str | None = option(
        "--delimiter", metavar="CHAR", help="What separates cells: a character, tab or space."
    )
    decimal: str | None = option("--decimal", metavar="MARK", help="The decimal mark, '.' or ','.")
    day_first: bool | None = option(
        "--day-first/--month-first", default=None, help="How to read a date such as 01/02/2024."
    )
    missing: tuple[str, ...] = option(
        "--missing", multiple=True, metavar="WORD", help="This word too marks a missing cell. Repeatable."
    )
    not_missing: tuple[str, ...] = option(
        "--not-missing", multiple=True, metavar="WORD", help="This word, such as NA, is a real value."
    )
    encoding: str | None = option(
        "--encoding", metavar="NAME", help="The text encoding, such as cp1252, if it is not UTF-8."
    )
    sheet: str | None = option("--sheet", metavar="NAME", help="The workbook's sheet.")
    x_variable: str | None = option("--x-variable", metavar="NAME", help="The matrix of features in a .mat file.")
    y_variable: str | None = option("--y-variable", metavar="NAME", help="The vector of labels in a .mat file.")
    names_variable: str | None = option(
        "--names-variable", metavar="NAME", help="The cell array of the features' names in a .mat file."
    )

    @property
    def given(self) -> dict[str, Any]:
        """Return the options that the user gave, as keyword arguments of `read_table`."""
        values = asdict(self) | {"transpose": self.transpose or None}
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in values.items()
            if value not in (None, ())
        }


@dataclass(frozen=True)
class TableOptions(LayoutOptions, _RoleOptions):
    """These options also say which column is the target, and which are features."""

    @property
    def for_a_second_file(self) -> dict[str, Any]:
        """Return the options that also hold for a test file. The first file settles the columns' roles and types."""
        names = {"labels", *(each.name for each in fields(LayoutOptions))}
        names -= {"x_variable", "y_variable", "names_variable"}  # in the same file, these would be the training rows
        return {name: value for name, value in self.given.items() if name in names}

    def read(self, path: Path, as_original: bool = False, **in_blocks: Any) -> "Table":
        """Read the file, and say on standard error what was understood."""
        from fsparity.files import read_table

        given = self.given
        if given.get("categorical") in (["all"], ["auto"]):
            given["categorical"] = given["categorical"][0]
        with showing_progress():
            table = read_table(path, **given, **in_blocks, as_original=as_original)
        for line in _describe(table, path):
            err.print(printable(line))
        mention(table.mended or ())
        return table


@dataclass(frozen=True)
class GroupedTableOptions(TableOptions):
    """A command that makes folds also takes a column of groups."""

    groups: str | None = option(
        "--groups", metavar="COLUMN", help="Folds keep together the rows that agree in this column, such as a patient."
    )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _describe(table: "Table", path: Path) -> list[str]:
    import numpy as np

    whole = table.with_unlabelled or table
    n_nominal = len(table.levels)
    cells = "left in blocks" if table.blocked else _counted(int(np.isnan(table.stored_values).sum()), "missing cell")
    n_unlabelled = table.dropped_rows - (int(np.count_nonzero(~whole.origin.is_data)) if whole.origin else 0)
    return [
        f"Read {path}: {_counted(table.n_samples, 'row')}, {_counted(table.n_features, 'feature')} "
        f"({table.n_features - n_nominal:,} numeric, {n_nominal:,} nominal), {cells}.",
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
    """Say on standard error what was mended, leaving out what has been `said` already."""
    for mend in mended:
        if mend not in (said or ()):
            err.print(printable(mend))
