"""This module knows how much memory the process may still take."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
# Each version of Linux's control groups names its folder, the limit, the use, and the part of that use that is cache.
_CGROUP_FILES = {
    "": ("", "memory.max", "memory.current", "inactive_file"),
    "memory": ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _LARGE_ARRAY = -1, -3, 6 << 20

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
        library.malloc_trim(0)


def _left_under_ulimits(used: Any) -> Iterator[int]:
    if sys.platform == "linux":  # elsewhere they are absent, or are not enforced
        import resource

        for kind, taken in ((resource.RLIMIT_AS, used.vms), (resource.RLIMIT_DATA, used.data)):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                yield limit - taken


def _left_in_containers() -> Iterator[int]:
    """Yield what is left in the process's control group, and in each group above it that has a limit."""
    for line in _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else ():
        _, controller, own = line.split(":", 2)
        if controller in _CGROUP_FILES:
            root, limit, use, cache = _CGROUP_FILES[controller]
            for group in (Path(own.lstrip("/")), *Path(own.lstrip("/")).parents):
                folder = _CGROUPS / root / group
                with suppress(OSError, ValueError):  # a group without a limit has no such file, or has "max" in it
                    left = int((folder / limit).read_text()) - int((folder / use).read_text())
                    figures = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                    yield left + int(figures.get(cache, 0))
