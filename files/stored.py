"""A stored file can be opened again to copy its cells, long after it was read."""

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from fsparity.plumbing.errors import InputError

_LARGEST_KEPT = 1 << 24


@dataclass(frozen=True)
class StoredFile:
    """A small file is kept in memory. A large one is read from the disk again, and must not have changed."""

    path: Path
    stamp: tuple[int, int] | None
    content: bytes | None

    @classmethod
    def at(cls, path: Path, may_keep: bool = True) -> "StoredFile":
        is_kept = may_keep and path.stat().st_size <= _LARGEST_KEPT
        return cls(path.absolute(), _stamp(path), path.read_bytes() if is_kept else None)

    def open(self) -> BinaryIO:
        if self.content is not None:
            return BytesIO(self.content)
        if _stamp(self.path) != self.stamp:
            raise InputError(f"{self.path} has changed or gone since it was read. Read it again.")
        return self.path.open("rb")


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else None
