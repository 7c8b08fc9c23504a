"""The messages between a caller and its worker: pickles, over the worker's standard input and output."""

import pickle
from collections.abc import Iterator
from enum import Enum, auto
from typing import IO, Any

GREETING = b"fsparity worker\n"
"""A worker's first words. Whatever precedes them was printed by Python's own start-up."""


class Reply(Enum):
    NOTE = auto()
    CLOCK_STARTED = auto()
    CLOCK_STOPPED = auto()
    RESULT = auto()
    ERROR = auto()
    ENDED = auto()
    """Never sent: stands for the end of the worker's output."""


class Sender:
    """Writes to an unbuffered pipe. A buffer could be flushed a second time by a forked child."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe

    def send(self, *message: object) -> None:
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
