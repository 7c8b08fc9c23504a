"""A `Role` describes the workers that a caller wants."""

from collections.abc import Callable
from dataclasses import dataclass

from fsparity.plumbing.errors import BackendError


@dataclass(frozen=True)
class Death:
    status: int
    """This is the exit status, or minus the number of the signal."""
    output: str
    """This is the end of what the worker printed."""
    had_started: bool


@dataclass(frozen=True)
class Role:
    title: str
    service: str
    """The worker builds this `module:Class` from a `Send` and the settings. Requests call its methods."""
    settings: tuple[object, ...]
    explain: Callable[[str, Death], BackendError]
    """This function returns the error to raise when a worker dies, given the title and the `Death`."""
    threads: int = 1
    """Numerical libraries in the worker may use this many threads."""
    has_scratch_folder: bool = False
    """If this is set, the worker runs in a temporary folder that is removed with it, and not in the caller's folder."""
