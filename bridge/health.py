"""This module finds out which backends work on this machine, and what the others lack."""

from dataclasses import dataclass, replace
from importlib import metadata

from fsparity.bridge.jvm.build import build_folder, is_intact
from fsparity.bridge.jvm.settings import java_settings
from fsparity.bridge.jvm.start import bundled_jars
from fsparity.bridge.mcode.implementation import MATLAB, OCTAVE, Interpreter
from fsparity.bridge.tribuo.implementation import TRIBUO
from fsparity.bridge.weka.implementation import WEKA
from fsparity.catalogue import METHODS
from fsparity.fitting.implementation import Implementation
from fsparity.fitting.provenance import Evidence
from fsparity.model.method import Method
from fsparity.plumbing.errors import BackendUnavailableError, FsparityError
from fsparity.plumbing.version import __version__


@dataclass(frozen=True)
class BackendStatus:
    """A `BackendStatus` says whether one backend can run a group of its methods."""

    backend: str
    methods: tuple[str, ...]
    version: str | None = None
    evidence: Evidence | None = None
    problem: str | None = None
    """The message says why these methods cannot run and what to do about it. It is None if they can run."""

    @property
    def works(self) -> bool:
        return self.problem is None


def check_backends(*, install: bool = False) -> list[BackendStatus]:
    """Start each tool and report whether it works.

    Parameters
    ----------
    install : bool
        Whether to download and build the Java cache if it is missing, and to build FEAST if its sources are named.

    Returns
    -------
    list of BackendStatus
        Each has `backend`, `methods`, `works`, `version`, `evidence`, and a `problem` that names the remedy.
    """
    statuses = [BackendStatus("native", tuple(METHODS), f"fsparity {__version__}, {_numba_version()}")]
    for backend in (WEKA, TRIBUO, OCTAVE, MATLAB):
        served = [method for method in METHODS.values() if not backend.objection(method, {})]
        statuses += _check(backend, served, install)
    return statuses


def _numba_version() -> str:
    try:
        return f"Numba {metadata.version('numba')}"
    except metadata.PackageNotFoundError:
        return "NumPy alone, without Numba"


def _check(backend: Implementation, methods: list[Method], install: bool) -> list[BackendStatus]:
    """Return one status for each group of methods whose probes give the same result."""
    # A user's own code can break only its own method. If any other fails, the tool itself is missing.
    plain = next(method for method in methods if method.authors_variable is None)
    tool = _probe(backend, plain, install)
    groups: dict[BackendStatus, list[str]] = {}
    for method in methods:
        groups.setdefault(_probe(backend, method, install) if tool.works else tool, []).append(method.id)
    return [replace(status, methods=tuple(ids)) for status, ids in groups.items()]


def _probe(backend: Implementation, method: Method, install: bool) -> BackendStatus:
    try:
        if backend in (WEKA, TRIBUO) and not install:
            _require_build()
        if isinstance(backend, Interpreter):
            backend.authors(method, may_build=install)
        found = backend.provenance(method, {})
        version = f"{found.version}, {WEKA.java_version(method)}" if backend is WEKA else found.version
    except FsparityError as error:
        return BackendStatus(backend.name, (), problem=str(error))
    return BackendStatus(backend.name, (), version, found.evidence)


def _require_build() -> None:
    cache = java_settings("weka39").cache
    bundled_jars()  # raises if python-weka-wrapper3 is missing, which building would not cure
    if not is_intact(build_folder(cache)):
        raise BackendUnavailableError(
            f"Weka's add-ons and Tribuo are not in {str(cache)!r} yet. Run `fsparity doctor --install`, "
            "or let the first fit fetch them; either needs Maven, a JDK and the network once."
        )
