"""Each of this process's tools lives in one worker, which starts on first use and serves one thread at a time."""

import atexit
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from fsparity.plumbing.errors import BackendError, BackendUnavailableError
from fsparity.processes.limits import Limits
from fsparity.processes.role import Death, Role
from fsparity.processes.supervisor import Supervisor
from fsparity.processes.wire import Send


@dataclass(frozen=True)
class Tool:
    key: str
    """Each key has at most one worker. A worker that was started for another role is replaced."""
    role: Role


@dataclass(frozen=True)
class Answer:
    value: Any
    startup_seconds: float
    call_seconds: float


_supervised: dict[str, tuple[threading.Lock, Supervisor]] = {}
_inherited: list[object] = []


def call(tool: Tool, name: str, *arguments: object) -> Answer:
    """Call a method of the tool's service."""
    turn, supervisor = _supervised.setdefault(tool.key, (threading.Lock(), Supervisor()))
    with turn, supervisor.worker(tool.role) as worker:
        began = time.perf_counter()
        value = worker.call(name, *arguments)
        return Answer(value, worker.startup_seconds, time.perf_counter() - began)


def shutdown() -> None:
    """Stop this process's tools. A fit under way in another thread fails; later ones start them again."""
    for _, supervisor in list(_supervised.values()):
        supervisor.stop()


@contextmanager
def on_clock(time_limit: float | None, send: Send) -> Iterator[None]:
    """Mark the part of a request to which the time limit applies. A tool's service uses this."""
    limits, began = Limits(time_limit, time_advice="Raise the limit, or use backend 'native'."), time.perf_counter()
    with limits.watched(send):
        yield
    if time_limit is not None and time.perf_counter() - began > time_limit:
        raise limits.too_slow()


def explain_death(title: str, death: Death) -> BackendError:
    if death.status < 0:
        return BackendError(
            f"{title} was killed (signal {-death.status}). Try again; if memory ran short, use a smaller table."
        )
    if death.had_started:
        return BackendError(
            f"{title} was killed or ended during a fit (exit status {death.status}). "
            "Try again, or use backend 'native'."
        )
    reason = " ".join(" ".join(death.output.splitlines()[-2:]).split()) or f"exit status {death.status}"
    return BackendUnavailableError(f"{title} did not start ({reason}). Repair it, or use backend 'native'.")


def _disown_workers() -> None:
    """Forget the parent's workers in a forked child, which must neither use them nor finalise their objects."""
    _inherited.extend(_supervised.values())
    _supervised.clear()


atexit.register(shutdown)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_workers)
