"""The supervised process's loop."""

from dataclasses import dataclass
from multiprocessing.connection import Connection

from fsparity.core import progress
from fsparity.core.errors import (
    BackendError,
    BackendUnavailableError,
    FsparityError,
    MemoryLimitError,
    RefusedError,
    TimeLimitError,
)
from fsparity.core.table import Table
from fsparity.study.records import Status
from fsparity.study.workers.messages import Ended, Note, Send

_STATUSES: dict[type[Exception], Status] = {
    TimeLimitError: "timeout",
    MemoryLimitError: "memory",
    MemoryError: "memory",
    RefusedError: "refused",
    BackendUnavailableError: "error",
    BackendError: "crashed",
    Exception: "error",
}


@dataclass(frozen=True)
class _Relay:
    send: Send

    def advance(self, stage: str, done: float, total: float | None) -> None:
        """The driver shows the study's progress, not one fit's."""

    def note(self, message: str) -> None:
        self.send(Note(message))


def serve(connection: Connection) -> None:
    tables: dict[str, Table] = {}
    while True:
        try:
            job, new_tables = connection.recv()
        except EOFError:
            return
        tables |= new_tables
        try:
            with progress.listening(_Relay(connection.send)):
                for result in job.run(tables, connection.send):
                    connection.send(result)
        except Exception as error:
            connection.send(_failure(error))
        else:
            connection.send(Ended())


def _failure(error: Exception) -> Ended:
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    if isinstance(error, FsparityError):
        return Ended(status, str(error), error=error)
    return Ended(status, " ".join(f"{type(error).__name__}: {error}".split())[:500])
