"""MATLAB files are opened in a process of their own, as the libraries can crash on a damaged one."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from fsparity.files.formats.damage import damaged, reporting_damage
from fsparity.files.formats.matlab.variables import Variable
from fsparity.files.limits import check_memory
from fsparity.plumbing.arrays import Array
from fsparity.plumbing.errors import BackendError, InputError
from fsparity.processes.role import Death, Role
from fsparity.processes.supervisor import Supervisor
from fsparity.processes.wire import Send

_KIND = "a MATLAB file"
_OCTAVES_OWN = (b"# Created by Octave", b"Octave-1-", b"\x89HDF", b"\x1f\x8b")
_VERSION_73 = (b"\0\2IM", b"\2\0MI")
_BYTES_PER_CELL = 256  # each cell of a cell array becomes an array of its own


class MatlabFile:
    """This stands for an open file in the caller's process."""

    def __init__(self, worker: Any, version: str, path: Path) -> None:
        self._worker, self._vectors = worker, dict[str, Array | None]()
        self.variables: list[Variable] = worker.call("open", version, path)

    def matrix(self, variable: Variable) -> Any:
        return self._load("matrix", variable)

    def vector(self, variable: Variable) -> Array | None:
        """Return numbers, or words with None for an empty cell. Return None if the cells hold anything else."""
        if variable.name not in self._vectors:
            self._vectors[variable.name] = self._load("vector", variable)
        return self._vectors[variable.name]

    def lists(self, variable: Variable) -> list[Array | None]:
        """Return each cell of a cell array as a vector."""
        return list(self._load("lists", variable))

    def _load(self, form: str, variable: Variable) -> Any:
        cells = (variable.length or 0) * _BYTES_PER_CELL * (variable.kind == "cell")
        check_memory(2 * variable.n_bytes + cells, str(variable))
        return self._worker.call(form, variable.name)


@contextmanager
def opened_matlab(path: Path) -> Iterator[MatlabFile]:
    with path.open("rb") as stream:
        header = stream.read(128)
    if header.startswith(_OCTAVES_OWN):
        raise InputError("This is not in MATLAB's format. Octave writes that with: save('-v7', 'data.mat', 'X', 'Y')")
    version = "version73" if header.endswith(_VERSION_73) else "version5"
    role = Role("the reader of MATLAB files", f"{__name__}:Loader", (), _explain_death, has_scratch_folder=True)
    try:
        with closing(Supervisor()) as supervisor, supervisor.worker(role) as worker:
            yield MatlabFile(worker, version, path.absolute())
    except BackendError as error:
        raise damaged(_KIND) from error


def _explain_death(title: str, death: Death) -> BackendError:
    return BackendError(f"The reader crashed (status {death.status}).")


class Loader:
    """This does the work of a `MatlabFile`, in the other process."""

    def __init__(self, send: Send) -> None:
        pass

    def open(self, version: str, path: Path) -> list[Variable]:
        self._library, self._path = import_module(f"{__package__}.{version}"), path
        with reporting_damage(_KIND):
            return list(self._library.variables(path))

    def matrix(self, name: str) -> Any:
        with reporting_damage(_KIND):
            stored = self._library.load(self._path, name)
            if hasattr(stored, "check_format"):
                stored.check_format()  # SciPy would write wherever a damaged index points
            return stored

    def vector(self, name: str) -> Array | None:
        stored = self.matrix(name)
        return _as_vector(stored.toarray() if hasattr(stored, "toarray") else stored)

    def lists(self, name: str) -> list[Array | None]:
        return [_as_vector(cell) for cell in self.matrix(name).ravel()]


def _as_vector(stored: Any) -> Array | None:
    if not isinstance(stored, np.ndarray) or stored.dtype.kind not in "fiubUO":
        return None
    if stored.dtype.kind != "O":
        return np.strings.rstrip(stored.ravel()) if stored.dtype.kind == "U" else stored.ravel()
    if all(isinstance(cell, np.ndarray) and cell.size <= 1 and cell.dtype.kind in "fiubU" for cell in stored.flat):
        return np.array([cell.item() if cell.size else None for cell in stored.flat], object)
    return None
