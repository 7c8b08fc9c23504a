"""This module runs kernels in short pieces, on one thread or several.

Python sees Ctrl-C and reports progress only between kernel calls, so no call should take more than about a second.
"""

import time
from collections import deque
from collections.abc import Callable, Sequence
from contextvars import copy_context
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from fsparity.native.runtime.jit import compiler_clock
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Array, Mask
from fsparity.plumbing.errors import TimeLimitError

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

Piece = TypeVar("Piece")
Result = TypeVar("Result")

_SECONDS_BETWEEN_LOOKS = 0.1


def spans(total: int, size: int) -> list[tuple[int, int]]:
    """Cut 0..total into (start, stop) pairs of at most `size`."""
    size = max(1, size)
    return [(start, min(start + size, total)) for start in range(0, total, size)]


def _fitting_clock() -> float:
    return time.perf_counter() - compiler_clock.seconds


class GivenUpError(Exception):
    """This exception ends work whose result is no longer wanted."""


def _threads(count: int) -> "ThreadPoolExecutor":
    from concurrent.futures import ThreadPoolExecutor  # this import takes longer than a small fit

    return ThreadPoolExecutor(count, "fsparity")


class Workers:
    """`Workers` owns the threads of one fit. Use it as a context manager, so that no thread outlives the block."""

    def __init__(self, n_jobs: int = 1, time_limit: float | None = None, seconds_so_far: float = 0.0) -> None:
        self.n_jobs = n_jobs
        self._time_limit = time_limit
        self._started = _fitting_clock() - seconds_so_far
        self._abandoned = False
        self.gives_up: Callable[[float], bool] | None = None
        """Each checkpoint calls this with the seconds so far, and gives up the work if it returns True."""
        self._pool: ThreadPoolExecutor | None = None

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self._abandoned = True
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)

    @property
    def seconds(self) -> float:
        """Return the seconds spent on fitting so far, without compiling."""
        return _fitting_clock() - self._started

    def checkpoint(self) -> None:
        """Raise if the fit should stop. A piece that loops over kernel calls should call this between them."""
        if self._abandoned or (self.gives_up is not None and self.gives_up(self.seconds)):
            raise GivenUpError
        if self._time_limit is not None and self.seconds > self._time_limit:
            raise TimeLimitError(
                f"The native fit passed its time limit of {self._time_limit:g} s. Raise the limit, or use less data."
            )

    def watch(self, work: Callable[[], Result], halt: Mask) -> Result:
        """Run a long kernel call that polls `halt`, and set `halt` if the fit should stop."""
        from concurrent.futures import wait

        with _threads(1) as thread:
            future = thread.submit(copy_context().run, work)
            try:
                while not wait([future], _SECONDS_BETWEEN_LOOKS).done:
                    self.checkpoint()
            except BaseException:  # Ctrl-C too
                halt[0] = True
                raise
        return future.result()

    def joined(self, work: Callable[[Piece], Array], pieces: Sequence[Piece]) -> Array:
        """Return the arrays that `map` gives, joined end to end."""
        if len(pieces) != 1:
            return np.concatenate(self.map(work, pieces)) if pieces else np.empty(0)
        self.checkpoint()
        return work(pieces[0])

    def map(self, work: Callable[[Piece], Result], pieces: Sequence[Piece], stage: str | None = None) -> list[Result]:
        """Return the result of `work` on each piece, in order.

        Progress is reported if `stage` is given. Do not nest calls.
        """
        results: dict[int, Result] = {}
        waiting = iter(range(len(pieces)))

        def do_pieces(reports: bool) -> None:
            try:
                for place in waiting:
                    results[place] = work(pieces[place])
                    self.checkpoint()
                    if reports and stage is not None:
                        progress.advance(stage, len(results), len(pieces))
            finally:
                deque(waiting, 0)  # after a failure, no thread starts another piece

        # The caller takes pieces too, as waking a thread takes as long as a small piece does.
        helpers = [self._start(do_pieces, False) for _ in range(min(self.n_jobs, len(pieces)) - 1)]
        do_pieces(True)
        for helper in helpers:
            if not helper.cancel():
                helper.result()
        if helpers and stage is not None:
            progress.advance(stage, len(pieces), len(pieces))
        return [results[place] for place in range(len(pieces))]

    def _start(self, work: Callable[[bool], None], argument: bool) -> "Future[None]":
        self._pool = self._pool or _threads(self.n_jobs - 1)
        return self._pool.submit(copy_context().run, work, argument)
