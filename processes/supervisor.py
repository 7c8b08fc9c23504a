"""A supervisor keeps workers warm, lends each to one thread at a time, and replaces those that fail."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from fsparity.plumbing.errors import BackendError, RefusedError
from fsparity.processes.role import Role
from fsparity.processes.worker import Worker


class Supervisor:
    """A `Supervisor` starts as many workers as are ever busy at once."""

    def __init__(self) -> None:
        self.closed = False
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._lock = threading.Lock()

    @contextmanager
    def worker(self, role: Role) -> Iterator[Worker]:
        """Lend a worker for the block.

        Any error in the block but a refusal kills the worker, which might otherwise answer the wrong request.
        """
        began = time.perf_counter()
        with self._lock:
            worker = self._idle.pop() if self._idle else None
            self._busy |= {worker} if worker else set()
        try:
            if worker is not None and worker.role == role and worker.responds():
                worker.startup_seconds = 0.0
            else:
                self._release(worker, keep=False)
                worker = self._spawn(role)
                worker.start()
                worker.startup_seconds = time.perf_counter() - began
            yield worker
        except BaseException as error:  # Ctrl-C too
            self._release(worker, keep=isinstance(error, RefusedError))
            raise
        self._release(worker, keep=True)

    def stop(self) -> None:
        """End every worker. Requests under way fail, and later ones start new workers."""
        with self._lock:
            for worker in self._busy:
                worker.kill()
            self._busy.clear()
            for worker in self._idle:
                worker.ask_to_exit()
            while self._idle:
                self._idle[-1].wait_for_exit()
                self._idle.pop().kill()

    def close(self) -> None:
        """End every worker, and refuse to start any more."""
        self.closed = True
        self.stop()

    def _spawn(self, role: Role) -> Worker:
        with self._lock:
            if self.closed:
                raise BackendError("The worker was shut down.")
            self._busy.add(worker := Worker(role))
        return worker

    def _release(self, worker: Worker | None, keep: bool) -> None:
        with self._lock:
            if worker is None or worker not in self._busy:  # `stop` has dealt with it
                return
            self._busy.remove(worker)
            if keep:
                self._idle.append(worker)
                return
        worker.kill()
