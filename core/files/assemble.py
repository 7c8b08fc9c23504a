"""Splits a file's columns into features and target, and questions those that look wrong."""

import re
from dataclasses import replace

import numpy as np

from fsparity.core.arrays import Array, Floats
from fsparity.core.columns import Levels, encode_column
from fsparity.core.convert import checked
from fsparity.core.errors import InputError
from fsparity.core.files.contents import Contents, quoted, some_of, warn
from fsparity.core.files.text.numbers import NumberReader, guess_decimal, looks_numeric
from fsparity.core.table import Table
from fsparity.core.targets import ENOUGH_ROWS, MANY_CLASSES, looks_continuous, nearly_all_differ

_ID_NAME = re.compile(r"(?i:(.*[^a-z])?(id|index|row|row.?names?|unnamed: 0))|.*[a-z]I[dD]")
_FRACTION = re.compile(r"[.,]0*[1-9]")


def assemble(contents: Contents, target_type: str) -> Table:
    """The table with all its rows, labelled or not."""
    values, names, roles = contents.values, contents.names, contents.roles
    levels = dict(contents.levels)
    for column in roles.nominal - levels.keys() - {roles.target}:
        values[:, column], levels[column] = encode_column(values[:, column], names[column], nominal=True)
    labels, classes = _target(contents, target_type)
    arff = contents.arff
    if arff is not None and target_type == "classes":
        arff = replace(arff, target_kind="nominal")
    kept = [column for column in range(len(names)) if column != roles.target and column not in roles.dropped]
    n_before = sum(column < roles.target for column in kept)
    table = Table(
        values.take(kept, axis=1),
        labels,
        classes,
        {new: levels[old] for new, old in enumerate(kept) if levels.get(old)},
        tuple(names[column] for column in kept),
        names[roles.target],
        dates=frozenset(new for new, old in enumerate(kept) if old in contents.dates and not levels.get(old)),
        target_position=None if n_before == len(kept) else n_before,
        arff=arff,
    )
    checked(table)
    if ids := _row_ids(table.labelled()):
        warn(f"{some_of(ids)} looks like a row id, which can seem to predict the class. Leave it out with --drop.")
    return table


def _target(contents: Contents, wanted: str) -> tuple[Array, Levels]:
    """The `labels` and `classes` of the table."""
    column = contents.roles.target
    name, cells, classes = contents.names[column], contents.values[:, column], contents.levels.get(column)
    codes, classes = encode_column(cells, name, nominal=True) if classes is None else (cells, classes)
    labels = np.nan_to_num(codes, nan=-1).astype(np.int64)
    declared = column in contents.roles.nominal or (contents.declares_types and column in contents.levels)
    if wanted == "classes" or (declared and wanted == "auto"):
        return labels, classes
    n_rows, word = int(np.count_nonzero(labels >= 0)), next((one for one in classes if not looks_numeric(one)), None)
    if word is None and (wanted == "numeric" or _is_continuous(classes, n_rows, contents.arff is not None)):
        numbers = _numbers(classes, contents.decimal)[labels] if column in contents.levels else cells.copy()
        if np.isinf(numbers).any():
            raise InputError(f"The target {quoted(name)} holds an infinite value. Replace it, or mark it as missing.")
        return numbers, ()
    if word is not None and wanted == "numeric":
        raise InputError(f"The target {quoted(name)} holds {quoted(word)}, which is not a number. Check --target.")
    if nearly_all_differ(len(classes), n_rows):
        raise InputError(
            f"The target {quoted(name)} looks like a row id, with {len(classes):,} values in {n_rows:,} rows. "
            f"Name the class column with --target, or pass --categorical {quoted(name)} if each value is a class."
        )
    if word is None and len(classes) > MANY_CLASSES and contents.arff is None:
        warn(
            f"Each of the {len(classes)} numbers in the target {quoted(name)} counts as a class. If it is a quantity, "
            f"pass --target-type numeric; if not, confirm with --categorical {quoted(name)}."
        )
    return labels, classes


def _is_continuous(numbers: Levels, n_rows: int, declared_numeric: bool) -> bool:
    if declared_numeric and len(numbers) == 1:  # it could not be classes, and Weka takes it
        return True
    return looks_continuous(len(numbers), n_rows, any(map(_FRACTION.search, numbers)))


def _numbers(cells: Levels, decimal: str | None) -> Floats:
    """With NaN at the end, for the label -1."""
    reader = NumberReader(decimal or guess_decimal((("the target", cell) for cell in cells), None), ())
    numbers = [reader.read(cell) for cell in cells]
    if None in numbers:
        raise InputError(
            f"The target holds {quoted(cells[numbers.index(None)])}, which is not a number. Check --decimal."
        )
    return np.array([*numbers, np.nan])


def _row_ids(table: Table) -> list[str]:
    """Columns whose values all differ, and that have an id's name, or count the rows, or hold text."""
    values, n_rows = table.values, table.n_samples
    suspects = {column for column, name in enumerate(table.features) if _ID_NAME.fullmatch(name)}
    if n_rows >= ENOUGH_ROWS:
        suspects.update(np.flatnonzero(values.max(axis=0) == values.min(axis=0) + (n_rows - 1)).tolist())
        suspects.update(table.levels)
    return [
        table.features[column]
        for column in sorted(suspects)
        if not 0 < table.n_levels[column] < n_rows and _are_distinct_integers(values[:, column])
    ]


def _are_distinct_integers(column: Floats) -> bool:
    return bool((column == column.round()).all() and np.diff(np.sort(column)).all())
