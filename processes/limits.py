"""This module limits a fit's time and memory. The worker says when a fit begins and ends, and its caller watches."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

from fsparity.plumbing.errors import BackendError, MemoryLimitError, TimeLimitError
from fsparity.processes.family import resident_bytes
from fsparity.processes.wire import Send

_COMPILING_SECONDS = 30.0
_SECONDS_BETWEEN_LOOKS = 0.01


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    memory: int | None = None
    """A fit may add this many bytes to the resident memory of its process and that process's descendants."""
    time_advice: str = ""

    def too_slow(self) -> TimeLimitError:
        return TimeLimitError(f"The fit passed its time limit of {self.seconds:g} s. {self.time_advice}".strip())

    @contextmanager
    def watched(self, send: Send, grace_seconds: float = 0.0) -> Iterator[None]:
        """Ask the caller to kill this worker if the block breaks a limit."""
        if self.seconds is None and self.memory is None:
            yield
            return
        deadline = time.monotonic() + (self.seconds or math.inf) + grace_seconds
        send(Watch(self, deadline, resident_bytes(psutil.Process()) if self.memory else 0))
        try:
            yield
        finally:
            send(Watch())


@dataclass
class Watch:
    """A `Watch` is a message that tells the caller which limits to enforce until the next `Watch` arrives."""

    limits: Limits = Limits()
    deadline: float = math.inf
    memory_before: int = 0
    paused_until: float = 0.0

    @property
    def seconds_between_looks(self) -> float:
        return _SECONDS_BETWEEN_LOOKS if self.limits.seconds or self.limits.memory else math.inf

    def pause(self) -> None:
        """Suspend the limits for a while, as compiling a kernel during a fit should not count against the fit."""
        self.paused_until = time.monotonic() + _COMPILING_SECONDS

    def breach(self, process: psutil.Process) -> BackendError | None:
        now = time.monotonic()
        if now < self.paused_until:
            return None
        if now > self.deadline:
            return self.limits.too_slow()
        if self.limits.memory and resident_bytes(process) - self.memory_before > self.limits.memory:
            return MemoryLimitError(f"The fit passed its memory limit of {self.limits.memory / 1e6:,g} MB.")
        return None
