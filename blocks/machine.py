"""On one machine, blocks are loaded one after another, and what is kept of them lies in a temporary file."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from fsparity.blocks.base import Job, Mapper, Need, Result, Site
from fsparity.plumbing import progress

_FEWEST_CELLS = 1 << 16
_KEPT_FREE = 60_000_000  # for a kernel that must be compiled, and for modules that are yet to be imported
_A_FURTHER_THREAD = 130_000_000  # its reader's buffers, and the freed memory that its allocator keeps


class ThisMachine(Site):
    def check_column(self, n_rows: int, need: Need) -> None:
        self.check_room(need.of(n_rows, n_rows), f"Work on a column of {n_rows:,} rows", "take a sample of the rows")

    def plan(self, n_rows: int, need: Need, n_threads: int = 1) -> tuple[int, int]:
        free = self.free_bytes - need.fixed - _KEPT_FREE
        least = need.of(n_rows, n_rows) - need.fixed
        n_threads = max(1, min(n_threads, 1 + (free - least) // (least + _A_FURTHER_THREAD)))
        free -= (n_threads - 1) * _A_FURTHER_THREAD
        fitting = (free // n_threads - need.per_row * n_rows) // need.per_cell
        return min(self.most_cells, max(fitting, n_rows, _FEWEST_CELLS)), n_threads

    def gathers(self, needed: int) -> bool:
        return needed + _KEPT_FREE <= self.free_bytes

    def map(
        self, work: Callable[[Any, Any], Result], jobs: Sequence[Job], stage: str | None, mapper: Mapper | None = None
    ) -> list[Result]:
        n_done = 0

        def do(job: Job) -> Result:
            nonlocal n_done
            result = work(job.load(*job.kept), job.detail)
            n_done += 1
            if stage is not None:
                progress.advance(stage, n_done, len(jobs))
            return result

        return list(map(do, jobs)) if mapper is None else mapper(do, jobs)

    def keep(
        self,
        work: Callable[[Any, Any], tuple[Any, Result]],
        jobs: Sequence[Job],
        stage: str,
        size: int,
        mapper: Mapper | None = None,
    ) -> list[tuple[Job, Result]]:
        scratch = self.scratch(size)

        def shelve(block: Any, detail: Any) -> tuple[Job, Result]:
            bulk, summary = work(block, detail)
            return Job(partial(scratch.get, scratch.put(bulk))), summary

        return self.map(shelve, jobs, stage, mapper)
