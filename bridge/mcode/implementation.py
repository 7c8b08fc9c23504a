"""This is the caller's side of Octave and MATLAB. Each runs in a worker process, started on first use."""

import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np

from fsparity.bridge import tools
from fsparity.bridge.environment import named_path
from fsparity.bridge.fitted import checked_columns, with_overheads
from fsparity.bridge.tools import Tool
from fsparity.fitting.implementation import Reach
from fsparity.fitting.provenance import Provenance
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.plumbing.errors import BackendError, BackendUnavailableError, RefusedError
from fsparity.processes.role import Role
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table


@dataclass
class Interpreter:
    """An `Interpreter` is a program that runs .m files."""

    name: str
    title: str
    service: str
    locate: Callable[[], tuple[Path, ...]]
    """This function returns the paths that the service needs in order to start the program."""
    reads_sparse: bool = False

    def objection(self, method: Method, params: Params) -> str | None:
        return method.objection_to(self.name, "octave", params)

    def reach(self, method: Method) -> Reach:
        is_authors = method.authors_variable is not None and os.environ.get(method.authors_variable)
        return _calls(method).AUTHORS_REACH if is_authors else Reach()

    def provenance(self, method: Method, params: Params) -> Provenance:
        authors = _authors_folder(method)
        version = tools.call(self._tool(method, authors), "version").value
        if method.authors_variable is None:
            return Provenance(self.name, version, "reference")
        if authors is not None:
            tools.call(self._tool(method, authors), "try_out", _calls(method).authors_trial(authors))
        return Provenance(self.name, version, "recorded" if authors is None else "original")

    def fit(self, table: Table, method: Method, params: Params, n_jobs: int, time_limit: float | None) -> Selection:
        authors, count = _authors_folder(method), params["n_features_to_select"] or table.n_features
        call = _calls(method).call(table, params, count, authors)
        if authors is not None:
            _require_any([call.function], authors, method)
        answer = tools.call(self._tool(method, authors), "fit", call, table.values, table.labels, time_limit)
        seconds, columns, *scores = answer.value
        if len(columns) != count:
            raise BackendError(
                f"{call.function} returned {len(columns)} column(s), not {count}. "
                "Check that code, or use backend 'native'."
            )
        ranking = checked_columns(columns - 1, table.n_features, call.function)
        selection = Selection(ranking=ranking, scores=scores[0] if scores else None, seconds=float(np.squeeze(seconds)))
        return with_overheads(selection, answer)

    def merits(self, table: Table, method: Method, params: Params, subsets: Sequence[Indices]) -> Floats:
        raise RefusedError(f"{self.title} gives no merits of subsets. Use backend 'native'.")

    def _tool(self, method: Method, authors: Path | None) -> Tool:
        # A user's scripts get a worker to themselves, where they cannot shadow a function that ours call.
        key = self.name if authors is None else f"{method.authors_variable} in {self.name}"
        settings = authors, *self.locate()
        return Tool(key, Role(self.title, self.service, settings, tools.explain_death, has_scratch_folder=True))


def _calls(method: Method) -> ModuleType:
    return import_module(f"fsparity.bridge.mcode.calls.{method.m_code}")


def _authors_folder(method: Method) -> Path | None:
    folder = named_path(method.authors_variable) if method.authors_variable else None
    if folder is not None:
        _require_any(_calls(method).AUTHORS_FUNCTIONS.values(), folder, method)
    return folder


def _require_any(functions: Iterable[str], folder: Path, method: Method) -> None:
    scripts = [f"{function}.m" for function in functions]
    if not any((folder / script).is_file() for script in scripts):
        raise BackendUnavailableError(
            f"{method.authors_variable} is {str(folder)!r}, which has no {' or '.join(scripts)}. "
            "Name the folder of the authors' scripts, or unset the variable."
        )


def _find_octave() -> Path:
    named = os.environ.get("OCTAVE_EXECUTABLE")
    if found := shutil.which(named) if named else shutil.which("octave-cli") or shutil.which("octave"):
        return Path(found).absolute()
    if named:
        raise BackendUnavailableError(
            f"Backend 'octave' needs GNU Octave, but OCTAVE_EXECUTABLE is {named!r}, which is not a program. "
            "Correct or unset it, or use backend 'native'."
        )
    raise BackendUnavailableError(
        "Backend 'octave' needs GNU Octave, but there is none on PATH. "
        "Install it (apt install octave, or brew install octave), or use backend 'native'."
    )


OCTAVE = Interpreter("octave", "Octave", "fsparity.bridge.mcode.octave:OctaveService", lambda: (_find_octave(),))
MATLAB = Interpreter("matlab", "MATLAB", "fsparity.bridge.mcode.matlab:MatlabService", tuple)
