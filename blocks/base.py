"""A site is where blocks are worked on and kept: this machine within a limit on memory, or a Dask cluster."""

import os
import shutil
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from fsparity.blocks.scratch import Scratch
from fsparity.plumbing.errors import InputError, TooLargeError
from fsparity.plumbing.memory import free_bytes, limited_to
from fsparity.plumbing.sizes import as_size

_WITH_LEEWAY = 1.1

Result = TypeVar("Result")

Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], list[Any]]
"""A mapper applies a function to each item, perhaps on several threads, and returns the results in order."""


class Job(NamedTuple):
    """A job says how to get one block. `load` is called with each of the things that the site has `kept` for it."""

    load: Callable[..., Any]
    kept: tuple[Any, ...] = ()
    detail: Any = None
    """The work is given this after the block."""


class Need(NamedTuple):
    """Work on a block takes this many bytes for each of its cells, for each row, and whatever its size."""

    per_cell: int
    per_row: int = 0
    fixed: int = 0

    def of(self, n_rows: int, n_cells: int) -> int:
        return self.fixed + self.per_row * n_rows + self.per_cell * n_cells


class Site(ABC):
    most_cells = 1 << 23
    """No block is larger, unless one column is, because larger ones are no faster."""
    shares_files = False
    """If this is true, other processes read the temporary files."""

    def __init__(self, limit: int | None = None, folder: str | os.PathLike[str] | None = None) -> None:
        """`limit` is the most memory that this process may hold, and `folder` is for temporary files."""
        self.limit, self.folder = limit, Path(folder or tempfile.gettempdir()).expanduser()
        if not (self.folder.is_dir() and os.access(self.folder, os.W_OK)):
            raise InputError(f"The folder {self.folder} is missing or read-only. Name another with --temp-dir.")

    @property
    def free_bytes(self) -> int:
        """Return the memory that this process may still take."""
        with limited_to(self.limit):
            return free_bytes()

    @property
    def n_workers(self) -> int:
        """Return how many blocks the site works on at once of its own accord."""
        return 1

    def check_room(self, needed: int, what: str, remedy: str) -> None:
        """Raise if the least that some work can do with is not free. It may overstep the limit by a tenth."""
        with limited_to(self.limit and int(_WITH_LEEWAY * self.limit)):
            fits = needed <= free_bytes()
        if not fits:
            free = self.free_bytes
            more = (
                f"Give --memory-limit {as_size(_WITH_LEEWAY * (self.limit - free + needed))}"
                if self.limit
                else "Free some"
            )
            raise TooLargeError(what, needed, free, f"{more}, or {remedy}.")

    def check_disk(self, needed: int) -> None:
        if needed > (free := shutil.disk_usage(self.folder).free):
            raise InputError(
                f"The temporary files may take {as_size(needed)}, and {self.folder} has {as_size(free)} free. "
                "Name another folder with --temp-dir."
            )

    def scratch(self, size: int = 0) -> Scratch:
        """Return a new temporary file, after checking that there is room for `size` bytes in it."""
        self.check_disk(size)
        return Scratch(self.folder, is_named=self.shares_files)

    def cells_here(self, need: Need) -> int:
        """Return how many cells this process may work on at a time, while it reads or writes rows."""
        return max(1, min(self.most_cells, self.free_bytes // need.per_cell))

    @abstractmethod
    def check_column(self, n_rows: int, need: Need) -> None:
        """Raise if the work on one column would not fit where it is to run."""

    @abstractmethod
    def plan(self, n_rows: int, need: Need, n_threads: int = 1) -> tuple[int, int]:
        """Return the most cells of a block, which are at least a column's, and how many threads may each hold one."""

    @abstractmethod
    def gathers(self, needed: int) -> bool:
        """Return whether blocks that take this much memory are better joined in this process."""

    @abstractmethod
    def map(
        self, work: Callable[[Any, Any], Result], jobs: Sequence[Job], stage: str | None, mapper: Mapper | None = None
    ) -> list[Result]:
        """Return the result of `work` on each job's block and detail. A `stage` is reported as progress."""

    @abstractmethod
    def keep(
        self,
        work: Callable[[Any, Any], tuple[Any, Result]],
        jobs: Sequence[Job],
        stage: str,
        size: int,
        mapper: Mapper | None = None,
    ) -> list[tuple[Job, Result]]:
        """Do as `map` does, but keep the first part of each result, and return the job that gets it in its place.

        All the parts take at most about `size` bytes.
        """
