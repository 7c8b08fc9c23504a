"""This module opens MATLAB files up to version 7, through SciPy."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scipy.io import loadmat, whosmat
from scipy.io.matlab import matfile_version

from fsparity.files.formats.matlab.variables import NUMERIC, Variable

_CLASSES = dict(enumerate(("cell", "struct", "object", "char", "sparse", *NUMERIC, "function_handle"), start=1))
_OBJECT, _COMPRESSED, _IS_COMPLEX = 17, 15, 0x800
_FILE_HEADER, _LONGEST_HEADER = 128, 4096


def variables(path: Path) -> list[Variable]:
    with path.open("rb") as stream:
        if matfile_version(stream)[0] == 0:
            return [Variable(name, kind, shape) for name, shape, kind in whosmat(stream, chars_as_strings=False)]
    return [variable for variable in _headers(path) if variable.name]  # the objects' shared data has no name


def load(path: Path, name: str) -> Any:
    with path.open("rb") as stream:
        codec = "utf-16-le" if stream.read(_FILE_HEADER).endswith(b"IM") else "utf-16-be"
        options = {"uint16_codec": codec} if matfile_version(stream)[0] else {}  # version 4 has no such text
        return loadmat(stream, variable_names=[name], **options)[name]


def _headers(path: Path) -> Iterator[Variable]:
    """Read the start of each variable. SciPy's own list fails on a file that holds an object, such as a string."""
    with path.open("rb") as stream:
        order = "<" if stream.read(_FILE_HEADER).endswith(b"IM") else ">"
        while tag := stream.read(8):
            kind, size = struct.unpack(f"{order}II", tag)
            end, start = stream.tell() + size, stream.read(min(size, _LONGEST_HEADER))
            unpacked = zlib.decompressobj().decompress(start, _LONGEST_HEADER) if kind == _COMPRESSED else tag + start
            yield _variable(unpacked, order)
            stream.seek(end)


def _variable(header: bytes, order: str) -> Variable:
    n_bytes, flags = struct.unpack_from(f"{order}4xI8xI", header)
    parts = _elements(header, 24, order)
    if flags & 0xFF == _OBJECT:
        name, _, kind = (next(parts).decode("latin-1") for _ in range(3))
        return Variable(name, kind)
    shape = tuple(size for (size,) in struct.iter_unpack(f"{order}I", next(parts)))
    kind = "complex" if flags & _IS_COMPLEX else _CLASSES.get(flags & 0xFF, "object")
    return Variable(next(parts).decode("latin-1"), kind, shape, n_bytes)


def _elements(header: bytes, at: int, order: str) -> Iterator[bytes]:
    while True:
        tag, size = struct.unpack_from(f"{order}II", header, at)
        start, size = (at + 4, tag >> 16) if tag >> 16 else (at + 8, size)  # up to four bytes stand inside the tag
        yield header[start : start + size]
        at = (start + size + 7) // 8 * 8
