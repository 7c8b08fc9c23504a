"""A stamp tells, without importing Numba, whether a method's kernels are cached. A wrong answer costs only time."""

import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from fsparity.native.runtime.digests import digest_of_native
from fsparity.plumbing.cache import cache_folder


def _places(name: str) -> list[Path]:
    """Return the stamp's possible paths, first the one in Numba's cache, so that clearing the cache removes it too."""
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    folders = [Path(chosen)] if chosen else [Path(__file__).with_name("__pycache__"), cache_folder() / "kernels"]
    return [folder / f"{name}.{sys.implementation.cache_tag}.stamp" for folder in folders]


@cache
def is_stamped(name: str) -> bool:
    for path in _places(name):
        with suppress(OSError):
            if path.read_bytes() == digest_of_native().encode():
                return True
    return False


def stamp(name: str) -> None:
    for path in () if is_stamped(name) else _places(name):
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(digest_of_native())
            return
