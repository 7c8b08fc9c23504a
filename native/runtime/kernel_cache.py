"""This wraps Numba's disk cache so that it cannot change or stop a result: on any fault, the kernel is recompiled.

Numba offers no public way to do this, so each of its names that we override is exercised by a test.
"""

import hashlib
import pickle
from contextlib import suppress
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile

from fsparity.native.runtime.digests import digest_of_file


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Each entry holds its identity and a checksum, as an index can point at the wrong entry after a race or a kill."""

    def save(self, key: Any, data: Any) -> None:
        entry = self._dump((self._version, self._source_stamp, key, data))
        super().save(key, (hashlib.sha256(entry).digest(), entry))

    def load(self, key: Any) -> Any:
        checksum, entry = super().load(key) or (None, b"")
        if hashlib.sha256(entry).digest() != checksum:
            return None
        *identity, data = pickle.loads(entry)
        return data if identity == [self._version, self._source_stamp, key] else None

    def _load_index(self) -> Any:
        try:
            return dict(super()._load_index())
        except Exception:  # unpickling a damaged file can raise anything
            return {}


class _KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        stamp = digest_of_file(function.__code__.co_filename)  # it holds no time, so a cache survives a checkout
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


def cache_on_disk(dispatcher: Any) -> None:
    with suppress(Exception):  # as when no folder can be written
        dispatcher._cache = _KernelCache(dispatcher.py_func)
