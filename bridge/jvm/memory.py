"""This module explains Java's memory failures in plain words."""

import os
import re

import psutil

from fsparity.bridge import tools
from fsparity.plumbing.errors import BackendError, BackendUnavailableError, MemoryLimitError
from fsparity.processes.role import Death


def explain_death(title: str, death: Death) -> BackendError:
    return memory_failure(title, death.output) or tools.explain_death(title, death)


def memory_failure(title: str, output: str) -> BackendError | None:
    """Return an error if Java's output says that the heap is full or cannot be reserved, and otherwise None."""
    if "java.lang.OutOfMemoryError" in output:
        return MemoryLimitError(
            f"{title} ran out of memory: Java's heap of {_heap()} is full. "
            "Set FSPARITY_JAVA_HEAP to more, or use backend 'native'."
        )
    if re.search(r"Too small \w+ heap|Could not reserve enough space|Invalid maximum heap size", output):
        return BackendUnavailableError(
            f"Java cannot start with a heap of {_heap()}. Set FSPARITY_JAVA_HEAP to one that fits (such as 2g)."
        )
    return None


def _heap() -> str:
    by_default = f"about {psutil.virtual_memory().total / 2**32:.1f}g (a quarter of the memory)"
    return os.environ.get("FSPARITY_JAVA_HEAP") or by_default
