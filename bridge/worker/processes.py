"""Finding and ending a worker's processes."""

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
    except psutil.NoSuchProcess:
        return []


def kill(processes: Sequence[psutil.Process]) -> None:
    """Kill them and wait until they are dead. psutil spares a stranger that has been given one of their ids."""
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
    deadline = time.monotonic() + _SECONDS_TO_DIE
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.005)
