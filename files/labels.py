"""Joins a file of features to a second file that holds the labels, by the samples' names."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from fsparity.files.assemble import assemble
from fsparity.files.contents import Contents
from fsparity.files.request import Request
from fsparity.plumbing.arrays import Indices
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted, some_of, warn
from fsparity.plumbing.progress import note
from fsparity.source.model import Column, Source


class Sheet(NamedTuple):
    """A sheet is the second file: its target, any groups, and the cells of each column that may name the samples."""

    target: Column
    groups: Column | None
    keys: dict[str, list[str]]

    def names_columns_of(self, contents: Contents) -> bool:
        """Return whether the samples stand in the columns of the first file, as in an expression matrix."""
        return any(
            2 * len({*keys} & {*contents.names}) > min(len(keys), len(contents.names)) for keys in self.keys.values()
        )


def sheet_of(contents: Contents, request: Request) -> Sheet:
    source = assemble(contents, request)
    others = [at for at in range(len(contents.names)) if at != contents.roles.target]
    if request.target is None and len(others) > 1:
        raise InputError(f"The labels may be in any of {some_of(contents.names)}. Name the column with --target.")
    keys = {contents.names[at]: cells for at, cells in _cells(contents, others).items()}
    return Sheet(source.target, source.groups, keys)


def with_labels(contents: Contents, request: Request, sheet: Sheet) -> Source:
    """Return the first file's source with the sheet's target. A sample that the sheet lacks has no label."""
    names = contents.names
    candidates = [at for at, name in enumerate(names) if at == 0 or at in contents.levels or name in sheet.keys]
    column, key, rows = _best_match(_cells(contents, candidates), names, sheet)
    note(f"The samples were matched by {quoted(names[column])}, and by {quoted(key)} in the file of labels.")
    source = assemble(
        replace(contents, roles=replace(contents.roles, dropped=contents.roles.dropped | {column})), request
    )
    groups = source.groups if sheet.groups is None else _taken(sheet.groups, rows)
    if groups is None and len({*rows[rows >= 0].tolist()}) < np.count_nonzero(rows >= 0):
        groups = Column(key, np.where(rows >= 0, rows, np.nan))  # a sample's several rows belong in one fold
    return replace(source, target=_taken(sheet.target, rows), groups=groups, target_is_named=True, arff=None)


def _cells(contents: Contents, columns: Sequence[int]) -> dict[int, list[str]]:
    if contents.cells is None:
        raise InputError("This format holds no names of samples, so --labels cannot be joined to it. Save it as CSV.")
    rows = [[*map(_as_key, row)] for row in contents.cells.rows(columns)]
    return {column: [row[at] for row in rows] for at, column in enumerate(columns)}


def _as_key(cell: Any) -> str:
    """Return a name as text. A number loses the ".0" that it gets in a column with gaps."""
    text = "" if cell is None else str(cell).strip()
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def _best_match(own: dict[int, list[str]], names: Sequence[str], sheet: Sheet) -> tuple[int, str, Indices]:
    """Return the two columns that share the most names, and for each sample its row in the sheet, or -1."""
    shared = {
        (column, key): (len(({*cells} & {*keys}) - {""}), names[column] == key)
        for column, cells in own.items()
        for key, keys in sheet.keys.items()
    }
    (column, key), best = max(shared.items(), key=lambda pair: pair[1], default=((0, ""), (0, False)))
    samples, keys = own[column], sheet.keys.get(key, [])
    if 2 * best[0] <= min(len({*samples}), len({*keys})) or best[0] < 2:
        raise InputError(
            f"No column here shares most of its names with the file of labels. The samples are called "
            f"{some_of(samples, 3)} here, and {some_of(keys, 3)} there. Spell them alike."
        )
    rows = _rows_of(samples, keys, sheet.target)
    for other_column, other_key in (pair for pair, match in shared.items() if match == best and pair != (column, key)):
        if not np.array_equal(_rows_of(own[other_column], sheet.keys[other_key], sheet.target), rows):
            raise InputError(
                f"The samples could be matched by {quoted(key)} or by {quoted(other_key)} in the file of labels. "
                "Give the right column the same name in both files."
            )
    if lacking := [sample for sample, row in zip(samples, rows, strict=True) if row < 0]:
        warn(f"The file of labels lacks {len(lacking):,} sample(s), which were left out: {some_of(lacking)}.")
    return column, key, rows


def _rows_of(samples: Sequence[str], keys: Sequence[str], target: Column) -> Indices:
    rows: dict[str, int] = {}
    wanted = {*samples} - {""}
    for row, key in enumerate(keys):
        if key in wanted and len(np.unique(target.values[[row, rows.setdefault(key, row)]])) > 1:
            raise InputError(f"The file of labels gives {quoted(key)} two different labels. Keep one row a sample.")
    return np.array([rows.get(sample, -1) for sample in samples], np.int64)


def _taken(column: Column, rows: Indices) -> Column:
    """Return a column of the sheet in the samples' order, with the words that it would have in a merged file."""
    taken = column._replace(values=np.where(rows >= 0, column.values[rows], np.nan))
    if not column.words:
        return taken
    codes = taken.values[~np.isnan(taken.values)].astype(np.int64).tolist()
    return taken.respelled(column.words, [column.words[code] for code in dict.fromkeys(codes)])
