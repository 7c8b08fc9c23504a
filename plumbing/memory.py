"""This module knows how much memory the process may still take."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

from fsparity.plumbing.containers import control_groups

# Each version of Linux's control groups names the limit, the use, and the part of that use that is cache.
_CGROUP_FILES = {
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX, _LARGE_ARRAY = -1, -3, -8, 6 << 20

_limit: ContextVar[int | None] = ContextVar("limit", default=None)


@contextmanager
def limited_to(limit: int | None) -> Iterator[None]:
    """Count, in the block, only as much memory as keeps the whole process within `limit` bytes."""
    token = _limit.set(limit or _limit.get())
    try:
        yield
    finally:
        _limit.reset(token)


def free_bytes() -> int:
    """Return the least that is left of the machine's memory, a container's, the `ulimit`s and the user's limit."""
    import psutil

    used, limit = psutil.Process().memory_info(), _limit.get()
    left = [psutil.virtual_memory().available, *_left_in_containers(), *_left_under_ulimits(used)]
    return max(0, int(min(left if limit is None else [*left, limit - used.rss])))


def return_freed_memory() -> None:
    """Have the C library give back large arrays as soon as they are freed. GNU's would keep those up to 32 MB."""
    import ctypes

    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        library.mallopt(_M_MMAP_THRESHOLD, _LARGE_ARRAY)
        library.mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE_ARRAY)
        library.mallopt(_M_ARENA_MAX, 1)  # or each thread would keep freed memory of its own
        library.malloc_trim(0)


def _left_under_ulimits(used: Any) -> Iterator[int]:
    if sys.platform == "linux":  # elsewhere they are absent, or are not enforced
        import resource

        for kind, taken in ((resource.RLIMIT_AS, used.vms), (resource.RLIMIT_DATA, used.data)):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                yield limit - taken


def _left_in_containers() -> Iterator[int]:
    """Yield what is left in the process's control group, and in each group above it that has a limit."""
    for version, folder in control_groups("memory"):
        limit, use, cache = _CGROUP_FILES[version]
        with suppress(OSError, ValueError):  # a group without a limit has no such file, or has "max" in it
            left = int((folder / limit).read_text()) - int((folder / use).read_text())
            figures = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
            yield left + int(figures.get(cache, 0))
