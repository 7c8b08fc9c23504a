"""This module takes a saved selection's columns from a file, with the types and levels of the training table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from fsparity.blocks.matrix import with_columns
from fsparity.files.contents import Contents
from fsparity.files.excerpt import excerpt_of
from fsparity.files.text.lines import ending
from fsparity.files.write import write_excerpt
from fsparity.mending.draft import TARGET, Draft
from fsparity.mending.rules import read_cells
from fsparity.mending.spellings import folded
from fsparity.plumbing.arrays import Array
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted, some_of, warn
from fsparity.selections.saved import Saved
from fsparity.source.encoding import encode_column
from fsparity.source.model import Column, Levels, Source
from fsparity.source.numerals import EXACT_IN_A_FLOAT, NumberReader
from fsparity.source.tabulate import tabulate
from fsparity.tabular.table import Origin, Table

_NUMBERS = NumberReader(None, ())


def check_positions(contents: Contents, saved: Saved) -> None:
    """Check the width of a file without a header, where one column more or less would shift the others."""
    if contents.is_named:
        return
    if lacking := sorted({*saved.features} - {*contents.names}):
        raise InputError(
            f"The file has no header, and fewer columns than the selection's table: {some_of(lacking)} is lacking, so "
            "the others may have shifted. Give it the same columns, with ? for unknown labels."
        )
    if saved.target and (more := sorted({*contents.names} - {*saved.features, saved.target})):
        warn(f"The file has no header, so its columns were matched by position. {some_of(more)} was not used before.")


def reduced(source: Source, saved: Saved) -> Table:
    """Return the table with every row. Values that the saved table lacked follow its own among the levels."""
    columns = saved.positions_in(source.names or ())
    wanted = "auto" if saved.classes is None else "classes" if saved.classes else "numeric"
    draft = Draft(replace(source, target_type=wanted), has_labels=False)
    draft.left_out.update({*range(source.n_features)} - {*columns})
    read_cells(draft)
    for column, name in zip(columns, saved.selected, strict=True) if saved.levels is not None else ():
        _hold_to_type(draft, column, (saved.levels or {}).get(name))
    if saved.classes:
        draft[TARGET] = _with_levels(draft[TARGET], saved.classes)
    table = tabulate(draft.finished())
    dates = table.dates | {column for column, name in zip(columns, saved.selected, strict=True) if name in saved.dates}
    table = replace(table, target=saved.target or table.target, dates=dates, target_position=None, mended=())
    return table.coming_from(Origin(source, range(source.n_features), draft.is_data)).take_columns(columns)


def write_reduced(table: Table, saved: Saved, path: Path) -> None:
    """Write the reduced table.

    ARFF gets the header of the reduced training file, or Weka would refuse it. Other formats, except libsvm's, need no
    target.
    """
    has_labels = bool(table.is_labelled.any())
    if ending(path) == ".arff":
        write_excerpt(excerpt_of(_within_declared(table, saved).coming_from(table.origin)), path)
    elif not has_labels and table.n_features == 0:
        raise InputError("The selection is empty and the file has no labels, so there is nothing to write.")
    elif not has_labels and ending(path) in (".libsvm", ".svm"):
        raise InputError("libsvm's format needs a label in each row, and the file has none. Write .arff instead.")
    else:
        write_excerpt(excerpt_of(table, with_target=has_labels), path)


def _hold_to_type(draft: Draft, column: int, levels: Sequence[str] | None) -> None:
    own = draft.words.get(column, ())
    if levels is not None and own != tuple(levels):
        draft[column] = _with_levels(draft[column], levels)
    elif levels is None and own:
        word = next((level for level in own if _NUMBERS.read(level) is None), own[0])
        raise InputError(
            f"Column {quoted(draft.name(column))} was numeric in the selection's table, and here is nominal, "
            f"with {quoted(word)}. Store it as numbers, or mark that word with --missing."
        )


def _with_levels(column: Column, declared: Sequence[str]) -> Column:
    """Recode a column to the declared levels, with any new ones after them.

    A label matches in any spelling. So does a number, as pandas writes 1.0 for 1 in a column that has a gap.
    """
    column = column if column.words else encode_column(column.values, column.name, nominal=True)
    known = {key: level for keys in (_number, folded, str) for level in declared if (key := keys(level)) is not None}
    occurring = set(np.unique(column.values[~np.isnan(column.values)]).tolist())
    spellings = [
        known.get(word, known.get(folded(word), known.get(_number(word), word))) if code in occurring else None  # type: ignore[arg-type]
        for code, word in enumerate(column.words)
    ]
    order = dict.fromkeys([*declared, *(word for word in spellings if word is not None)])
    return column.respelled(spellings, list(order))._replace(kind="levels")


def _number(word: str) -> float | None:
    number = _NUMBERS.read(word)
    return number if number is not None and abs(number) < EXACT_IN_A_FLOAT else None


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
            codes = table.column_block(column, column + 1)[:, 0]
            values = with_columns(table.values, {column: np.where(is_new := codes >= count, np.nan, codes)})
            table = replace(table, values=values, levels={**table.levels, column: forget(name, levels, count, is_new)})
    if table.n_classes > (count := len(saved.classes or table.classes)):
        classes = forget(table.target, table.classes, count, is_new := table.labels >= count)
        table = replace(table, labels=np.where(is_new, -1, table.labels), classes=classes)
    return table
