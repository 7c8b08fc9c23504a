"""This module makes the site that the user's options ask for."""

import os

from fsparity.blocks.base import Site
from fsparity.blocks.cluster import Cluster
from fsparity.blocks.machine import ThisMachine
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.memory import return_freed_memory
from fsparity.plumbing.sizes import as_size, read_size

_LEAST_TO_WORK_WITH = 50_000_000


def site_for(
    memory_limit: str | float | None, scheduler: str | None, temp_dir: str | os.PathLike[str] | None
) -> Site | None:
    """Return the site, or None if the table is to be held in memory."""
    if memory_limit is None and scheduler is None:
        if temp_dir is not None:
            raise InputError("--temp-dir is for work in blocks. Add --memory-limit or --scheduler, or leave it out.")
        return None
    limit = None if memory_limit is None else checked_limit(memory_limit)
    return ThisMachine(limit, temp_dir) if scheduler is None else Cluster.at(scheduler, limit, temp_dir)


def checked_limit(memory_limit: str | float) -> int:
    import psutil

    try:
        limit = read_size(memory_limit)
    except ValueError as error:
        raise InputError(f"--memory-limit {error}") from None
    return_freed_memory()
    held = psutil.Process().memory_info().rss
    if limit < held + _LEAST_TO_WORK_WITH:
        raise InputError(
            f"--memory-limit {memory_limit} is for the whole process, which holds {as_size(held)} before it reads "
            f"anything. Give at least {as_size(1.1 * held + 2 * _LEAST_TO_WORK_WITH)}."
        )
    return limit
