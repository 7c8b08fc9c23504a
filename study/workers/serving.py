"""This module runs a study's jobs inside a worker process."""

from fsparity.plumbing.errors import (
    BackendError,
    BackendUnavailableError,
    FsparityError,
    MemoryLimitError,
    RefusedError,
    TimeLimitError,
)
from fsparity.processes.wire import Send
from fsparity.study.datasets.cells import Tables
from fsparity.study.records import Status
from fsparity.study.workers.messages import Ended, Job
from fsparity.tabular.table import Table

_STATUSES: dict[type[Exception], Status] = {
    TimeLimitError: "timeout",
    MemoryLimitError: "memory",
    MemoryError: "memory",
    RefusedError: "refused",
    BackendUnavailableError: "error",
    BackendError: "crashed",
    Exception: "error",
}


class JobService:
    def __init__(self, send: Send) -> None:
        self._send = send
        self._tables: dict[str, Table] = {}

    def run(self, job: Job, new_tables: Tables) -> Ended:
        self._tables |= new_tables
        try:
            for result in job.run(self._tables, self._send):
                self._send(result)
        except Exception as error:
            return failure(error)
        return Ended()


def failure(error: Exception) -> Ended:
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    if isinstance(error, FsparityError):
        return Ended(status, str(error), error=error)
    return Ended(status, " ".join(f"{type(error).__name__}: {error}".split())[:500])
