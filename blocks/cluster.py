"""On Dask, each job is a task. Dask places the tasks, spills what they keep, and runs them again if a worker dies."""

import os
import sys
import uuid
import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from operator import itemgetter
from typing import Any

from fsparity.blocks.base import Job, Mapper, Need, Result, Site
from fsparity.plumbing import progress
from fsparity.plumbing.errors import BackendError, BackendUnavailableError, TooLargeError

_SHARE_OF_A_WORKER = 0.3  # Dask keeps results in 60% of a worker's memory, and pauses the worker at 80%
_SECONDS_TO_CONNECT = 10
_SECONDS_WITHOUT_WORKERS = 300
_SECONDS_BETWEEN_LOOKS = 0.5


class _Opaque:
    """Dask looks for tasks inside tuples and lists, but not inside this."""

    def __init__(self, content: Any) -> None:
        self.content = content


def _do(work: _Opaque, job: _Opaque, *kept: Any) -> Any:
    load, detail = job.content
    return work.content(load(*kept), detail)


def _itself(block: Any) -> Any:
    return block


class Cluster(Site):
    shares_files = True

    def __init__(self, client: Any, limit: int | None = None, folder: str | os.PathLike[str] | None = None) -> None:
        super().__init__(limit, folder)
        self._client = client

    @classmethod
    def at(cls, address: str, limit: int | None, folder: str | os.PathLike[str] | None) -> "Cluster":
        try:
            from distributed import Client
        except ImportError:
            raise BackendUnavailableError(
                "--scheduler needs Dask. Install it: pip install 'fsparity[cluster]'"
            ) from None
        try:
            client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BackendUnavailableError(
                f"No Dask scheduler answers at {address!r}. Check the address, or start one with `dask scheduler`."
            ) from error
        weakref.finalize(site := cls(client, limit, folder), client.close)
        return site

    @property
    def n_workers(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    @property
    def _bytes_of_a_thread(self) -> int:
        workers = self._client.scheduler_info()["workers"].values()
        limited = [worker["memory_limit"] // worker["nthreads"] for worker in workers if worker["memory_limit"]]
        return int(min(limited, default=sys.maxsize))

    def check_column(self, n_rows: int, need: Need) -> None:
        if (needed := need._replace(fixed=0).of(n_rows, n_rows)) > (own := self._bytes_of_a_thread):
            remedy = "Give the workers more memory, or fewer threads."
            raise TooLargeError(f"A worker's thread on a column of {n_rows:,} rows", needed, own, remedy)

    def plan(self, n_rows: int, need: Need, n_threads: int = 1) -> tuple[int, int]:
        fitting = (int(_SHARE_OF_A_WORKER * self._bytes_of_a_thread) - need.per_row * n_rows) // need.per_cell
        return min(self.most_cells, max(fitting, n_rows)), 1

    def gathers(self, needed: int) -> bool:
        return False

    def map(
        self, work: Callable[[Any, Any], Result], jobs: Sequence[Job], stage: str | None, mapper: Mapper | None = None
    ) -> list[Result]:
        return self._results(self._tasks(work, jobs), stage, mapper)

    def keep(
        self,
        work: Callable[[Any, Any], tuple[Any, Result]],
        jobs: Sequence[Job],
        stage: str,
        size: int,
        mapper: Mapper | None = None,
    ) -> list[tuple[Job, Result]]:
        from dask import delayed

        tasks = self._tasks(work, jobs)
        parts = self._started(self._client.persist, [delayed(itemgetter(at))(task) for at in (0, 1) for task in tasks])
        summaries = self._results([delayed(_itself)(part) for part in parts[len(jobs) :]], stage, mapper)
        return [(Job(_itself, (bulk,)), summary) for bulk, summary in zip(parts, summaries, strict=False)]

    def _tasks(self, work: Callable[[Any, Any], Any], jobs: Sequence[Job]) -> list[Any]:
        from dask import delayed

        shared = delayed(_Opaque(work), name=f"work-{uuid.uuid4().hex}")  # it reaches each worker once
        return [delayed(_do)(shared, _Opaque((job.load, job.detail)), *job.kept) for job in jobs]

    def _started(self, start: Callable[..., Any], tasks: list[Any]) -> list[Any]:
        import dask

        # The labels travel in the graph. Scattered data would be lost with a worker, and could not be made again.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            return list(start(tasks, optimize_graph=False))

    def _results(self, tasks: list[Any], stage: str | None, mapper: Mapper | None) -> list[Any]:
        from distributed import KilledWorker

        futures, n_done = self._started(self._client.compute, tasks), 0

        def result_of(future: Any) -> Any:
            nonlocal n_done
            n_looks_without_workers = 0
            while not future.done():
                try:
                    future.exception(_SECONDS_BETWEEN_LOOKS)
                except TimeoutError:
                    progress.advance(stage or "Waiting for Dask's workers", n_done, len(futures))
                    n_looks_without_workers = 0 if self._client.nthreads() else n_looks_without_workers + 1
                if n_looks_without_workers * _SECONDS_BETWEEN_LOOKS > _SECONDS_WITHOUT_WORKERS:
                    raise BackendError("Dask's scheduler has had no worker for five minutes. Start one: `dask worker`.")
            n_done += 1

        try:
            list(map(result_of, futures)) if mapper is None else mapper(result_of, futures)
            return list(self._client.gather(futures))
        except KilledWorker as error:
            raise BackendError("Dask's workers died again and again on one block. Give them more memory.") from error
        except (OSError, CancelledError) as error:
            if self._client.status == "running":
                raise
            raise BackendError("The connection to Dask's scheduler was lost. Start it, and run again.") from error
