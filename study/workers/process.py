"""One supervised process, seen from outside."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from multiprocessing import Pipe

import psutil

from fsparity.study.datasets.cells import Tables
from fsparity.study.workers.limits import Limits, Watch, family
from fsparity.study.workers.messages import Ended, Job, Note, Send

_THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMEXPR")
_WATCHING_SECONDS = 0.01
_IDLE_SECONDS = 0.5
_EXIT_SECONDS = 5.0


def _environment(threads: int) -> dict[str, str]:
    variables = [*(f"{library}_NUM_THREADS" for library in _THREAD_VARIABLES), "VECLIB_MAXIMUM_THREADS"]
    path = os.pathsep.join(entry or os.curdir for entry in sys.path)
    return {**os.environ, **dict.fromkeys(variables, str(threads)), "PYTHONPATH": path}


class SupervisedProcess:
    """A fresh interpreter: not a fork, which a JVM cannot survive, and not `multiprocessing`, which reruns scripts."""

    def __init__(self, threads: int) -> None:
        self._connection, far_end = Pipe()
        far_lifeline, self._lifeline = Pipe(duplex=False)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  (closed in `close`)
        with far_end, far_lifeline:
            descriptors = (far_end.fileno(), far_lifeline.fileno())
            self._process = psutil.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.child", *map(str, descriptors)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._log,
                pass_fds=descriptors,
                env=_environment(threads),
                start_new_session=True,
            )
        self._tables_sent: set[str] = set()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, job: Job, tables: Tables, send: Send) -> Ended:
        """Pass on the job's results until it ends. If it breaks a limit, the process is killed."""
        try:
            self._connection.send((job, {key: tables[key] for key in job.table_keys - self._tables_sent}))
            self._tables_sent |= job.table_keys
            return self._follow(send)
        except (EOFError, OSError):
            return self._crash()

    def _follow(self, send: Send) -> Ended:
        watch = Watch()
        while True:
            if not self._connection.poll(_IDLE_SECONDS if watch.limits == Limits() else _WATCHING_SECONDS):
                if not self.alive:
                    return self._crash()
                if breach := watch.breach(self._process):
                    self.kill()
                    return breach
                continue
            match message := self._connection.recv():
                case Ended():
                    return message
                case Watch():
                    watch = message
                case Note():
                    watch.pause()
                    send(message)
                case _:
                    send(message)

    def _crash(self) -> Ended:
        with suppress(psutil.TimeoutExpired):
            self._process.wait(_IDLE_SECONDS)
        self.kill()
        code = self._process.returncode
        how = signal.strsignal(-code) if code and code < 0 else f"exit status {code}"
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 300))
        last_words = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        return Ended("crashed", f"The worker process died ({how}). {last_words}".strip())

    def kill(self) -> None:
        for member in family(self._process):
            with suppress(psutil.Error):
                member.kill()
        self._process.wait()

    def ask_to_exit(self) -> None:
        """An orderly exit lets the tools remove their temporary files."""
        self._connection.close()

    def close(self) -> None:
        self.ask_to_exit()
        with suppress(psutil.TimeoutExpired):
            self._process.wait(_EXIT_SECONDS)
        self.kill()
        self._lifeline.close()
        self._log.close()
