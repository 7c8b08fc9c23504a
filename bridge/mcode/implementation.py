"""This is the caller's side of Octave and MATLAB. Each runs in a worker process, started on first use."""

import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path

import numpy as np

from fsparity.bridge import tools
from fsparity.bridge.fitted import with_overheads
from fsparity.bridge.mcode.caller import Authors, Caller, Compiler
from fsparity.bridge.tools import Tool
from fsparity.fitting.implementation import Reach
from fsparity.fitting.provenance import Provenance
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.plumbing.errors import BackendUnavailableError, RefusedError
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
    _versions: dict[tuple[Path, ...], str] = field(default_factory=dict, compare=False)

    def objection(self, method: Method, params: Params) -> str | None:
        return method.objection_to(self.name, "octave", params)

    def reach(self, method: Method) -> Reach:
        is_authors = method.authors_variable is not None and os.environ.get(method.authors_variable)
        return _caller(method).authors_reach if is_authors else Reach()

    def provenance(self, method: Method, params: Params) -> Provenance:
        authors = self.authors(method)
        if authors is None:
            return Provenance(self.name, self._version(), "recorded" if method.authors_variable else "reference")
        tool = self._tool(method, authors.folder)
        version = tools.call(tool, "version").value
        tools.call(tool, "try_out", _caller(method).trial(authors.folder))
        return Provenance(self.name, f"{authors.version}, {version}" if authors.version else version, "original")

    def fit(self, table: Table, method: Method, params: Params, n_jobs: int, time_limit: float | None) -> Selection:
        caller, authors = _caller(method), self.authors(method)
        folder = authors.folder if authors else None
        call = caller.call(table, method, params, folder)
        answer = tools.call(self._tool(method, folder), "fit", call, caller.values(table), table.labels, time_limit)
        seconds, *outputs = answer.value
        selection = replace(caller.selection(call, outputs, table, params), seconds=float(np.squeeze(seconds)))
        return with_overheads(selection, answer)

    def authors(self, method: Method, may_build: bool = True) -> Authors | None:
        """Return the authors' own code, or None if ours runs. Raise `BackendUnavailableError` if it is not usable."""

        def build(scripts: list[Path]) -> None:
            tools.call(self._tool(), "build", scripts)

        def version() -> str:
            if (paths := self.locate()) not in self._versions:
                self._versions[paths] = self._version()
            return self._versions[paths]

        return _caller(method).authors(method, Compiler(version, build if may_build else None))

    def merits(self, table: Table, method: Method, params: Params, subsets: Sequence[Indices]) -> Floats:
        raise RefusedError(f"{self.title} gives no merits of subsets. Use backend 'native'.")

    def _version(self) -> str:
        return str(tools.call(self._tool(), "version").value)

    def _tool(self, method: Method | None = None, authors: Path | None = None) -> Tool:
        # A user's scripts get a worker to themselves, where they cannot shadow a function that ours call.
        key = self.name if method is None or authors is None else f"{method.authors_variable} in {self.name}"
        settings = authors, *self.locate()
        return Tool(key, Role(self.title, self.service, settings, tools.explain_death, has_scratch_folder=True))


def _caller(method: Method) -> Caller:
    caller: Caller = import_module(f"fsparity.bridge.mcode.calls.{method.m_code}").CALLER
    return caller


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
