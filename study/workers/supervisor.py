"""Keeps warm processes, and gives each job one to itself."""

import threading
from dataclasses import replace

from fsparity.study.datasets.cells import Tables
from fsparity.study.workers.machine import machine_key, this_machine
from fsparity.study.workers.messages import Ended, Job, Send
from fsparity.study.workers.process import SupervisedProcess


class Supervisor:
    """`run` may be called from several threads. It starts as many processes as are ever busy at once."""

    def __init__(self, tables: Tables, threads: int) -> None:
        self.closed = False
        self._tables = tables
        self._threads = threads
        self._idle: list[SupervisedProcess] = []
        self._busy: set[SupervisedProcess] = set()
        self._lock = threading.Lock()

    def run(self, job: Job, send: Send) -> Ended:
        with self._lock:
            if self.closed:
                return Ended("crashed", "The worker was shut down.")
            process = self._idle.pop() if self._idle else SupervisedProcess(self._threads)
            self._busy.add(process)
        ended = process.run(job, self._tables, send)
        with self._lock:
            self._busy.remove(process)
            if process.alive and not self.closed:
                self._idle.append(process)
            else:
                process.close()
        return replace(ended, machine=machine_key(this_machine()))

    def close(self) -> None:
        with self._lock:
            self.closed = True
            for process in self._busy:
                process.kill()
            for process in self._idle:
                process.ask_to_exit()
            while self._idle:
                self._idle.pop().close()
