"""Splits a file's columns into features and target."""

from dataclasses import replace

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.core.columns import Levels, encode_column, encode_sparse_columns
from fsparity.core.convert import as_groups, checked
from fsparity.core.doubts import FOR_FILES, question_choice_of_target, question_classes, question_features
from fsparity.core.errors import InputError
from fsparity.core.files.contents import Contents
from fsparity.core.messages import quoted, warn
from fsparity.core.numerals import NumberReader, guess_decimal, looks_numeric
from fsparity.core.table import Table
from fsparity.core.targets import looks_continuous, nearly_all_differ


def assemble(contents: Contents, target_type: str, target_was_named: bool) -> Table:
    """The table with all its rows, labelled or not."""
    names, roles, levels = contents.names, contents.roles, dict(contents.levels)
    assert roles.target is not None
    whole, to_encode = (
        Table(contents.values, np.empty(0), (), arff=contents.arff),
        roles.nominal - levels.keys() - {roles.target, roles.groups},
    )
    if (
        to_encode
        and whole.is_sparse
        and (encoded := encode_sparse_columns(whole.values, {at: names[at] for at in to_encode}))
    ):
        whole, levels, to_encode = replace(whole, values=encoded[0]), levels | encoded[1], frozenset()
    whole = whole.dense() if to_encode else whole
    for column in to_encode:
        whole.values[:, column], levels[column] = encode_column(whole.values[:, column], names[column], nominal=True)
    declared = roles.target in roles.nominal or (roles.target in levels and roles.target not in contents.text)
    wanted = "classes" if declared and target_type == "auto" else target_type
    labels, classes = read_target(contents, roles.target, wanted)
    left_out = roles.dropped | {roles.target, roles.groups}
    kept = [column for column in range(len(names)) if column not in left_out]
    whole = replace(
        whole,
        labels=labels,
        classes=classes,
        levels={column: found for column, found in levels.items() if found},
        names=tuple(names),
        target=names[roles.target],
        dates=frozenset(column for column in contents.dates if not levels.get(column)),
        target_position=roles.target,
        groups=None if roles.groups is None else _groups(contents, roles.groups),
        arff=replace(contents.arff, target_kind="nominal") if contents.arff and wanted == "classes" else contents.arff,
    )
    table = checked(whole.take_columns(kept))
    text = contents.text - roles.nominal
    question_features(table, [column for column in table.levels if kept[column] in text], FOR_FILES)
    if not target_was_named:
        question_choice_of_target(table.features, table.target, FOR_FILES)
    if wanted == "auto" and contents.arff is None:
        question_classes(table, FOR_FILES)
    if contents.ends_mid_line and roles.target == len(names) - 1:
        _question_last_class(table)
    return table


def _question_last_class(table: Table) -> None:
    last = table.labels[-1]
    if table.n_classes > 2 and last >= 0 and np.count_nonzero(table.labels == last) == 1:
        warn(
            f"The class {quoted(table.classes[last])} is only in the last line, which has no end, so the file may be "
            "cut short. Fetch it again, or end that line."
        )


def cells_of(contents: Contents, column: int) -> Floats:
    return Table(contents.values, np.empty(0), ()).column_block(column, column + 1)[:, 0]


def _groups(contents: Contents, column: int) -> Indices:
    return as_groups(encode_column(cells_of(contents, column), contents.names[column], nominal=True)[0])


def read_target(contents: Contents, column: int, wanted: str) -> tuple[Array, Levels]:
    """The `labels` and `classes` of the table."""
    cells = cells_of(contents, column)
    name, classes = contents.names[column], contents.levels.get(column)
    codes, classes = encode_column(cells, name, nominal=True) if classes is None else (cells, classes)
    labels = np.nan_to_num(codes, nan=-1).astype(np.int64)
    if wanted == "classes":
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
    return labels, classes


def _is_continuous(numbers: Levels, n_rows: int, declared_numeric: bool) -> bool:
    if declared_numeric and len(numbers) == 1:  # it could not be classes, and Weka takes it
        return True
    values = (NumberReader(".", ()).read(number.replace(",", ".")) for number in numbers)
    return looks_continuous(len(numbers), n_rows, any(value is None or value % 1 > 0 for value in values))


def _numbers(cells: Levels, decimal: str | None) -> Floats:
    """With NaN at the end, for the label -1."""
    reader = NumberReader(decimal or guess_decimal((("the target", cell) for cell in cells), None), ())
    numbers = [reader.read(cell) for cell in cells]
    if None in numbers:
        raise InputError(
            f"The target holds {quoted(cells[numbers.index(None)])}, which is not a number. Check --decimal."
        )
    return np.array([*numbers, np.nan])
