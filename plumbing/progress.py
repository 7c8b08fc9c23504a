"""Long work uses this module to tell whoever listens how far it has come."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Listener(Protocol):
    def advance(self, stage: str, done: float, total: float | None) -> None:
        """Take a report of progress. `total` is None where the end cannot be known. To stop the work, raise."""

    def note(self, message: str) -> None: ...


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send progress to `listener` for the length of the block; None mutes it."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def advance(stage: str, done: float, total: float | None = None) -> None:
    if (listener := _listener.get()) is not None:
        listener.advance(stage, done, total)


def note(message: str) -> None:
    if (listener := _listener.get()) is not None:
        listener.note(message)


def counting(stage: str, items: Iterable[Item], total: int) -> Iterator[Item]:
    """Yield the items, and report progress as each arrives."""
    advance(stage, 0, total)
    for done, item in enumerate(items, start=1):
        advance(stage, done, total)
        yield item
