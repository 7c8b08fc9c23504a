"""This module times one contestant in a process of its own, which can be stopped and whose memory can be read."""

import ctypes
import multiprocessing
import os
import re
import resource
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numba
import psutil
from threadpoolctl import threadpool_limits

import fsparity
from benchmarks.workloads import Workload, part
from fsparity.bridge.tools import shutdown
from fsparity.parity.stopwatch import own_seconds, timed_once, timed_runs

Fit = Callable[[Workload], tuple[Any, float | None]]
"""A fit returns the selection, and the seconds to count, or None to count the whole call."""

_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Timing:
    seconds: float
    stopped: bool = False
    """If the fit was stopped, `seconds` is a lower bound."""
    columns: list[int] | None = None
    peak_bytes: int | None = None
    """This is the growth of the resident set during the fits, plus the whole of a tool's process."""


def through_select(method: str, backend: str = "native", threads: int = 1, **params: Any) -> Fit:
    """Make a fit that calls `select`, with its input checks."""

    def fit(workload: Workload) -> tuple[Any, float | None]:
        X, y, categorical = workload
        result = fsparity.select(X, y, method, backend=backend, categorical=categorical, n_jobs=threads, **params)
        return result.columns, own_seconds(result)

    return fit


def _forget_peak() -> None:
    """Reset the peak memory. Freed memory goes back to the system first, or the fit would reuse it unseen."""
    if sys.platform == "linux":
        getattr(ctypes.CDLL(None), "malloc_trim", int)(0)
        Path("/proc/self/clear_refs").write_text("5")


def _peak_bytes(process: psutil.Process) -> int:
    """Return a process's peak memory. `getrusage` would count the copy of this process that a tool was forked from."""
    if sys.platform != "linux":
        return int(process.memory_info().rss)
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return 1024 * int(peak[1]) if peak else 0


def _serve(fit: Fit, workload: Workload, warm_up: Workload, threads: int, pipe: Connection) -> None:
    warnings.simplefilter("ignore")
    numba.set_num_threads(threads)
    with threadpool_limits(threads):
        timed_once(lambda: fit(warm_up))
        _forget_peak()
        before = psutil.Process().memory_info().rss
        pipe.send("warm")
        columns, times = timed_runs(lambda: fit(workload), after_first=lambda: pipe.send("finished once"))
    own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _RSS_UNIT
    tool = sum(map(_peak_bytes, psutil.Process().children(recursive=True)))
    shutdown()
    pipe.send(Timing(min(times), False, [int(column) for column in columns], max(0, own - before) + tool))


def run_trial(fit: Fit, workload: Workload, limit: float, threads: int = 1, warm_up: Workload | None = None) -> Timing:
    """Time the best of up to seven runs, after a warm-up on a corner of the table.

    The trial is stopped if the first run passes `limit` seconds.
    """
    if warm_up is None:
        width = workload.X.shape[1] if isinstance(workload.categorical, list) else 16
        warm_up = part(workload, min(len(workload.y), 96), slice(width))
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(fit, workload, warm_up, min(threads, os.cpu_count() or 1), sender))
    process.start()
    sender.close()
    try:
        receiver.recv()
        if not receiver.poll(limit + 1):  # the extra second covers a tool's transfer
            return Timing(limit, stopped=True)
        receiver.recv()
        trial: Timing = receiver.recv()
        return trial
    finally:
        process.kill()
        process.join()
