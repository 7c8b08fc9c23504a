"""What a caller must know of a tool to run it in a worker, and what the worker gives the tool's service."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from fsparity.core.errors import BackendError

OnClock = Callable[[], AbstractContextManager[None]]
"""Marks the part of a request to which the time limit applies."""


@dataclass(frozen=True)
class Tool:
    slot: str
    """Each slot has at most one worker."""
    title: str
    service: str
    """`module:Class`, made in the worker from an `OnClock` and the settings. Requests call its methods."""
    settings: tuple[object, ...]
    """A worker that was started with other settings is replaced."""
    diagnose: Callable[[str], BackendError | None] | None = None
    """Finds the cause of a worker's death in the last of its output."""
