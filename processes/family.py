"""These helpers find, measure and end a worker and the processes that it has started."""

import time
from collections.abc import Sequence
from contextlib import suppress

import psutil

_SECONDS_TO_DIE = 5.0


def is_alive(process: psutil.Process) -> bool:
    try:
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False


def descendants(process: psutil.Process) -> list[psutil.Process]:
    try:
        return list(process.children(recursive=True))
    except psutil.Error:
        return []


def kill(processes: Sequence[psutil.Process]) -> None:
    """Kill the processes and wait until they are dead. psutil spares any other process that has reused an id."""
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
    deadline = time.monotonic() + _SECONDS_TO_DIE
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.005)


def resident_bytes(process: psutil.Process) -> int:
    """Return the resident memory of the process and its descendants."""
    total = 0
    for member in (process, *descendants(process)):
        with suppress(psutil.Error):
            total += member.memory_info().rss
    return total
