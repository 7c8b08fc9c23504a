"""The native implementation runs the code that a method's parts declare."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib import import_module
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from fsparity.catalogue import find_method
from fsparity.fitting.implementation import Reach
from fsparity.fitting.provenance import Provenance
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.model.parts import Part, Preparation
from fsparity.native import paths
from fsparity.native.runtime.jit import compiler_clock, compiling
from fsparity.native.runtime.workers import GivenUpError, Workers
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.plumbing.version import __version__
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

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
        fitted = timed(selector(method, params), table, method, params, n_jobs, time_limit, is_whole_fit=True)
        return fitted.result._replace(seconds=fitted.seconds, startup_seconds=fitted.compiling_seconds)

    def merits(self, table: Table, method: Method, params: Params, subsets: Sequence[Indices]) -> Floats:
        evaluate = _evaluation(method, params)
        return timed(lambda *given: np.array([*map(evaluate(*given).merit, subsets)]), table, method, params).result


NATIVE = Native()


def prepare(table: Table, method: Method, preparation: Preparation, params: Params, n_jobs: int) -> Timed[Table]:
    """Run a preparation that every backend shares."""
    code_of(preparation)  # the import is not timed
    return timed(partial(prepared_by, preparation, method, params), table, method, params, n_jobs)


def prepared_by(preparation: Preparation, method: Method, params: Params, table: Table, workers: Workers) -> Any:
    if table.blocked is None:
        return code_of(preparation)(table, params, workers)
    return _imported(preparation.in_blocks)(code_of(preparation), table, method, params, workers)


def code_of(part: Part) -> Any:
    return _imported(part.native)


@cache
def _imported(native: str) -> Any:
    module, name = native.split(":")
    return getattr(import_module(f"fsparity.native.{module}"), name)


def selector(method: Method, params: Params) -> Callable[[Table, Workers], Selection]:
    evaluate, search = _evaluation(method, params), code_of(method.search(params))
    return lambda table, workers: search(evaluate(table, workers), table, params, workers)


def _evaluation(method: Method, params: Params) -> Callable[[Table, Workers], Any]:
    """Return a function that prepares a table and builds the evaluator. Import their modules now, before timing."""
    declared, learner = method.evaluator.under(params), method.learner and method.learner.under(params)
    preparation, evaluator = declared.preparation, code_of(declared)
    helpers = {role: code_of(part) for role, part in (("learner", learner), ("metric", method.metric(params))) if part}
    if preparation is not None:
        code_of(preparation)

    def evaluate(table: Table, workers: Workers) -> Any:
        if table.blocked is not None and declared.scores_each_alone:
            return _imported("in_blocks:scores")(partial(_evaluated, method.id, params), table, method, params, workers)
        if preparation is not None and not preparation.for_every_backend:
            table = prepared_by(preparation, method, params, table, workers)
        return evaluator(table, params, workers, **helpers)

    return evaluate


def _evaluated(method_id: str, params: Params, block: Table, workers: Workers) -> Any:
    """Evaluate a block. Unlike a closure, this function reaches Dask's workers by its name."""
    return _evaluation(find_method(method_id), params)(block, workers)


def timed(
    work: Callable[[Table, Workers], Result],
    table: Table,
    method: Method,
    params: Params,
    n_jobs: int = 1,
    time_limit: float | None = None,
    is_whole_fit: bool = False,
) -> Timed[Result]:
    """Run and time `work` on the path, NumPy or compiled, that suits the method and the table."""
    compiled_before, seconds = compiler_clock.seconds, 0.0
    while True:
        path, is_free = paths.choose(table, method, params)
        # Work that may stay on NumPy is too brief to repay threads, which would mostly wait for the interpreter.
        workers = Workers(1 if is_free else n_jobs, time_limit, seconds)
        if is_free:
            workers.gives_up = partial(paths.has_paid_for_kernels, table, method)
        try:
            with workers, compiling(path == "compiled"), np.errstate(all="ignore"):  # as kernels and Java never warn
                result = work(table, workers)
        except GivenUpError:
            paths.record(table, method, path, seconds := workers.seconds, is_whole_fit=False)
            continue
        seconds = workers.seconds
        paths.record(table, method, path, seconds, is_whole_fit)
        return Timed(result, max(seconds, 0.0), compiler_clock.seconds - compiled_before)
