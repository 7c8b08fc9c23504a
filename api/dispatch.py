"""Every fit goes through this module. An implementation that was named runs or raises; none stands in for another."""

from collections.abc import Mapping, Sequence
from functools import cache
from pkgutil import resolve_name

from fsparity.catalogue import BACKENDS, find_method
from fsparity.fitting.admission import admitted
from fsparity.fitting.implementation import Implementation
from fsparity.fitting.provenance import Provenance
from fsparity.model.method import Method
from fsparity.model.parameters import Parameter, Params
from fsparity.native.implementation import Timed, prepare
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.plumbing.cores import usable_cores
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.plumbing.suggest import choose_from
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

Backend = str | Implementation
"""A backend is an implementation, or one of the names in `BACKENDS`."""

_HOMES = {
    "native": "fsparity.native.implementation:NATIVE",
    "weka": "fsparity.bridge.weka.implementation:WEKA",
    "octave": "fsparity.bridge.mcode.implementation:OCTAVE",
    "matlab": "fsparity.bridge.mcode.implementation:MATLAB",
    "tribuo": "fsparity.bridge.tribuo.implementation:TRIBUO",
}
_N_JOBS = Parameter("n_jobs", int, 1, "Threads; -1 for every core", minimum=-1024, maximum=1024, optional=True)
_TIME_LIMIT = Parameter("time_limit", float, None, "Seconds", optional=True)


@cache
def _named(name: str) -> Implementation:
    found: Implementation = resolve_name(_HOMES[name])
    return found


ALL_OTHERS = "*"
Backends = str | Mapping[str, str]
"""This is one backend for all methods, or a backend for each method's id. The key "*" stands for all others."""


def implementation(method: Method, backend: Backend, params: Params) -> Implementation:
    """Return the implementation that `backend` stands for, or raise if it cannot run this setting. Start no tool."""
    if not hasattr(backend, "objection"):
        if not isinstance(backend, str) or backend not in BACKENDS:
            raise InputError(f"Unknown backend {quoted(backend)}. {choose_from(backend, BACKENDS)}")
        backend = _named(method.original or "weka") if backend == "original" else _named(backend)
    assert not isinstance(backend, str)
    if objection := backend.objection(method, params):
        tools = [name for name in _HOMES if name != "native" and not _named(name).objection(method, params)]
        *others, last = map(repr, tools if method.is_typed else ["native", *tools])
        raise InputError(f"{objection} Use the backend {', '.join(others)}{' or ' * bool(others)}{last}.")
    return backend


def runs_on(method: Method, backend: str) -> bool:
    """Return whether the backend can run the method at its defaults."""
    return backend not in _HOMES or not _named(backend).objection(method, method.defaults)


def backend_of(method: Method, backends: Backends) -> str:
    """Return the name of one method's backend, where several methods run."""
    if not isinstance(backends, Mapping):
        return backends
    for method_id in backends.keys() - {ALL_OTHERS}:
        find_method(method_id)
    return backends.get(method.id, backends.get(ALL_OTHERS, "native"))


def run(
    table: Table,
    method: Method,
    backend: Backend,
    params: Params,
    *,
    n_jobs: int | None = 1,
    time_limit: float | None = None,
) -> Selection:
    """Fit once. `params` come from `method.resolve`, and `time_limit` is in seconds of fitting."""
    chosen = implementation(method, backend, params)
    n_jobs, time_limit = n_threads(n_jobs), _TIME_LIMIT.check(time_limit)
    if time_limit is not None and time_limit <= 0:
        raise InputError(f"time_limit={time_limit:g} is not valid. Give a positive number of seconds, or None.")
    taken, bound = admitted(table, method, params, chosen.reads_sparse)
    prepared = _prepared(taken, method, bound, n_jobs)
    selection = chosen.fit(prepared.result, method, bound, n_jobs, time_limit)
    return selection._replace(
        method=method.id,
        backend=chosen.name,
        params=params,
        header=table.header,
        dropped_rows=prepared.result.dropped_rows,
        seconds=selection.seconds + prepared.seconds,
        startup_seconds=selection.startup_seconds + prepared.compiling_seconds,
    )


def merits(table: Table, method: Method, backend: Backend, params: Params, subsets: Sequence[Indices]) -> Floats:
    """Return the merit of each subset, whose columns must be ascending. The method's evaluator must give merits."""
    chosen = implementation(method, backend, params)
    table, params = admitted(table, method, params, chosen.reads_sparse)
    return chosen.merits(_prepared(table, method, params, 1).result, method, params, subsets)


def provenance(method: Method, backend: Backend, params: Params) -> Provenance:
    """Return what runs for this setting. Start the tool, and raise `BackendUnavailableError` if it is missing."""
    return implementation(method, backend, params).provenance(method, params)


def _prepared(table: Table, method: Method, params: Params, n_jobs: int) -> Timed[Table]:
    """Prepare the table if the original expects that. Every backend gets the same table and is charged the time."""
    preparation = method.evaluator.under(params).preparation
    if preparation is None or not preparation.for_every_backend:
        return Timed(table, 0.0, 0.0)
    return prepare(table, method, preparation, params, n_jobs)


def n_threads(n_jobs: int | None) -> int:
    """Return the number of threads. As in scikit-learn, None is 1, -1 is every core, and -2 is all but one."""
    asked: int | None = _N_JOBS.check(n_jobs)
    if asked == 0:
        raise InputError("n_jobs=0 is not valid. Give a number of threads, or -1 for every core.")
    if asked is None or asked > 0:
        return asked or 1
    return max(1, usable_cores() + 1 + asked)
