"""A caller and its worker exchange pickled messages over the worker's standard input and output."""

import pickle
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any

from fsparity.plumbing.errors import FsparityError

GREETING = b"fsparity worker\n"
"""A worker sends this first. Whatever precedes it was printed by Python's own start-up."""

Send = Callable[[object], None]


@dataclass(frozen=True)
class Note:
    """A `Note` carries a message for the user."""

    message: str


@dataclass(frozen=True)
class Reply:
    """A `Reply` is the last message sent for every request."""

    value: Any = None
    error: FsparityError | None = None


class Sender:
    """A `Sender` writes to an unbuffered pipe, since a forked child could flush a buffer a second time."""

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
    """Yield each message from a buffered pipe, until the other side is gone."""
    try:
        while True:
            yield pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return
