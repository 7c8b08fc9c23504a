"""Small files tell, without importing Numba, whether a method's kernels are cached, or what their lack has cost.

A wrong answer costs only time.
"""

import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from fsparity.native.runtime.digests import digest_of_native
from fsparity.plumbing.cache import cache_folder


def _places(name: str, kind: str) -> list[Path]:
    """Return the file's possible paths, first the one in Numba's cache, so that clearing the cache removes it too."""
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    folders = [Path(chosen)] if chosen else [Path(__file__).with_name("__pycache__"), cache_folder() / "kernels"]
    return [folder / f"{name}.{sys.implementation.cache_tag}.{kind}" for folder in folders]


@cache
def is_stamped(name: str) -> bool:
    for path in _places(name, "stamp"):
        with suppress(OSError):
            if path.read_bytes() == digest_of_native().encode():
                return True
    return False


def stamp(name: str) -> None:
    if not is_stamped(name):
        _write(name, "stamp", digest_of_native())
        _write(name, "lost", "0")


@cache
def seconds_lost(name: str) -> float:
    """Return how long earlier processes have waited for this method because it was not compiled."""
    return _seconds_on_disk(name)


def add_seconds_lost(name: str, seconds: float) -> None:
    seconds_lost(name)  # so that this process does not count its own time twice
    _write(name, "lost", f"{_seconds_on_disk(name) + seconds:.1f}")


def _seconds_on_disk(name: str) -> float:
    for path in _places(name, "lost"):
        with suppress(OSError, ValueError):
            return float(path.read_text())
    return 0.0


def _write(name: str, kind: str, text: str) -> None:
    for path in _places(name, kind):
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
            return
