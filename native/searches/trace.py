"""A search records its steps here for Weka's printout, which shows them. Unless that is asked for, nothing is kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from fsparity.plumbing.arrays import Floats, Indices, Mask


class Expansion(NamedTuple):
    """A search tried to add or remove each of `columns` in turn. None stands for every column that it could try."""

    parent: Indices
    adding: bool
    columns: Indices | None = None


class Generation(NamedTuple):
    """This is one population of the genetic search, as a mask of members by columns."""

    subsets: Mask
    merits: Floats
    fitness: Floats


class InnerRanking(NamedTuple):
    """A search had another method put the columns in this order."""

    columns: Indices


class Redundancy(NamedTuple):
    """FCBF dropped `columns`, because they share `overlaps` with the `leader`."""

    leader: int
    columns: Indices
    overlaps: Floats


Event = Expansion | Generation | InnerRanking | Redundancy

_events: ContextVar[list[Event] | None] = ContextVar("events", default=None)


@contextmanager
def tracing() -> Iterator[list[Event]]:
    """Yield the list to which the searches in the block add their events."""
    token = _events.set(events := list[Event]())
    try:
        yield events
    finally:
        _events.reset(token)


def is_tracing() -> bool:
    return _events.get() is not None


def record(event: Event) -> None:
    if (events := _events.get()) is not None:
        events.append(event)
