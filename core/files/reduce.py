"""Reads from a file just the columns of a saved selection, with the types and levels of the table it was made on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from fsparity.core.arrays import Array, Floats
from fsparity.core.columns import Levels, encode_column
from fsparity.core.errors import InputError
from fsparity.core.files.assemble import read_target
from fsparity.core.files.contents import Contents
from fsparity.core.files.text.source import ending
from fsparity.core.files.write import write_table
from fsparity.core.messages import quoted, some_of, warn
from fsparity.core.numerals import NumberReader
from fsparity.core.results.saved import Saved
from fsparity.core.table import Table

_NUMBERS = NumberReader(None, ())


def reduced(contents: Contents, saved: Saved) -> Table:
    """With every row. Values that the saved table lacked follow its own among the levels."""
    _check_positions(contents, saved)
    target, name = contents.roles.target, saved.target or "class"
    if target is None:
        labels, classes = np.full(contents.values.shape[0], -1 if saved.classes else np.nan), tuple(saved.classes or ())
    else:
        wanted = "auto" if saved.classes is None else "classes" if saved.classes else "numeric"
        (labels, classes), name = read_target(contents, target, wanted), saved.target or contents.names[target]
    if saved.classes and classes != tuple(saved.classes):
        codes, classes = _recoded(np.where(labels < 0, np.nan, labels), classes, saved.classes)
        labels = np.nan_to_num(codes, nan=-1).astype(np.int64)
    levels = {column: found for column, found in contents.levels.items() if found}
    whole = Table(contents.values, labels, classes, levels, tuple(contents.names), name, arff=contents.arff)
    table = whole.take_columns(saved.positions_in(contents.names))
    return table if saved.levels is None else _with_levels(table, saved.levels)


def write_reduced(table: Table, saved: Saved, path: Path) -> None:
    """ARFF gets the header of the reduced training file, or Weka would refuse it. Other formats need no target."""
    if ending(path) == ".arff":
        write_table(_within_declared(table, saved), path)
    elif table.is_labelled.any():
        write_table(table, path)
    elif table.n_features == 0:
        raise InputError("The selection is empty and the file has no labels, so there is nothing to write.")
    elif ending(path) in (".libsvm", ".svm"):
        raise InputError("libsvm's format needs a label in each row, and the file has none. Write .arff instead.")
    else:
        write_table(_with_last_feature_as_target(table), path)


def _check_positions(contents: Contents, saved: Saved) -> None:
    """Without names, a column more or less would shift the others."""
    if contents.is_named:
        return
    if lacking := sorted({*saved.features} - {*contents.names}):
        raise InputError(
            f"The file has no header, and fewer columns than the selection's table: {some_of(lacking)} is lacking, so "
            "the others may have shifted. Give it the same columns, with ? for unknown labels."
        )
    if saved.target and (more := sorted({*contents.names} - {*saved.features, saved.target})):
        warn(f"The file has no header, so its columns were matched by position. {some_of(more)} was not used before.")


def _with_levels(table: Table, declared: dict[str, list[str]]) -> Table:
    levels = {}
    for column, name in enumerate(table.features):
        own = table.levels.get(column)
        if own and name not in declared:
            word = next((level for level in own if _NUMBERS.read(level) is None), own[0])
            raise InputError(
                f"Column {quoted(name)} was numeric in the selection's table, and here is nominal, "
                f"with {quoted(word)}. Store it as numbers, or mark that word with --missing."
            )
        if name in declared and own == tuple(declared[name]):
            levels[column] = own
        elif name in declared:
            table = table.dense()
            cells = table.values[:, column]
            found = (cells, own) if own else encode_column(cells, name, nominal=True)
            table.values[:, column], levels[column] = _recoded(*found, declared[name])
    return replace(table, levels=levels)


def _recoded(codes: Array, own: Levels, declared: Sequence[str]) -> tuple[Floats, Levels]:
    """A number matches in any spelling, as pandas writes 1.0 for 1 in a column that has a gap."""
    places: dict[object, int] = {_NUMBERS.read(level): place for place, level in enumerate(declared)}
    places |= {level: place for place, level in enumerate(declared)}
    places.pop(None, None)
    levels, new_codes = list(declared), np.full(len(own) + 1, np.nan)
    for code in np.unique(codes[~np.isnan(codes)]).astype(np.int64).tolist():
        new_codes[code] = places.get(own[code], places.get(_NUMBERS.read(own[code]), len(levels)))
        levels += [own[code]] * int(new_codes[code] == len(levels))
    return new_codes[np.nan_to_num(codes, nan=-1).astype(np.int64)], tuple(levels)


def _within_declared(table: Table, saved: Saved) -> Table:
    def forget(name: str, levels: Levels, count: int, is_new: Array) -> Levels:
        warn(
            f"Column {quoted(name)} holds {some_of(levels[count:])}, which the selection's table did not. To match the "
            f"training file in Weka, {np.count_nonzero(is_new):,} cell(s) were written as missing. "
            "Write .csv to keep them."
        )
        return levels[:count]

    for column, levels in table.levels.items():
        name = table.features[column]
        if len(levels) > (count := len((saved.levels or {}).get(name, levels))):
            values = table.values.copy()
            values[is_new := values[:, column] >= count, column] = np.nan
            table = replace(table, values=values, levels={**table.levels, column: forget(name, levels, count, is_new)})
    if table.n_classes > (count := len(saved.classes or table.classes)):
        classes = forget(table.target, table.classes, count, is_new := table.labels >= count)
        table = replace(table, labels=np.where(is_new, -1, table.labels), classes=classes)
    return table


def _with_last_feature_as_target(table: Table) -> Table:
    """The writers put a target last."""
    last = table.n_features - 1
    cells, levels = table.column_block(last, last + 1)[:, 0], table.levels.get(last, ())
    labels = np.nan_to_num(cells, nan=-1).astype(np.int64) if levels else cells
    return replace(table.take_columns(range(last)), labels=labels, classes=levels, target=table.features[last])
