"""Tells without Numba whether a method's kernels are in its disk cache. A wrong answer costs only time."""

import hashlib
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from fsparity.core.cache import cache_folder


@cache
def digest_of_native() -> str:
    """Numba looks at a kernel's own file alone, although the machine code holds that of all it calls."""
    root, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted(root.rglob("*.py")):
        with suppress(OSError):  # an editor's lock file may be a link to nowhere
            digest.update(path.relative_to(root).as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def _places(name: str) -> list[Path]:
    """Beside Numba's cache where that can be written, so that clearing it removes the stamp too."""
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
