"""What a caller must say about the workers that it wants."""

from collections.abc import Callable
from dataclasses import dataclass

from fsparity.plumbing.errors import BackendError


@dataclass(frozen=True)
class Death:
    status: int
    """The exit status, or minus the signal."""
    output: str
    """The end of what the worker printed."""
    had_started: bool


@dataclass(frozen=True)
class Role:
    title: str
    service: str
    """`module:Class`, made in the worker from a `Send` and the settings. Requests call its methods."""
    settings: tuple[object, ...]
    explain: Callable[[str, Death], BackendError]
    """Gives the error for a worker of this title that died."""
    threads: int = 1
    """For numerical libraries."""
    has_scratch_folder: bool = False
    """Whether it works in a temporary folder, which goes when it does, and not in the caller's."""
