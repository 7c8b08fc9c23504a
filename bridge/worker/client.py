"""The caller's side of one worker process."""

import io
import math
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

import psutil

from fsparity.bridge.worker import processes
from fsparity.bridge.worker.tool import Tool
from fsparity.bridge.worker.wire import GREETING, Reply, Sender, messages
from fsparity.core import progress
from fsparity.core.errors import BackendError, BackendUnavailableError, TimeLimitError

_SECONDS_BETWEEN_SIGNS_OF_LIFE = 0.5
_LOG = "output.log"
_LOG_TAIL_BYTES = 4096


class Worker:
    """One process, for one thread at a time. Only `stop` may be called while a request is under way."""

    def __init__(self, tool: Tool) -> None:
        self.tool = tool
        self._scratch = Path(tempfile.mkdtemp(prefix="fsparity-worker-")).absolute()
        try:
            self._popen = _spawn(self._scratch)
        except OSError as error:
            shutil.rmtree(self._scratch, ignore_errors=True)
            raise BackendError(f"Cannot start a worker for {tool.title}: {error}. Use backend 'native'.") from error
        assert self._popen.stdin is not None
        self._process = psutil.Process(self._popen.pid)
        self._requests = Sender(self._popen.stdin)
        self._replies: SimpleQueue[tuple[Reply, Any]] = SimpleQueue()
        self._children: list[psutil.Process] = []
        self._started = False
        threading.Thread(target=self._collect, args=(self._popen.stdout,), name="fsparity-worker", daemon=True).start()

    def start(self) -> None:
        self._ask(f"Starting {self.tool.title}", None, "start", self.tool.service, self.tool.settings)
        self._children = processes.descendants(self._process)  # once the worker is dead they cannot be found
        self._started = True

    def responds(self) -> bool:
        try:
            self._ask(f"Waiting for {self.tool.title}", None, "ping")
        except BackendError:
            return False
        return all(map(processes.is_alive, self._children))

    def call(self, name: str, arguments: tuple[object, ...], time_limit: float | None) -> Any:
        return self._ask(f"Running {self.tool.title}", time_limit, "call", name, arguments)

    def stop(self) -> None:
        # The worker dies first, or oct2py would replace its Octave.
        processes.kill([self._process, *processes.descendants(self._process), *self._children])
        self._popen.wait()
        assert self._popen.stdin is not None
        self._popen.stdin.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _collect(self, pipe: IO[bytes]) -> None:
        try:
            with io.BufferedReader(pipe) as output:  # type: ignore[type-var]
                if any(line.endswith(GREETING) for line in output):
                    for message in messages(output):
                        self._replies.put(message)
        finally:
            self._replies.put((Reply.ENDED, None))

    def _ask(self, stage: str, time_limit: float | None, *request: object) -> Any:
        with suppress(OSError, ValueError):  # the pipe of a dead or stopped worker, whose end is reported below
            self._requests.send(*request)
        asked, deadline = time.monotonic(), math.inf
        while True:
            try:
                wait = min(_SECONDS_BETWEEN_SIGNS_OF_LIFE, deadline - time.monotonic())
                kind, content = self._replies.get(timeout=max(wait, 0))
            except Empty:
                if time.monotonic() >= deadline:
                    raise self._too_slow(time_limit) from None
                progress.advance(stage, time.monotonic() - asked)
                continue
            match kind:
                case Reply.NOTE:
                    progress.note(content)
                case Reply.CLOCK_STARTED if time_limit is not None:
                    deadline = time.monotonic() + time_limit
                case Reply.CLOCK_STOPPED if time_limit is not None:
                    if content > time_limit:
                        raise self._too_slow(time_limit)
                    deadline = math.inf
                case Reply.RESULT:
                    return content
                case Reply.ERROR:
                    raise content
                case Reply.ENDED:
                    raise self._death()

    def _too_slow(self, time_limit: float | None) -> TimeLimitError:
        return TimeLimitError(
            f"{self.tool.title} ran past the time limit of {time_limit:g} s and was stopped. "
            "Raise the limit, or use backend 'native'."
        )

    def _death(self) -> BackendError:
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(timeout=1)
        output = self._last_output()
        if self.tool.diagnose is not None and (error := self.tool.diagnose(output)) is not None:
            return error
        title, status = self.tool.title, self._popen.returncode or 0
        if status < 0:
            return BackendError(
                f"{title} was killed (signal {-status}). Try again; if memory ran short, use a smaller table."
            )
        if self._started:
            return BackendError(
                f"{title} was killed or ended during a fit (exit status {status}). Try again, or use backend 'native'."
            )
        reason = " ".join(" ".join(output.splitlines()[-2:]).split()) or f"exit status {status}"
        return BackendUnavailableError(f"{title} did not start ({reason}). Repair it, or use backend 'native'.")

    def _last_output(self) -> str:
        with suppress(OSError), (self._scratch / _LOG).open("rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_TAIL_BYTES))
            return log.read().decode(errors="replace")
        return ""


def _spawn(scratch: Path) -> subprocess.Popen[bytes]:
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path if folder),
        "TMPDIR": str(scratch),
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    with (scratch / _LOG).open("ab") as log:
        return subprocess.Popen(
            [sys.executable, "-m", "fsparity.bridge.worker.serve", str(os.getpid()), scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            bufsize=0,
            cwd=scratch,
            env=environment,
            start_new_session=True,  # Ctrl-C reaches the caller alone, who then stops the worker
        )
