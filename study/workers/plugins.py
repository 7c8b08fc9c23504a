"""These parts of a study live on a Dask cluster's workers and on its scheduler."""

import os
import pickle
import platform
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from distributed import SchedulerPlugin, WorkerPlugin, get_worker
from filelock import FileLock, Timeout

from fsparity.plumbing.cores import usable_cores
from fsparity.processes.supervisor import Supervisor
from fsparity.study.datasets.cells import Tables
from fsparity.study.workers.messages import Ended, Job, Stranger
from fsparity.study.workers.runner import JobRunner

_CORE_WAIT_SECONDS = 0.02


class StudyOnWorker(WorkerPlugin):  # type: ignore[misc]
    """Dask sends this plugin, with the real tables, once to each worker, including those that join later."""

    def __init__(self, tables: Tables, threads: int) -> None:
        self.tables = tables
        self.threads = threads
        self.admitted = False

    def setup(self, worker: Any) -> None:
        self.runner = JobRunner(self.tables, self.threads)

    def teardown(self, worker: Any) -> None:
        self.runner.supervisor.close()


class EndWithClient(SchedulerPlugin):  # type: ignore[misc]
    """This plugin clears the study from the workers if its driver dies."""

    def __init__(self, study: str, client: str) -> None:
        self.study = study
        self.client = client

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self.client:
            scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.study)
            scheduler.loop.add_callback(scheduler.remove_plugin, self.study)


def admit(study: str, dask_worker: Any) -> None:
    dask_worker.plugins[study].admitted = True


def run_job(study: str, ticket: int, job: Job) -> list[object]:
    """Run a job as a Dask task. Messages go out as they come and again at the end, as events may be late or lost."""
    worker = get_worker()
    plugin = worker.plugins.get(study)
    if plugin is None:
        return [Ended("crashed", "The study is not set up on the Dask worker.")]
    if job.timed and not plugin.admitted:
        return [Stranger(worker.address), Ended()]
    messages = []

    def send(message: object) -> None:
        messages.append(message)
        worker.log_event(study, (ticket, pickle.dumps(message)))

    with _core(plugin.runner.supervisor, plugin.threads):
        ended = plugin.runner.run(job, send)
    return [*messages, ended]


@contextmanager
def _core(supervisor: Supervisor, threads: int) -> Iterator[None]:
    """Wait for a core and hold its lock file, as a host's workers may have more threads than it has cores.

    The locks' folder is named after the host, as hosts may share the folder for temporary files.
    """
    folder = Path(tempfile.gettempdir()) / f"fsparity-cores-{platform.node()}-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else list(range(usable_cores()))
    locks = [FileLock(folder / f"{core}.lock") for core in cores[: max(1, usable_cores() // threads)]]
    while not supervisor.closed and not any(map(_acquired, locks)):
        time.sleep(_CORE_WAIT_SECONDS)
    try:
        yield
    finally:
        for lock in locks:
            lock.release()


def _acquired(lock: Any) -> bool:
    with suppress(Timeout):
        lock.acquire(blocking=False)
    return bool(lock.is_locked)
