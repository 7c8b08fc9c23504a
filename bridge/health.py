"""Which backends work on this machine, and what the others lack."""

from dataclasses import dataclass, replace
from importlib import metadata

from fsparity.bridge.backend import provenance
from fsparity.bridge.weka.adapter import java_version
from fsparity.bridge.weka.build import build_folder, is_intact
from fsparity.bridge.weka.jvm import bundled_jars
from fsparity.bridge.weka.settings import read_settings
from fsparity.core.catalogue import METHODS, Method
from fsparity.core.errors import BackendUnavailableError, FsparityError
from fsparity.core.provenance import Evidence
from fsparity.core.version import __version__


@dataclass(frozen=True)
class BackendStatus:
    """How one backend stands for some of its methods."""

    backend: str
    methods: tuple[str, ...]
    version: str | None = None
    evidence: Evidence | None = None
    problem: str | None = None
    """Why these methods cannot run, and what to do about it."""

    @property
    def works(self) -> bool:
        return self.problem is None


def check_backends(*, install: bool = False) -> list[BackendStatus]:
    """Start each tool and say how it stands. Nothing is downloaded or built unless `install` is true."""
    statuses = [BackendStatus("native", tuple(METHODS), f"fsparity {__version__}, {_numba_version()}")]
    for backend, original in (("weka", "weka"), ("octave", "octave"), ("matlab", "octave")):
        statuses += _check(backend, [method for method in METHODS.values() if method.original == original], install)
    return statuses


def _numba_version() -> str:
    try:
        return f"Numba {metadata.version('numba')}"
    except metadata.PackageNotFoundError:
        return "slow without Numba"


def _check(backend: str, methods: list[Method], install: bool) -> list[BackendStatus]:
    """One status for each group of methods that stand alike."""
    # A user's own code can break only INTERACT and mRMR. If any other method fails, the tool itself is missing.
    plain = next(method for method in methods if method.id not in ("interact", "mrmr"))
    tool = _probe(backend, plain, install)
    groups: dict[BackendStatus, list[str]] = {}
    for method in methods:
        groups.setdefault(_probe(backend, method, install) if tool.works else tool, []).append(method.id)
    return [replace(status, methods=tuple(ids)) for status, ids in groups.items()]


def _probe(backend: str, method: Method, install: bool) -> BackendStatus:
    try:
        if backend == "weka" and not install:
            _require_build(method)
        found = provenance(method, backend)
        version = f"{found.version}, {java_version(method)}" if backend == "weka" else found.version
    except FsparityError as error:
        return BackendStatus(backend, (), problem=str(error))
    return BackendStatus(backend, (), version, found.evidence)


def _require_build(method: Method) -> None:
    cache = read_settings(method.id).cache
    bundled_jars()  # names a missing extra, which building would not cure
    if not is_intact(build_folder(cache)):
        raise BackendUnavailableError(
            f"Weka's add-ons are not in {str(cache)!r} yet. Run `fsparity doctor --install`, or let the first fit "
            "fetch them; either needs Maven, a JDK and the network once."
        )
