"""This module gives each job a worker process to itself."""

import signal
from dataclasses import replace
from weakref import WeakKeyDictionary

from fsparity.plumbing.errors import BackendError
from fsparity.processes.role import Death, Role
from fsparity.processes.supervisor import Supervisor
from fsparity.processes.wire import Send
from fsparity.processes.worker import Worker
from fsparity.study.datasets.cells import Tables
from fsparity.study.workers.machine import machine_key, this_machine
from fsparity.study.workers.messages import Ended, Job
from fsparity.study.workers.serving import failure


class JobRunner:
    """A `JobRunner` runs jobs in worker processes. `run` may be called from several threads."""

    def __init__(self, tables: Tables, threads: int) -> None:
        self.supervisor = Supervisor()
        self._tables = tables
        self._role = Role("a study's jobs", "fsparity.study.workers.serving:JobService", (), _explain_death, threads)
        self._tables_sent: WeakKeyDictionary[Worker, set[str]] = WeakKeyDictionary()

    def run(self, job: Job, send: Send) -> Ended:
        """Pass on the job's results until it ends. If it breaks a limit, its process is killed."""
        try:
            with self.supervisor.worker(self._role) as worker:
                sent = self._tables_sent.setdefault(worker, set())
                new_tables = {key: self._tables[key] for key in job.table_keys - sent}
                sent |= job.table_keys
                ended: Ended = worker.call("run", job, new_tables, on_message=send)
        except BackendError as error:
            ended = replace(failure(error), error=None)
        return replace(ended, machine=machine_key(this_machine()))


def _explain_death(title: str, death: Death) -> BackendError:
    how = signal.strsignal(-death.status) if death.status < 0 else f"exit status {death.status}"
    last_words = death.output[-300:].strip().rpartition("\n")[2]
    return BackendError(f"The worker process died ({how}). {last_words}".strip())
