"""This module runs inside a worker process. It answers requests one by one, and never outlives its caller.

python -m fsparity.processes.serve SERVICE (--caller PID [--scratch FOLDER] | --lifeline DESCRIPTOR)
"""

import os
import pkgutil
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import IO, Any, NoReturn

import psutil

from fsparity.plumbing.errors import BackendError, FsparityError, MemoryLimitError
from fsparity.plumbing.progress import listening
from fsparity.processes import family
from fsparity.processes.wire import GREETING, Note, Reply, Sender, messages

_SECONDS_BETWEEN_LOOKS = 0.1
_REMOVE_FOLDER = "import shutil, sys; shutil.rmtree(sys.argv[1], ignore_errors=True)"


class Server:
    """The server answers the requests `start`, `ping` and `call`, and passes the service's notes on."""

    def __init__(self, service: str, replies: Sender) -> None:
        self._name, self._replies = service, replies
        self._service: Any = None

    def start(self, settings: tuple[object, ...]) -> None:
        self._service = pkgutil.resolve_name(self._name)(self._replies.send, *settings)

    def ping(self) -> None:
        """Do nothing, as the caller only wants a reply."""

    def call(self, name: str, arguments: tuple[object, ...]) -> Any:
        return getattr(self._service, name)(*arguments)

    def answer(self, request: str, *arguments: object) -> None:
        try:
            with listening(self):
                self._replies.send(Reply(getattr(self, request)(*arguments)))
        except Exception as error:
            self._replies.send(Reply(error=_for_the_user(error)))

    def note(self, message: str) -> None:
        self._replies.send(Note(message))

    def advance(self, stage: str, done: float, total: float | None) -> None:
        """Ignore progress, as the caller shows signs of life by itself."""


def _for_the_user(error: Exception) -> FsparityError:
    if isinstance(error, FsparityError):
        return error
    if isinstance(error, MemoryError):
        return MemoryLimitError("The worker ran out of memory. Use fewer rows or columns, or backend 'native'.")
    reason = " ".join(f"{type(error).__name__}: {error}".split())
    return BackendError(f"The worker failed ({reason}). Run `fsparity doctor`, or use backend 'native'.")


def _take_pipes() -> tuple[IO[bytes], Sender]:
    """Move the caller's pipes out of the service's reach: it reads nothing, and what it prints goes to the log."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    replies.write(GREETING)
    return requests, Sender(replies)


def _serve(service: str) -> None:
    with suppress(BrokenPipeError):
        requests, replies = _take_pipes()
        server = Server(service, replies)
        for message in messages(requests):
            server.answer(*message)
            del message  # or an idle worker would hold the last table


def _leave(scratch: str | None) -> NoReturn:
    """Kill the children, remove any scratch folder and exit at once, as an orderly exit would wait for the fit."""
    family.kill(family.descendants(psutil.Process()))
    if scratch is None:
        os._exit(0)
    # Becoming another program ends the other threads first. Java's would write to the folder while it is removed.
    os.execv(sys.executable, [sys.executable, "-P", "-S", "-c", _REMOVE_FOLDER, scratch])


def _leave_with(caller_pid: int, scratch: str | None) -> NoReturn:
    # Closed pipes would not tell: the caller's forked children keep them open.
    with suppress(psutil.NoSuchProcess):
        caller = psutil.Process(caller_pid)
        while family.is_alive(caller):
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    _leave(scratch)


def _die_with(lifeline: int) -> None:
    """Kill this worker, which has nothing to clear away, when the caller ends and so closes the silent `lifeline`."""

    def wait() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    os.set_inheritable(lifeline, False)
    if sys.platform == "linux":  # the kernel sends the signal, even while a fit holds the interpreter's lock
        import fcntl

        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    threading.Thread(target=wait, daemon=True).start()


def main() -> None:
    match sys.argv[1:]:
        case [service, "--lifeline", lifeline]:
            _die_with(int(lifeline))
            _serve(service)
        case [service, "--caller", caller_pid, *rest]:
            scratch = rest[-1] if rest else None
            threading.Thread(target=_leave_with, args=(int(caller_pid), scratch), daemon=True).start()
            _serve(service)
            _leave(scratch)


if __name__ == "__main__":
    main()
