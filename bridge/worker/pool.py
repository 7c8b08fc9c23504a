"""This process's workers: one for each slot, started on first use. Threads take turns at it."""

import atexit
import os
import threading
import time
from dataclasses import dataclass
from typing import Any

from fsparity.bridge.worker.client import Worker
from fsparity.bridge.worker.tool import Tool
from fsparity.core.errors import RefusedError


@dataclass(frozen=True)
class Answer:
    value: Any
    startup_seconds: float
    call_seconds: float


class _Slot:
    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._worker: Worker | None = None

    def call(self, tool: Tool, name: str, arguments: tuple[object, ...], time_limit: float | None) -> Answer:
        with self._turn:
            try:
                worker, startup_seconds = self._ready_worker(tool)
                began = time.perf_counter()
                value = worker.call(name, arguments, time_limit)
                return Answer(value, startup_seconds, time.perf_counter() - began)
            except RefusedError:
                raise
            except BaseException:  # Ctrl-C too: the worker may still be busy, and would answer the wrong request
                self.stop()
                raise

    def stop(self) -> None:
        worker, self._worker = self._worker, None
        if worker is not None:
            worker.stop()

    def _ready_worker(self, tool: Tool) -> tuple[Worker, float]:
        worker = self._worker
        if worker is not None and worker.tool == tool and worker.responds():
            return worker, 0.0
        self.stop()
        began = time.perf_counter()
        with _spawning:
            worker = self._worker = Worker(tool)
        worker.start()
        return worker, time.perf_counter() - began


_slots: dict[str, _Slot] = {}
_inherited: list[_Slot] = []
# A fork in the middle of a spawn would inherit the new worker's ends of its pipes, and so hold them open for ever.
_spawning = threading.Lock()


def call(tool: Tool, name: str, *arguments: object, time_limit: float | None = None) -> Answer:
    """Call a method of the tool's service. Any failure but a refusal stops the worker; the next call starts another."""
    return _slots.setdefault(tool.slot, _Slot()).call(tool, name, arguments, time_limit)


def shutdown() -> None:
    """Stop this process's workers. A fit under way in another thread fails; later ones start new workers."""
    for slot in list(_slots.values()):
        slot.stop()


def _disown_workers() -> None:
    """A forked child must neither use its parent's workers nor finalise their objects."""
    _inherited.extend(_slots.values())
    _slots.clear()
    _spawning.release()


atexit.register(shutdown)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_spawning.acquire, after_in_parent=_spawning.release, after_in_child=_disown_workers)
