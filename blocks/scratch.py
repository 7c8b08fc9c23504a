"""A scratch file holds what does not fit in memory. It is read, not mapped, as mapped pages would count as memory."""

import pickle
import tempfile
import threading
import weakref
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from fsparity.plumbing.arrays import Array
from fsparity.plumbing.errors import InputError


class Shelved(NamedTuple):
    """This says where an object lies: the offset and size of its pickle, and then of each of its arrays."""

    extents: tuple[tuple[int, int], ...]


class Scratch:
    """Unless another process must open it, the file has no name, so that it is gone however this process ends."""

    def __init__(self, folder: Path, is_named: bool) -> None:
        create: Any = tempfile.NamedTemporaryFile if is_named else tempfile.TemporaryFile
        self._folder, self._end = folder, 0
        self._use(create(dir=folder.absolute(), prefix="fsparity-"))
        self._name: str | None = self._file.name if is_named else None

    def _use(self, file: IO[bytes]) -> None:
        self._lock = threading.Lock()
        self._file: Any = file
        weakref.finalize(self, file.close)

    def __getstate__(self) -> str:
        if self._name is None:
            raise InputError("A table in blocks cannot be pickled, as its file is temporary. Read it again instead.")
        return self._name

    def __setstate__(self, name: str) -> None:
        self._name = name

    def append(self, content: Any) -> int:
        """Write bytes or a contiguous array at the end, and return where they start."""
        with self._lock:
            start = self._end
            self._end += memoryview(content).nbytes
        self.write(start, content)
        return start

    def write(self, offset: int, content: Any) -> None:
        try:
            with self._lock:
                self._file.seek(offset)
                self._file.write(content)
                self._file.flush()
        except OSError as error:
            raise InputError(
                f"Cannot write a temporary file in {self._folder}: {error.strerror}. Name another with --temp-dir."
            ) from error

    def read(self, offset: int, into: Array) -> Array:
        """Fill a contiguous array, and return it."""
        if not hasattr(self, "_file"):
            self._open_by_name()
        with self._lock:
            self._file.seek(offset)
            self._file.readinto(into)
        return into

    def _open_by_name(self) -> None:
        try:
            self._use(Path(str(self._name)).open("rb"))  # noqa: SIM115
        except OSError as error:
            raise InputError(
                f"A worker cannot read the temporary file {self._name}. Give --temp-dir a folder that all workers see."
            ) from error

    def put(self, thing: object) -> Shelved:
        buffers: list[pickle.PickleBuffer] = []
        parts = [memoryview(pickle.dumps(thing, 5, buffer_callback=buffers.append)), *(one.raw() for one in buffers)]
        return Shelved(tuple((self.append(part), part.nbytes) for part in parts))

    def get(self, shelved: Shelved) -> Any:
        pickled, *buffers = (self.read(offset, np.empty(size, np.uint8)) for offset, size in shelved.extents)
        return pickle.loads(pickled.data, buffers=buffers)
