"""This module reads MATLAB files that hold the features in X and the labels in Y."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from fsparity.files.contents import Contents
from fsparity.files.formats.damage import damaged, reporting_damage
from fsparity.files.limits import check_size
from fsparity.files.request import Request
from fsparity.plumbing.arrays import Array
from fsparity.plumbing.errors import BackendError, InputError
from fsparity.plumbing.messages import some_of
from fsparity.processes.role import Death, Role
from fsparity.processes.supervisor import Supervisor
from fsparity.processes.wire import Send
from fsparity.source.encoding import encode_target
from fsparity.source.model import Cells

_LONGEST_LABEL = 1000
_KIND = "a MATLAB file of version 7 or older (save -v7)"


class Loader:
    """The loader runs in a process of its own, as SciPy's reader can crash on a damaged file."""

    def __init__(self, send: Send) -> None:
        pass

    def load(self, path: Path, transpose: bool, needs_labels: bool) -> tuple[Any, Array]:
        with reporting_damage(_KIND):
            return _load(path, transpose, needs_labels)


def _explain_death(title: str, death: Death) -> BackendError:
    return BackendError(f"The reader crashed (status {death.status}).")


def read_matlab(path: Path, request: Request) -> Contents:
    path.open("rb").close()  # an error here has its own message
    role = Role("the reader of MATLAB files", f"{__name__}:Loader", (), _explain_death, has_scratch_folder=True)
    try:
        with closing(Supervisor()) as supervisor, supervisor.worker(role) as worker:
            features, labels = worker.call("load", path.absolute(), request.transpose, request.saved is None)
    except BackendError as error:
        raise damaged(_KIND) from error
    if len(labels) != features.shape[0]:
        remedy = "Add or remove --transpose" if len(labels) == features.shape[1] else "Give one label for each row"
        raise InputError(f"X has {features.shape[0]} samples but Y has {len(labels)} labels. {remedy}.")
    n_features = features.shape[1]
    values = np.empty((len(labels), n_features + 1))
    values[:, :-1] = features.toarray() if hasattr(features, "toarray") else features
    _, values[:, -1], _, classes = encode_target(labels, "Y")
    names = [*(f"x{column}" for column in range(n_features)), "Y"]
    levels = {n_features: classes} if classes else {}
    cells = _own_cells(features, labels) if isinstance(features, np.ndarray) and features.dtype.kind != "f" else None
    return Contents(values, names, levels, request.roles(names), is_named=False, cells=cells)


def _own_cells(features: Array, labels: Array) -> Cells:
    """Give access to cells that are integers or logicals, so that they keep their type. Floats do not need this."""

    def rows(columns: Sequence[int]) -> Iterator[list[Any]]:
        whole = ([*row.tolist(), label] for row, label in zip(features, labels.tolist(), strict=True))
        return ([row[column] for column in columns] for row in whole)

    return Cells(rows)


def _load(path: Path, transpose: bool, needs_labels: bool) -> tuple[Any, Array]:
    from scipy.io import loadmat, whosmat

    with path.open("rb") as stream:
        shapes = {name: shape for name, shape, _ in whosmat(stream)}
        x_name, y_name = (letter if letter in shapes else letter.lower() for letter in "XY")
        if x_name not in shapes or (needs_labels and y_name not in shapes):
            raise InputError(
                f"The file holds {some_of(list(shapes)) or 'no variable'}. Save the features as X and the labels as Y."
            )
        if len(shapes[x_name]) == 2:
            check_size(*shapes[x_name][:: -1 if transpose else 1])
        if math.prod(shapes.get(y_name, ())) > max(shapes[x_name]) * _LONGEST_LABEL:
            raise InputError("Y is far longer than X. Give one label for each row.")
        variables = loadmat(stream, variable_names=[x_name, y_name])
    for variable in (variables[x_name], variables.get(y_name)):
        if hasattr(variable, "check_format"):
            variable.check_format()  # SciPy would write wherever a damaged index points
    features = variables[x_name]
    if features.ndim != 2 or features.dtype.kind not in "fiub":
        raise InputError("X is not a matrix of real numbers. Save it as one, with a row for each sample.")
    features = features.T if transpose else features
    return features, _labels(variables[y_name]) if y_name in shapes else np.full(features.shape[0], np.nan)


def _labels(stored: Any) -> Array:
    """Read the labels from numbers, a cell array or a character matrix."""
    labels = stored.toarray() if hasattr(stored, "toarray") else stored
    if labels.size != max(labels.shape) or labels.dtype.kind not in "fiubUO":
        raise InputError("Y is not a vector of labels. Save it as numbers or as a cell array of text, one a sample.")
    if labels.dtype.kind == "O":
        return np.array([cell.item() if cell.size else None for cell in labels.ravel()], object)
    return np.asarray(np.strings.rstrip(labels.ravel()) if labels.dtype.kind == "U" else labels.ravel())
