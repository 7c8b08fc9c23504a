"""These messages pass between the driver and the processes that run its jobs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Protocol

from fsparity.plumbing.errors import FsparityError
from fsparity.processes.wire import Send
from fsparity.study.datasets.cells import Tables
from fsparity.study.records import Status


class Job(Protocol):
    timed: ClassVar[bool]
    """Only workers that have passed the gate may run a timed job."""

    @property
    def table_keys(self) -> set[str]:
        """Return the keys of the real tables that the job needs."""

    def run(self, tables: Tables, send: Send) -> Iterator[object]:
        """Do the job in a worker process. Each result goes to the driver at once."""


@dataclass(frozen=True)
class Ended:
    """`Ended` is the last message of every job."""

    status: Status = "ok"
    reason: str = ""
    machine: str = ""
    error: FsparityError | None = None
    """This is the error that the job raised on purpose, if any."""


@dataclass(frozen=True)
class Stranger:
    """The job reached a worker that has not passed the gate, and did not run."""

    worker: str
