"""The native backend's entry points.

The module that the catalogue names for a method defines `fit(table, params, workers) -> Selection` and, if the method
searches, `evaluator(table, params, workers) -> SubsetEvaluator`. It is imported, and so compiled, on first use.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import TypeVar

import numpy as np

from fsparity.core.arrays import Floats, Indices
from fsparity.core.catalogue import Method
from fsparity.core.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.runtime.jit import compiler_clock
from fsparity.native.runtime.workers import Workers

Result = TypeVar("Result")


def _module(method: Method) -> ModuleType:
    return import_module(f"fsparity.native.{method.native}")


def timed(
    work: Callable[[Workers], Result], n_jobs: int, time_limit: float | None = None
) -> tuple[Result, float, float]:
    """The result of `work`, the seconds that it took without compilation, and the seconds of compilation."""
    with Workers(n_jobs, time_limit) as workers:
        compiled_before, started = compiler_clock.seconds, time.perf_counter()
        result = work(workers)
        elapsed, compiling = time.perf_counter() - started, compiler_clock.seconds - compiled_before
    return result, max(elapsed - compiling, 0.0), compiling


def fit(table: Table, method: Method, params: Params, n_jobs: int = 1, time_limit: float | None = None) -> Selection:
    method_fit: Callable[[Table, Params, Workers], Selection] = _module(method).fit
    selection, seconds, compiling = timed(lambda workers: method_fit(table, params, workers), n_jobs, time_limit)
    return replace(selection, seconds=seconds, startup_seconds=compiling)


def merits(table: Table, method: Method, params: Params, subsets: Sequence[Indices]) -> Floats:
    with Workers() as workers:
        evaluator = _module(method).evaluator(table, params, workers)
        return np.array([evaluator.merit(subset) for subset in subsets])
