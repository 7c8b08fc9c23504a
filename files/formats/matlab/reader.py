"""This module makes one table of a MATLAB file's matrix, labels and names."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fsparity.files.contents import Contents, distinct_names
from fsparity.files.formats.matlab.choice import Choice
from fsparity.files.formats.matlab.loader import MatlabFile, opened_matlab
from fsparity.files.formats.matlab.variables import LEVELS, Variable
from fsparity.files.request import Request
from fsparity.migrations.matlab_names import FORMER_TARGET, are_former, former_names
from fsparity.plumbing.arrays import Array
from fsparity.plumbing.messages import printable
from fsparity.plumbing.progress import note
from fsparity.source.encoding import encode_target
from fsparity.source.model import Cells, Levels


def read_matlab(path: Path, request: Request) -> Contents:
    with opened_matlab(path) as file:
        choice = Choice(file, request)
        matrix, vector = choice.features_and_labels()
        named_by = None if request.header is False else choice.names(matrix, vector)
        own_names = None if named_by is None else file.vector(named_by)
        labels = None if vector is None else file.vector(vector)
        features = file.matrix(matrix).T if request.transpose else file.matrix(matrix)
        n_samples, n_features = features.shape
        values = np.empty((n_samples, n_features + (vector is not None)))
        values[:, :n_features] = features.toarray() if hasattr(features, "toarray") else features
        levels = _decode_levels(file, values[:, :n_features])
    if (matrix.name, vector and vector.name, named_by) != ("X", "Y", None):
        roles = {"features": matrix, "labels": vector, "names": named_by}
        note(printable(f"Took {', '.join(f'the {role} from {each.name}' for role, each in roles.items() if each)}."))
    names, is_named = _names(own_names, n_features, vector, request)
    if labels is not None:
        _, values[:, -1], _, classes = encode_target(labels, names[-1])
        levels |= {n_features: classes} if classes else {}
    has_own_cells = isinstance(features, np.ndarray) and features.dtype.kind != "f" and not levels.keys() - {n_features}
    cells = _own_cells(features, labels) if has_own_cells else None
    return Contents(values, names, levels, request.roles(names), is_named=is_named, is_matrix=True, cells=cells)


def _names(own: Array | None, n_features: int, labels: Variable | None, request: Request) -> tuple[list[str], bool]:
    """Return the names of all columns, and whether they are the file's own.

    Where the caller's selection or options call the columns otherwise, they are matched by position.
    """
    numbered = [f"column_{number}" for number in range(1, n_features + 1)]
    names = numbered if own is None else [name or number for name, number in zip(own.tolist(), numbered, strict=True)]
    target = [] if labels is None else ["Y" if labels.name == "y" else labels.name]
    saved, is_named = request.saved, own is not None
    if saved is not None and target and request.target is None:
        target = [saved.target if saved.target and saved.target not in saved.features else target[0]]
    called = saved.features if saved else request.column_names
    if unknown := {*called} - {*names, *target}:
        if are_former(called if saved else unknown):
            names, target, is_named = (
                former_names(range(n_features)),
                target if saved else [FORMER_TARGET] * len(target),
                False,
            )
        elif saved and {*called} <= {*numbered}:
            names, is_named = numbered, False
        elif saved and own is None and len(called) == n_features:
            names = [*called]
    return distinct_names([*names, *target]), is_named


def _decode_levels(file: MatlabFile, features: Array) -> dict[int, Levels]:
    """Return the levels that our own writer stored beside the matrix, and count their codes from 0 again."""
    stored = [
        each for each in file.variables if (each.name, each.kind, each.length) == (LEVELS, "cell", features.shape[1])
    ]
    levels = {}
    for column, words in enumerate(file.lists(stored[0]) if stored else ()):
        codes = features[:, column]
        if words is not None and len(words) and np.isin(codes[~np.isnan(codes)], np.arange(len(words)) + 1).all():
            codes -= 1
            levels[column] = tuple("" if word is None else str(word) for word in words)
    return levels


def _own_cells(features: Array, labels: Array | None) -> Cells:
    """Give access to cells that are integers or logicals, so that they keep their type. Floats do not need this."""

    def rows(columns: Sequence[int]) -> Iterator[list[Any]]:
        last = [None] * len(features) if labels is None else labels.tolist()
        whole = ([*row.tolist(), label] for row, label in zip(features, last, strict=True))
        return ([row[column] for column in columns] for row in whole)

    return Cells(rows)
