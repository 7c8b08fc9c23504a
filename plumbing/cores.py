"""This module knows how many cores the process may use. Importing joblib to ask would slow down every command."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from fsparity.plumbing.containers import control_groups

# Each version of Linux's control groups has the quota and its period in these files.
_QUOTA_FILES = {"": ("cpu.max",), "cpu": ("cpu.cfs_quota_us", "cpu.cfs_period_us")}


def usable_cores() -> int:
    """Return the number of cores that the process's affinity and a container's quota allow."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _least_quota() or cores)


@cache
def _least_quota() -> int | None:
    return min(_quotas(), default=None)


def _quotas() -> Iterator[int]:
    for version, folder in control_groups("cpu"):
        with suppress(OSError, ValueError):  # a group without a quota has no such file, or has "max" or -1 in it
            quota, period = map(int, " ".join((folder / name).read_text() for name in _QUOTA_FILES[version]).split())
            if quota > 0:
                yield math.ceil(quota / period)
