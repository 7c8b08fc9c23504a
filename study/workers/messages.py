"""What passes between the driver and the processes that run its jobs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Protocol

from fsparity.plumbing.errors import FsparityError
from fsparity.processes.wire import Send
from fsparity.study.datasets.cells import Tables
from fsparity.study.records import Status


class Job(Protocol):
    timed: ClassVar[bool]
    """Whether only workers that have passed the gate may run it."""

    @property
    def table_keys(self) -> set[str]:
        """The real tables that it needs."""

    def run(self, tables: Tables, send: Send) -> Iterator[object]:
        """Runs in a worker process. Each result goes to the driver at once."""


@dataclass(frozen=True)
class Ended:
    """The last message of every job."""

    status: Status = "ok"
    reason: str = ""
    machine: str = ""
    error: FsparityError | None = None
    """What the job raised on purpose."""


@dataclass(frozen=True)
class Stranger:
    """The job reached a worker that has not passed the gate, and did not run."""

    worker: str
