"""Compiles kernels with Numba where it is installed, and leaves them as plain Python where it is not."""

import threading
import time
import warnings
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from fsparity.core import progress

Function = TypeVar("Function", bound=Callable[..., Any])

variable = cast(Callable[[int], int], np.int64)
"""Marks a constant argument as variable. Numba would otherwise compile the callee once more for that very value."""

try:
    import numba
    from numba.core import event
except ImportError:
    COMPILED = False
    warnings.warn(
        "Numba is not installed, so the native methods run far slower, with the same results. "
        "Install it with: pip install numba",
        RuntimeWarning,
        stacklevel=2,
    )
else:
    COMPILED = not numba.config.DISABLE_JIT


def kernel(function: Function) -> Function:
    """Compile on first call and cache on disk. No fastmath: a reordered sum would move ties."""
    if not COMPILED:
        return function
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # neither the package nor the user's cache folder is writable
        return cast(Function, numba.njit(**options)(function))


def inline(function: Function) -> Function:
    """A small helper of kernels, merged into its callers so that their loops still vectorise."""
    if not COMPILED:
        return function
    return cast(Function, numba.njit(error_model="numpy", forceinline=True, no_cpython_wrapper=True)(function))


class _CompilerClock:
    """Adds up the time that Numba spends compiling or loading kernels, so that fits can leave it out."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._depth = 0
        self._since = 0.0
        self._lock = threading.Lock()

    def notify(self, happening: Any) -> None:
        if happening.kind == "numba:compile":
            if happening.is_start and happening.data["dispatcher"].py_func.__module__.startswith("fsparity."):
                progress.note("Compiling the kernels that this method needs; they are cached for next time.")
            return
        with self._lock:
            self._depth += 1 if happening.is_start else -1
            if happening.is_start and self._depth == 1:
                self._since = time.perf_counter()
            elif self._depth == 0:
                self.seconds += time.perf_counter() - self._since


compiler_clock = _CompilerClock()

if COMPILED:
    event.Listener.register(_CompilerClock)
    event.register("numba:compiler_lock", compiler_clock)
    event.register("numba:compile", compiler_clock)
