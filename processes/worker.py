"""This is the caller's side of one worker process."""

import io
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

import psutil

from fsparity.plumbing import progress
from fsparity.plumbing.errors import BackendError
from fsparity.processes import family
from fsparity.processes.limits import Watch
from fsparity.processes.role import Death, Role
from fsparity.processes.wire import GREETING, Note, Reply, Send, Sender, messages

_SECONDS_BETWEEN_SIGNS_OF_LIFE = 0.5
_SECONDS_TO_EXIT = 5.0
_LOG_TAIL_BYTES = 4096
_THREAD_VARIABLES = (
    *(f"{library}_NUM_THREADS" for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMEXPR")),
    "VECLIB_MAXIMUM_THREADS",
)
_END_OF_OUTPUT = object()
_CAN_PASS_PIPES = os.name == "posix"  # Windows has no pass_fds, so a worker there watches its caller instead

# A fork in the middle of a spawn would inherit the new worker's ends of its pipes, and so hold them open for ever.
_spawning = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_spawning.acquire, after_in_parent=_spawning.release, after_in_child=_spawning.release)


def pass_on_notes(message: object) -> None:
    if isinstance(message, Note):
        progress.note(message.message)


class Worker:
    """A worker is a fresh interpreter, because a JVM cannot survive a fork and `multiprocessing` reruns scripts.

    It serves one thread at a time. Only `kill` may be called while a request is under way.
    """

    def __init__(self, role: Role) -> None:
        self.role = role
        self.startup_seconds = 0.0
        """The current borrower had to wait this long for the worker to start."""
        self._replies: SimpleQueue[object] = SimpleQueue()
        self._children: list[psutil.Process] = []
        self._started = False
        try:
            with ExitStack() as belongings, _spawning:
                self._log = belongings.enter_context(tempfile.TemporaryFile("a+b"))
                self._popen = _spawn(role, self._log, belongings)
                self._belongings = belongings.pop_all()
        except OSError as error:
            raise BackendError(f"Cannot start a worker for {role.title}: {error}. Free some resources.") from error
        assert self._popen.stdin is not None
        self._input, self._process = self._popen.stdin, psutil.Process(self._popen.pid)
        self._requests = Sender(self._input)
        threading.Thread(target=self._collect, args=(self._popen.stdout,), name="fsparity-worker", daemon=True).start()

    def start(self) -> None:
        self._ask(f"Starting {self.role.title}", ("start", self.role.settings), pass_on_notes)
        self._children = family.descendants(self._process)  # once the worker is dead they cannot be found
        self._started = True

    def responds(self) -> bool:
        self._log.truncate(0)  # the log is needed only for the worker's last words
        try:
            self._ask(f"Waiting for {self.role.title}", ("ping",), pass_on_notes)
        except BackendError:
            return False
        return all(map(family.is_alive, self._children))

    def call(self, name: str, *arguments: object, on_message: Send = pass_on_notes) -> Any:
        """Call a method of the service. `on_message` receives whatever the service sends meanwhile."""
        return self._ask(f"Running {self.role.title}", ("call", name, arguments), on_message)

    def ask_to_exit(self) -> None:
        """Ask for an orderly exit, which lets the worker stop workers of its own and remove their folders."""
        self._input.close()

    def wait_for_exit(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(_SECONDS_TO_EXIT)

    def kill(self) -> None:
        # The worker dies first, or oct2py would replace its Octave.
        family.kill([self._process, *family.descendants(self._process), *self._children])
        self._popen.wait()
        self._input.close()
        self._belongings.close()

    def _collect(self, pipe: IO[bytes]) -> None:
        try:
            with io.BufferedReader(pipe) as output:  # type: ignore[type-var]
                if any(line.endswith(GREETING) for line in output):
                    for message in messages(output):
                        self._replies.put(message)
        finally:
            self._replies.put(_END_OF_OUTPUT)

    def _ask(self, stage: str, request: tuple[object, ...], on_message: Send) -> Any:
        with suppress(OSError, ValueError):  # the pipe of a dead or killed worker, whose end is reported below
            self._requests.send(request)
        asked, watch = time.monotonic(), Watch()
        while True:
            try:
                message = self._replies.get(timeout=min(_SECONDS_BETWEEN_SIGNS_OF_LIFE, watch.seconds_between_looks))
            except Empty:
                if self._popen.poll() is not None:  # a child that it forked may hold its output open
                    raise self._death() from None
                if breach := watch.breach(self._process):
                    raise breach from None
                progress.advance(stage, time.monotonic() - asked)
                continue
            match message:
                case Reply(error=None):
                    return message.value
                case Reply(error=BaseException() as error):
                    raise error
                case Watch():
                    watch = message
                case _ if message is _END_OF_OUTPUT:
                    raise self._death()
                case _:
                    if isinstance(message, Note):
                        watch.pause()
                    on_message(message)

    def _death(self) -> BackendError:
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(timeout=1)
        output = ""
        with suppress(OSError, ValueError):
            self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _LOG_TAIL_BYTES))
            output = self._log.read().decode(errors="replace")
        return self.role.explain(self.role.title, Death(self._popen.returncode or 0, output, self._started))


def _spawn(role: Role, log: IO[bytes], belongings: ExitStack) -> subprocess.Popen[bytes]:
    """Start the worker's process, and register in `belongings` what must be cleared away after it."""
    environment = os.environ | dict.fromkeys(_THREAD_VARIABLES, str(role.threads))
    environment.pop("MALLOC_TRIM_THRESHOLD_", None)  # Dask sets it, and it slows every large allocation
    # A tool is kept from the caller's folder, where a `weka` or `java` of the user's would shadow its modules.
    folders = [folder for folder in sys.path if folder or not role.has_scratch_folder]
    environment["PYTHONPATH"] = os.pathsep.join(str(Path(folder).absolute()) for folder in folders)
    with ExitStack() as far_ends:
        scratch, lifeline, tie = None, [], ["--caller", str(os.getpid())]
        if role.has_scratch_folder:
            scratch = environment["TMPDIR"] = str(Path(tempfile.mkdtemp(prefix="fsparity-worker-")).absolute())
            belongings.callback(shutil.rmtree, scratch, ignore_errors=True)
            tie += ["--scratch", scratch]
        elif _CAN_PASS_PIPES:
            far, near = os.pipe()
            far_ends.callback(os.close, far)
            belongings.callback(os.close, near)
            lifeline, tie = [far], ["--lifeline", str(far)]
        return subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.serve", role.service, *tie],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            bufsize=0,
            cwd=scratch,
            env=environment,
            pass_fds=lifeline,
            start_new_session=True,  # Ctrl-C reaches the caller alone, who then stops the worker
        )
