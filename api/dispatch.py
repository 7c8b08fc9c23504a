"""The one place where a backend is chosen. A backend that was named runs or raises; none stands in for another."""

import os
from collections.abc import Sequence
from dataclasses import replace

from fsparity.core.arrays import Floats, Indices
from fsparity.core.catalogue import Method
from fsparity.core.errors import InputError
from fsparity.core.parameters import Parameter, Params
from fsparity.core.provenance import Provenance
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.core.version import __version__

_N_JOBS = Parameter("n_jobs", int, 1, "Threads; -1 for every core", minimum=-1024, maximum=1024, optional=True)
_TIME_LIMIT = Parameter("time_limit", float, None, "Seconds", optional=True)


def _n_threads(n_jobs: int | None) -> int:
    """As in scikit-learn: None is 1, -1 is every core, and -2 all but one."""
    asked: int | None = _N_JOBS.check(n_jobs)
    if asked == 0:
        raise InputError("n_jobs=0 is not valid. Give a number of threads, or -1 for every core.")
    if asked is None or asked > 0:
        return asked or 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, cores + 1 + asked)


def run(
    table: Table,
    method: Method,
    backend: str,
    params: Params,
    *,
    n_jobs: int | None = 1,
    time_limit: float | None = None,
) -> Selection:
    """Fit once. `params` come from `method.resolve`. The limit is in seconds of fitting."""
    backend = method.resolve_backend(backend, params)
    n_jobs, time_limit = _n_threads(n_jobs), _TIME_LIMIT.check(time_limit)
    if time_limit is not None and time_limit <= 0:
        raise InputError(f"time_limit={time_limit:g} is not valid. Give a positive number of seconds, or None.")
    if (params.get("n_features_to_select") or 0) > table.n_features:
        raise InputError(
            f"n_features_to_select={params['n_features_to_select']} is more than the table's "
            f"{table.n_features} feature(s). Ask for at most {table.n_features}."
        )
    coding_seconds = compiling_seconds = 0.0
    if method.id == "mrmr":
        # The original takes ready-made codes, so every backend gets the same ones and is charged their time.
        from fsparity.native.backend import timed
        from fsparity.native.discrete.states import state_table

        raw = table
        table, coding_seconds, compiling_seconds = timed(
            lambda workers: state_table(raw, params["discretize"], workers), n_jobs
        )
    if backend == "native":
        from fsparity.native import backend as native

        selection = native.fit(table, method, params, n_jobs, time_limit)
    else:
        from fsparity.bridge import backend as bridge

        selection = bridge.fit(table, method, backend, params, time_limit)
    return replace(
        selection,
        method=method.id,
        backend=backend,
        dropped_rows=table.dropped_rows,
        seconds=selection.seconds + coding_seconds,
        startup_seconds=selection.startup_seconds + compiling_seconds,
    )


def merits(table: Table, method: Method, backend: str, params: Params, subsets: Sequence[Indices]) -> Floats:
    """The merit of each ascending subset, for a method that searches."""
    if method.resolve_backend(backend, params) == "native":
        from fsparity.native import backend as native

        return native.merits(table, method, params, subsets)
    from fsparity.bridge import backend as bridge

    return bridge.merits(table, method, params, subsets)


def provenance(method: Method, backend: str, params: Params) -> Provenance:
    """What runs for this setting. Starts the tool, and raises `BackendUnavailableError` if it is missing."""
    backend = method.resolve_backend(backend, params)
    if backend == "native":
        return Provenance(backend, f"fsparity {__version__}", "none")
    from fsparity.bridge import backend as bridge

    return bridge.provenance(method, backend)
