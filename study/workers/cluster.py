"""This module runs jobs as tasks of an existing Dask cluster."""

import pickle
import time
import uuid
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from distributed import Client, KilledWorker

from fsparity.plumbing import progress
from fsparity.plumbing.errors import BackendError, BackendUnavailableError, InputError
from fsparity.study.datasets.cells import Tables
from fsparity.study.workers import plugins
from fsparity.study.workers.messages import Ended, Job, Stranger
from fsparity.study.workers.pool import Pool

_CONNECT_SECONDS = 10
_ROLL_CALL_SECONDS = 1.0


class ClusterPool(Pool):
    def __init__(self, tables: Tables, threads: int, scheduler: Any) -> None:
        """Install the study on the cluster. `scheduler` is an address, or a client, which is left open."""
        super().__init__()
        self._study = f"fsparity-{uuid.uuid4().hex}"
        self._futures: dict[int, tuple[Any, str | None]] = {}
        self._admitted: set[str] = set()
        self._workers: dict[str, int] = {}
        self._next_roll_call = 0.0
        with ExitStack() as undo:
            self._client = undo.enter_context(_connect(scheduler)) if isinstance(scheduler, str) else scheduler
            undo.callback(self._uninstall)
            self._install(tables, threads)
            self._undo = undo.pop_all()

    def _install(self, tables: Tables, threads: int) -> None:
        try:
            self._client.register_plugin(plugins.EndWithClient(self._study, self._client.id), name=self._study)
            self._client.register_plugin(plugins.StudyOnWorker(tables, threads), name=self._study)
        except Exception as error:  # whatever the remote side raised
            raise BackendUnavailableError(
                f"The cluster cannot load the study ({error}). Install this fsparity on its scheduler and workers."
            ) from error
        self._client.subscribe_topic(self._study, self._receive)

    def _uninstall(self) -> None:
        futures = [future for future, _ in self._futures.values()]
        client = self._client
        steps = (client.unsubscribe_topic, client.unregister_worker_plugin, client.unregister_scheduler_plugin)
        for step in (partial(client.cancel, futures), *(partial(step, self._study) for step in steps)):
            if client.status == "running":
                with suppress(Exception):  # the cluster may be gone, and the error that ended the study matters more
                    step()

    def close(self) -> None:
        self._undo.close()

    @property
    def capacity(self) -> int:
        return max(1, sum(self._workers.values()))

    def newcomers(self) -> list[str]:
        self._roll_call()
        while not self._workers:
            time.sleep(_ROLL_CALL_SECONDS)
            self._roll_call()
        return [worker for worker in self._workers if worker not in self._admitted]

    def admit(self, workers: Sequence[str]) -> None:
        if workers:
            self._client.run(plugins.admit, self._study, workers=list(workers), on_error="ignore")
            self._admitted.update(workers)

    def deliver(self) -> None:
        super().deliver()
        for ticket in self._futures.keys() - self._handlers.keys():
            del self._futures[ticket]
        if time.monotonic() > self._next_roll_call:
            self._roll_call()

    def _roll_call(self) -> None:
        self._next_roll_call = time.monotonic() + _ROLL_CALL_SECONDS
        try:
            self._workers = self._client.nthreads()
        except Exception as error:  # Dask has several ways to say that it is disconnected
            raise _lost(error) from error
        if not self._workers:
            progress.note("The cluster has no workers. Waiting for one.")
        for ticket, (future, worker) in self._futures.items():
            if future.cancelled():
                self._inbox.put((ticket, Ended("crashed", "The Dask task was cancelled.")))
            elif worker is not None and worker not in self._workers:  # Dask would wait for it for ever
                self._inbox.put((ticket, Ended("crashed", f"The Dask worker {worker} is gone.")))

    def _start(self, ticket: int, job: Job, worker: str | None) -> None:
        task = partial(plugins.run_job, self._study, ticket, job)
        try:
            future = self._client.submit(task, key=f"{self._study}-{ticket}", workers=worker and [worker])
        except Exception as error:
            raise _lost(error) from error
        self._futures[ticket] = future, worker
        future.add_done_callback(partial(self._finish, ticket))

    def _receive(self, event: tuple[float, tuple[int, bytes]]) -> None:
        _, (ticket, message) = event
        self._inbox.put((ticket, pickle.loads(message)))

    def _finish(self, ticket: int, future: Any) -> None:
        if future.cancelled():  # the roll call tells this from the loss of the scheduler, which is no fit's fault
            return
        try:
            messages = future.result()
        except KilledWorker:
            messages = [Ended("crashed", "Every Dask worker that took this fit died.")]
        except Exception as error:
            messages = [Ended("crashed", f"The Dask task failed: {error!r}.")]
        for message in messages:
            if isinstance(message, Stranger):  # perhaps a new worker at an old one's address
                self._admitted.discard(message.worker)
            self._inbox.put((ticket, message))


def _connect(address: str) -> Any:
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}. Check the address, and that it runs.") from error


def _lost(error: Exception) -> BackendError:
    return BackendError(f"Lost the Dask scheduler ({type(error).__name__}). Run the same command again to continue.")
