"""This module opens MATLAB files of version 7.3, which are HDF5, and gives their values in the forms that SciPy does.

HDF5 counts the axes in the opposite order, so every array is transposed.
"""

from pathlib import Path
from typing import Any

import h5py
import numpy as np
from scipy.sparse import csc_array

from fsparity.files.formats.matlab.variables import NUMERIC, Variable
from fsparity.files.limits import check_memory


def variables(path: Path) -> list[Variable]:
    with h5py.File(path, locking=False) as file:
        return [_variable(name, file[name]) for name in file if not name.startswith("#")]


def load(path: Path, name: str) -> Any:
    with h5py.File(path, locking=False) as file:
        return _value(file[name])


def _class_of(node: Any) -> str:
    kind = node.attrs["MATLAB_class"]
    return kind.decode() if isinstance(kind, bytes) else str(kind)


def _variable(name: str, node: Any) -> Variable:
    kind, is_sparse = _class_of(node), "MATLAB_sparse" in node.attrs
    if kind not in (*NUMERIC, "logical", "char", "cell"):
        return Variable(name, kind)
    if node.attrs.get("MATLAB_empty"):
        return Variable(name, kind, (0, 0))
    shape = (int(node.attrs["MATLAB_sparse"]), len(node["jc"]) - 1) if is_sparse else node.shape[::-1]
    numbers = node.get("data", node["jc"]) if is_sparse else node
    return Variable(name, "complex" if numbers.dtype.names else "sparse" if is_sparse else kind, shape, numbers.nbytes)


def _value(node: Any) -> Any:
    if node.attrs.get("MATLAB_empty"):
        return np.empty((0, 0))
    if "MATLAB_sparse" in node.attrs:
        data, rows = (_whole(node[part]) if part in node else np.empty(0) for part in ("data", "ir"))
        starts = _whole(node["jc"]).astype(np.int64)
        shape = int(node.attrs["MATLAB_sparse"]), len(starts) - 1
        return csc_array((data, rows.astype(np.int64), starts), shape)
    kind = _class_of(node)
    if kind == "char":
        return np.array([row.astype("<u2").tobytes().decode("utf-16-le", "replace") for row in _whole(node).T])
    if kind == "cell":
        file, references = node.file, _whole(node).T
        return np.fromiter((_value(file[each]) for each in references.flat), object).reshape(references.shape)
    return _whole(node).T if kind in (*NUMERIC, "logical") else None


def _whole(dataset: Any) -> Any:
    check_memory(dataset.nbytes, f"an array of {dataset.size:,} values")
    return dataset[()]
