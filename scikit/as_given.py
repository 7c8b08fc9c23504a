"""Turns a table's codes back into the labels and the frame that the user gave, for the user's own models."""

import re
from typing import Any

import numpy as np

from fsparity.plumbing.arrays import Array
from fsparity.tabular.table import Table

_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")
_TRUTHS = {"False": False, "True": True}


def own_labels(table: Table) -> Array:
    """Return the user's label for each class. A file's labels are whole numbers if all look so, as in pandas."""
    if not table.has_text_labels and all(map(_WHOLE.fullmatch, table.classes)):
        return np.array([*map(int, table.classes)], np.int64)
    if not table.has_text_labels and _TRUTHS.keys() >= {*table.classes}:
        return np.array([_TRUTHS[label] for label in table.classes])
    return np.array(table.classes)


def own_features(table: Table) -> Any:
    """Return the features as a frame with the user's names and types if the user gave one, or else as they are."""
    if table.frame_types is None:
        return table.values
    frame = table.X
    for column, name in enumerate(table.features):
        cells, given = frame.iloc[:, column], table.frame_types.get(name)
        if column in table.levels:
            frame.isetitem(column, _nominal(cells, given))
        elif given is not None and given.kind in "iubf" and cells.notna().all():
            frame.isetitem(column, cells.astype(given))
    return frame


def _nominal(cells: Any, given: Any) -> Any:
    """Return a categorical column of words with the type that it was given in. Declared codes stay categorical."""
    words = cells.cat.categories
    if hasattr(given, "categories"):
        known = {str(each): each for each in given.categories} | {
            f"{each:.0f}": each for each in given.categories if isinstance(each, float) and each.is_integer()
        }
        is_unchanged = known.keys() >= {*words}
        return cells.astype(object).map(known).astype(given) if is_unchanged else cells
    if given is None or given.kind in "OU":
        return cells if given is None else cells.astype(object).astype(given)
    if given.kind == "b":
        return cells.astype(object).map(_TRUTHS).astype(given)
    return cells.cat.rename_categories(words.astype(float).astype(given)) if given.kind in "iuf" else cells
