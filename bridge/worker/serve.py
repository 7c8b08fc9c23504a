"""The worker's side: python -m fsparity.bridge.worker.serve CALLER_PID SCRATCH_FOLDER."""

import os
import pkgutil
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NoReturn

import psutil

from fsparity.bridge.worker import processes
from fsparity.bridge.worker.wire import GREETING, Reply, Sender, messages
from fsparity.core.errors import BackendError, FsparityError, MemoryLimitError
from fsparity.core.progress import listening

_SECONDS_BETWEEN_LOOKS = 0.1


class Server:
    """Answers the requests `start`, `ping` and `call`, and passes the service's notes on."""

    def __init__(self, replies: Sender) -> None:
        self._replies = replies
        self._service: Any = None

    def start(self, service: str, settings: tuple[object, ...]) -> None:
        self._service = pkgutil.resolve_name(service)(self._on_clock, *settings)

    def ping(self) -> None:
        """Being answered is all that the caller wants."""

    def call(self, name: str, arguments: tuple[object, ...]) -> Any:
        return getattr(self._service, name)(*arguments)

    def answer(self, request: str, *arguments: object) -> None:
        try:
            with listening(self):
                self._replies.send(Reply.RESULT, getattr(self, request)(*arguments))
        except Exception as error:
            self._replies.send(Reply.ERROR, _for_the_user(error))

    def note(self, message: str) -> None:
        self._replies.send(Reply.NOTE, message)

    def advance(self, stage: str, done: float, total: float | None) -> None:
        """The caller shows signs of life by itself."""

    @contextmanager
    def _on_clock(self) -> Iterator[None]:
        self._replies.send(Reply.CLOCK_STARTED, None)
        began = time.perf_counter()
        yield
        self._replies.send(Reply.CLOCK_STOPPED, time.perf_counter() - began)


def _for_the_user(error: Exception) -> FsparityError:
    if isinstance(error, FsparityError):
        return error
    if isinstance(error, MemoryError):
        return MemoryLimitError("The tool's worker ran out of memory. Use fewer rows or columns, or backend 'native'.")
    reason = " ".join(f"{type(error).__name__}: {error}".split())
    return BackendError(f"The tool's worker failed ({reason}). Run `fsparity doctor`, or use backend 'native'.")


def _take_pipes() -> tuple[IO[bytes], Sender]:
    """Move the caller's pipes out of the tools' reach: they read nothing, and what they print goes to the log."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    replies.write(GREETING)
    return requests, Sender(replies)


def _leave(scratch: Path) -> NoReturn:
    """Skip Python's orderly exit, which would wait for the fit."""
    processes.kill(processes.descendants(psutil.Process()))
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def _leave_with(caller_pid: int, scratch: Path) -> NoReturn:
    # Closed pipes would not tell: the caller's forked children keep them open.
    with suppress(psutil.NoSuchProcess):
        caller = psutil.Process(caller_pid)
        while processes.is_alive(caller):
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    _leave(scratch)


def main() -> NoReturn:
    scratch = Path(sys.argv[2])
    threading.Thread(target=_leave_with, args=(int(sys.argv[1]), scratch), daemon=True).start()
    with suppress(BrokenPipeError):
        requests, replies = _take_pipes()
        server = Server(replies)
        for message in messages(requests):
            server.answer(*message)
            del message  # or an idle worker would hold the last table
    _leave(scratch)


if __name__ == "__main__":
    main()
