"""The messages between a caller and its worker: pickles, over the worker's standard input and output."""

import pickle
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any

from fsparity.plumbing.errors import FsparityError

GREETING = b"fsparity worker\n"
"""A worker's first words. Whatever precedes them was printed by Python's own start-up."""

Send = Callable[[object], None]


@dataclass(frozen=True)
class Note:
    """Something to tell the user."""

    message: str


@dataclass(frozen=True)
class Reply:
    """The last message of every request."""

    value: Any = None
    error: FsparityError | None = None


class Sender:
    """Writes to an unbuffered pipe. A buffer could be flushed a second time by a forked child."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        self._turn = threading.Lock()

    def send(self, message: object) -> None:
        with self._turn:
            pickle.dump(message, self, protocol=5)  # protocol 5 hands arrays to `write` without a copy

    def write(self, data: bytes) -> None:
        rest = pickle.PickleBuffer(data).raw()
        while rest:
            rest = rest[self._pipe.write(rest) :]


def messages(pipe: IO[bytes]) -> Iterator[Any]:
    """Each message from a buffered pipe, until the other side is gone."""
    try:
        while True:
            yield pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return
