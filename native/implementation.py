"""The native implementation: runs the code that a method's parts declare. Numba is imported only for a fit."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np

from fsparity.core.arrays import Floats, Indices
from fsparity.core.model.implementation import Reach
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Params
from fsparity.core.model.parts import Part, Preparation
from fsparity.core.provenance import Provenance
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.core.version import __version__

if TYPE_CHECKING:
    from fsparity.native.runtime.workers import Workers

Result = TypeVar("Result")


class Timed(NamedTuple, Generic[Result]):
    result: Result
    seconds: float
    compiling_seconds: float


class Native:
    name = "native"
    reads_sparse = True

    def objection(self, method: Method, params: Params) -> str | None:
        return f"{method.id} hands a scheme to Weka as typed, and has no native twin." if method.is_typed else None

    def reach(self, method: Method) -> Reach:
        return Reach()

    def provenance(self, method: Method, params: Params) -> Provenance:
        return Provenance(self.name, f"fsparity {__version__}", "none")

    def fit(self, table: Table, method: Method, params: Params, n_jobs: int, time_limit: float | None) -> Selection:
        select = selector(method, params)
        fitted = _timed(lambda workers: select(table, workers), n_jobs, time_limit)
        return replace(fitted.result, seconds=fitted.seconds, startup_seconds=fitted.compiling_seconds)

    def merits(self, table: Table, method: Method, params: Params, subsets: Sequence[Indices]) -> Floats:
        evaluate = _evaluation(method, params)
        return _timed(lambda workers: np.array([*map(evaluate(table, workers).merit, subsets)]), 1).result


NATIVE = Native()


def prepare(table: Table, preparation: Preparation, params: Params, n_jobs: int) -> Timed[Table]:
    """Run a preparation that is for every backend."""
    code = code_of(preparation)
    return _timed(lambda workers: code(table, params, workers), n_jobs)


def code_of(part: Part) -> Any:
    module, name = part.native.split(":")
    return getattr(import_module(f"fsparity.native.{module}"), name)


def selector(method: Method, params: Params) -> Callable[[Table, "Workers"], Selection]:
    evaluate, search = _evaluation(method, params), code_of(method.search(params))
    return lambda table, workers: search(evaluate(table, workers), table, params, workers)


def _evaluation(method: Method, params: Params) -> Callable[[Table, "Workers"], Any]:
    """Prepares a table and builds the evaluator. Its modules are imported here, before the clock starts."""
    declared, learner = method.evaluator.under(params), method.learner and method.learner.under(params)
    preparation, evaluator = declared.preparation, code_of(declared)
    prepared = None if preparation is None or preparation.for_every_backend else code_of(preparation)
    helpers = {role: code_of(part) for role, part in (("learner", learner), ("metric", method.metric(params))) if part}
    return lambda table, workers: evaluator(
        prepared(table, params, workers) if prepared else table, params, workers, **helpers
    )


def _timed(work: Callable[["Workers"], Result], n_jobs: int, time_limit: float | None = None) -> Timed[Result]:
    from fsparity.native.runtime.jit import compiler_clock
    from fsparity.native.runtime.workers import Workers

    with Workers(n_jobs, time_limit) as workers:
        compiled_before, started = compiler_clock.seconds, time.perf_counter()
        result = work(workers)
        elapsed, compiling = time.perf_counter() - started, compiler_clock.seconds - compiled_before
    return Timed(result, max(elapsed - compiling, 0.0), compiling)
