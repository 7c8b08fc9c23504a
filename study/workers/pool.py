"""A pool gives the driver what it needs from its workers, wherever they are."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from queue import Empty, SimpleQueue
from typing import Any

from fsparity.plumbing import progress
from fsparity.plumbing.errors import BackendError
from fsparity.processes.wire import Note, Send
from fsparity.study.datasets.cells import Tables
from fsparity.study.workers.messages import Ended, Job
from fsparity.study.workers.runner import JobRunner

ATTEMPTS = 2
"""A crash may have come from outside, so what crashed gets one more try."""

_WAIT_SECONDS = 0.2


class Pool(ABC):
    """A pool takes messages on any thread, and hands them to the jobs' handlers on the thread that calls `deliver`."""

    def __init__(self) -> None:
        self._inbox: SimpleQueue[tuple[int, object]] = SimpleQueue()
        self._handlers: dict[int, Send] = {}
        self._tickets = count()

    @property
    @abstractmethod
    def capacity(self) -> int:
        """Return how many jobs can run at once."""

    @abstractmethod
    def newcomers(self) -> list[str]:
        """Return the workers that have not been admitted."""

    @abstractmethod
    def admit(self, workers: Sequence[str]) -> None:
        """Let these workers take timed jobs."""

    @abstractmethod
    def _start(self, ticket: int, job: Job, worker: str | None) -> None:
        """Start the job, and send its messages to the inbox with `Ended` last. Results may come twice."""

    @abstractmethod
    def close(self) -> None: ...

    @property
    def running(self) -> int:
        return len(self._handlers)

    def submit(self, job: Job, handler: Send, worker: str | None = None) -> None:
        ticket = next(self._tickets)
        self._handlers[ticket] = handler
        self._start(ticket, job, worker)

    def deliver(self) -> None:
        """Wait a moment for a message, then handle all that have come."""
        with suppress(Empty):
            self._dispatch(*self._inbox.get(timeout=_WAIT_SECONDS))
        for _ in range(self._inbox.qsize()):
            self._dispatch(*self._inbox.get())

    def _dispatch(self, ticket: int, message: object) -> None:
        if isinstance(message, Note):
            progress.note(message.message)
        elif ticket in self._handlers:
            (self._handlers.pop(ticket) if isinstance(message, Ended) else self._handlers[ticket])(message)

    def gather(self, jobs: Sequence[tuple[Job, str | None]], stage: str) -> list[Any]:
        """Run the jobs, and return each one's result or the `Ended` that says why it has none. A job may name its
        worker.
        """
        results: dict[int, object] = {}

        def start(position: int, attempt: int) -> None:
            def handle(message: object) -> None:
                if position in results:
                    return
                if isinstance(message, Ended) and message.status == "crashed" and attempt < ATTEMPTS:
                    start(position, attempt + 1)
                else:
                    results[position] = message

            self.submit(jobs[position][0], handle, jobs[position][1])

        for position in range(len(jobs)):
            start(position, 1)
        while len(results) < len(jobs):
            progress.advance(stage, len(results), len(jobs))
            self.deliver()
        return [results[position] for position in range(len(jobs))]


def as_error(ended: Ended, doing: str) -> Exception:
    return ended.error or BackendError(f"{doing} failed. {ended.reason} Run the same command to try again.")


class LocalPool(Pool):
    def __init__(self, tables: Tables, threads: int, jobs: int) -> None:
        super().__init__()
        self._jobs = jobs
        self._newcomers = ["this machine"]
        self._runner = JobRunner(tables, threads)
        self._threads = ThreadPoolExecutor(jobs, "fsparity-supervisor")

    @property
    def capacity(self) -> int:
        return self._jobs

    def newcomers(self) -> list[str]:
        return self._newcomers

    def admit(self, workers: Sequence[str]) -> None:
        self._newcomers = []

    def _start(self, ticket: int, job: Job, worker: str | None) -> None:
        def send(message: object) -> None:
            self._inbox.put((ticket, message))

        def finish(future: Future[Ended]) -> None:
            if not future.cancelled():
                error = future.exception()
                send(Ended("crashed", f"Cannot run a worker process: {error}.") if error else future.result())

        self._threads.submit(self._runner.run, job, send).add_done_callback(finish)

    def close(self) -> None:
        self._runner.supervisor.close()
        self._threads.shutdown(cancel_futures=True)
