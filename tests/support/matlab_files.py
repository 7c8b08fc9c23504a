"""Files that only MATLAB would write, laid out as it lays them out, and a way to run real Octave."""

import struct
import subprocess
import zlib
from contextlib import contextmanager
from typing import NamedTuple

import h5py
import numpy as np
from scipy import sparse
from scipy.io import savemat

# An object's variable holds only this reference to data elsewhere in the file.
REFERENCE = np.array([0xDD000000, 2, 1, 1, 1, 1], np.uint32)


class Object(NamedTuple):
    kind: str


def in_octave(script, folder):
    words = "octave", "--no-gui", "--quiet", "--norc", "--no-history", "--eval", script
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=50)
    assert done.returncode == 0, done.stderr


@contextmanager
def new_73(path):
    with h5py.File(path, "w", userblock_size=512) as file:
        yield file
    with path.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file, Platform: GLNXA64, HDF5 schema 1.00 .".ljust(116) + bytes(8) + b"\0\2IM")


def save_73(path, **variables):
    """A list is a cell array, and a dict is a struct."""

    def put(group, name, value):
        if isinstance(value, Object):
            node, kind = group.create_dataset(name, data=REFERENCE[None]), value.kind
            node.attrs["MATLAB_object_decode"] = np.int32(3)
        elif isinstance(value, dict):
            node, kind = group.create_group(name), "struct"
            for field in value.items():
                put(node, *field)
        elif isinstance(value, list):
            cells = group.file.require_group("#refs#")
            references = [[put(cells, str(len(cells)), cell).ref for cell in value]]
            node, kind = group.create_dataset(name, data=references, dtype=h5py.ref_dtype), "cell"
        elif isinstance(value, str):
            units = np.frombuffer(value.encode("utf-16-le"), "<u2")[:, None]
            node, kind = group.create_dataset(name, data=units if value else np.zeros(2, np.uint64)), "char"
            node.attrs.update({"MATLAB_int_decode": np.int32(2)} if value else {"MATLAB_empty": np.uint8(1)})
        elif sparse.issparse(value):
            node, kind = group.create_group(name), "double"
            node.attrs["MATLAB_sparse"] = np.uint64(value.shape[0])
            node.update(data=value.data, ir=value.indices.astype(np.uint64), jc=value.indptr.astype(np.uint64))
        else:
            kind = {"float64": "double", "float32": "single", "bool": "logical"}.get(value.dtype.name, value.dtype.name)
            stored = np.atleast_2d(value.astype(np.uint8) if kind == "logical" else value).T
            node = group.create_dataset(name, data=stored, compression="gzip")
        node.attrs["MATLAB_class"] = np.bytes_(kind)
        return node

    with new_73(path) as file:
        for variable in variables.items():
            put(file, *variable)


def save_7(path, **variables):
    """The objects come first, and the nameless variable with their data comes last."""

    def element(kind, content):
        return struct.pack("<II", kind, len(content)) + content + bytes(-len(content) % 8)

    def matrix(kind, *parts):
        return element(14, element(6, struct.pack("<II", kind, 0)) + b"".join(parts))

    def nameless(kind, stored_as, values):
        shape = element(5, struct.pack("<ii", len(values), 1))
        return matrix(kind, shape, element(1, b""), element(stored_as, values.tobytes()))

    def packed(content):
        return struct.pack("<II", 15, len(content := zlib.compress(content))) + content

    objects = {name: value for name, value in variables.items() if isinstance(value, Object)}
    others = {name: np.array(value, object) if type(value) is list else value for name, value in variables.items()}
    savemat(path, {name: value for name, value in others.items() if name not in objects}, do_compression=True)
    whole = path.read_bytes()
    first = (
        matrix(17, *(element(1, word.encode()) for word in (name, "MCOS", value.kind)), nameless(13, 6, REFERENCE))
        for name, value in objects.items()
    )
    last = packed(nameless(9, 2, np.zeros(8, np.uint8))) if objects else b""
    path.write_bytes(whole[:128] + b"".join(map(packed, first)) + whole[128:] + last)
