"""`fsparity time` and the benchmarks both time their fits with this module."""

import time
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from fsparity.native.paths import taking
from fsparity.native.runtime.jit import compiler_clock
from fsparity.plumbing.progress import listening
from fsparity.selections.selection import Selection

Result = TypeVar("Result")

_MOST_RUNS = 7
_SECONDS_FOR_RUNS = 2.0


class Runs(NamedTuple, Generic[Result]):
    first: Result
    times: list[float]


def own_seconds(selection: Selection) -> float | None:
    """Return the time that a tool is charged, which leaves out the transfer. Native code is charged its whole call."""
    return None if selection.backend == "native" else selection.seconds


def timed_once(fit: Callable[[], tuple[Result, float | None]]) -> tuple[Result, float]:
    """Run a fit on the compiled path. It returns its result, and its own seconds or None for the whole call."""
    compiled, started = compiler_clock.seconds, time.perf_counter()
    with taking("compiled"), listening(None):
        result, seconds = fit()
    return result, time.perf_counter() - started - (compiler_clock.seconds - compiled) if seconds is None else seconds


def timed_runs(
    fit: Callable[[], tuple[Result, float | None]], after_first: Callable[[], object] = lambda: None
) -> Runs[Result]:
    """Fit once to warm up, and then up to seven times or for two seconds.

    A first fit that takes longer than that is the only one, as warming up is lost in it.
    """
    first, seconds = timed_once(fit)
    after_first()
    times = [seconds] if seconds > _SECONDS_FOR_RUNS else []
    while len(times) < _MOST_RUNS and sum(times) < _SECONDS_FOR_RUNS:
        times.append(timed_once(fit)[1])
    return Runs(first, times)
