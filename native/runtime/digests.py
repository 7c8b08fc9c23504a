"""A digest of the sources tells when a cached kernel is out of date.

Numba looks at a kernel's own file alone, although the machine code holds that of all it calls. So a kernel's digest
covers every module of `native` that its own imports, directly or not, and the folder that says how it is compiled.
"""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

_NATIVE = Path(__file__).parents[1]
# Parsing the files would take longer than loading the kernels.
_IMPORT = re.compile(r"^ *from fsparity\.native([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def digest_of_file(path: str) -> str:
    return _digest(files_behind(Path(path)))


def files_behind(own: Path) -> set[Path]:
    """Return the files whose source a kernel in this file can hold."""
    reached: set[Path] = set()
    pending = [own]
    while pending:
        if (path := pending.pop()) not in reached:
            reached.add(path)
            pending += _imported_by(path)
    return reached.union(_NATIVE.glob("runtime/*.py"))


@cache
def digest_of_native() -> str:
    return _digest(_NATIVE.rglob("*.py"))


@cache
def _imported_by(path: Path) -> list[Path]:
    found = []
    for module, names in _IMPORT.findall(_source(path)):
        parts = module.split(".")[1:]
        found += _files_at(parts)
        if _NATIVE.joinpath(*parts).is_dir():
            found += [file for name in re.findall(r"\w+", names) for file in _files_at([*parts, name])]
    return found


def _files_at(parts: list[str]) -> list[Path]:
    place = _NATIVE.joinpath(*parts)
    return [path for path in (place.with_suffix(".py"), place / "__init__.py") if path.is_file()]


@cache
def _source(path: Path) -> str:
    with suppress(OSError):  # an editor's lock file may be a link to nowhere
        return path.read_text(encoding="utf-8")
    return ""


def _digest(paths: Iterable[Path]) -> str:
    sources = [(os.path.relpath(path, _NATIVE), _source(path)) for path in sorted(paths)]
    return hashlib.sha256("\0".join(text for source in sources for text in source).encode()).hexdigest()
