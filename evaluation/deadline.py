"""Keeps the work of `compare` within its budget. `evaluate` runs under a deadline that never comes."""

import math
import time

from fsparity.native.runtime.jit import compiler_clock
from fsparity.plumbing.errors import TimeLimitError

_SHARES_FOR_ONE_FIT = 3
_STEPS_TO_JUDGE_BY = 3
_OUT_OF_TIME = "The budget ran out. Raise it, or name fewer methods."


def working_clock() -> float:
    """Return a clock's reading that stands still while kernels compile, as that says nothing about later work."""
    return time.monotonic() - compiler_clock.seconds


class Deadline:
    def __init__(self, seconds: float = math.inf) -> None:
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        """Return the seconds that are left, or raise `TimeLimitError` if there are none."""
        if (seconds := self._end - time.monotonic()) <= 0:
            raise TimeLimitError(_OUT_OF_TIME)
        return seconds

    def limit_of_a_fit(self, n_fits: int) -> float | None:
        """Return when to stop one of so many fits. One that takes several times its share dooms them all."""
        return None if self._end == math.inf else self.left() * min(1, _SHARES_FOR_ONE_FIT / n_fits)

    def check_pace(self, started: float, done: int, total: int) -> None:
        """Raise if the steps that remain cannot end in time, at the pace of those done since `started`."""
        if done >= _STEPS_TO_JUDGE_BY and (working_clock() - started) / done * (total - done) > self.left():
            raise TimeLimitError(_OUT_OF_TIME)
