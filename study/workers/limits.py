"""Limits on one fit. The fitting process says when a fit begins and ends; its supervisor does the watching."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

from fsparity.study.workers.messages import Ended, Send

# A backend stops itself at the time limit where it can, which keeps its process warm. This is its chance to.
_GRACE_SECONDS = {"native": 1.0}
_TOOL_GRACE_SECONDS = 30.0
_COMPILING_SECONDS = 30.0


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    memory: int | None = None
    """Bytes that a fit may add to the resident memory of its process and all of that one's descendants."""

    @property
    def too_slow(self) -> str:
        return f"The fit passed its time limit of {self.seconds:g} s."

    @contextmanager
    def enforced(self, backend: str, send: Send) -> Iterator[None]:
        if self == Limits():
            yield
            return
        seconds = (self.seconds or math.inf) + _GRACE_SECONDS.get(backend, _TOOL_GRACE_SECONDS)
        send(Watch(self, time.monotonic() + seconds, resident_bytes(psutil.Process()) if self.memory else 0))
        try:
            yield
        finally:
            send(Watch())


@dataclass
class Watch:
    limits: Limits = Limits()
    deadline: float = math.inf
    memory_before: int = 0
    paused_until: float = 0.0

    def pause(self) -> None:
        """Compiling a kernel in the middle of a fit is not the fit's doing."""
        self.paused_until = time.monotonic() + _COMPILING_SECONDS

    def breach(self, process: psutil.Process) -> Ended | None:
        now = time.monotonic()
        if now < self.paused_until:
            return None
        if now > self.deadline:
            return Ended("timeout", self.limits.too_slow)
        if self.limits.memory and resident_bytes(process) - self.memory_before > self.limits.memory:
            return Ended("memory", f"The fit passed its memory limit of {self.limits.memory / 1e6:,g} MB.")
        return None


def family(process: psutil.Process) -> list[psutil.Process]:
    try:
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


def resident_bytes(process: psutil.Process) -> int:
    total = 0
    for member in family(process):
        with suppress(psutil.Error):
            total += member.memory_info().rss
    return total
