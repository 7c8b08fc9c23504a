"""Compiles functions with Numba where it is installed, and leaves them as plain Python where it is not.

Choose the decorator by two questions. Does Python call the function? Then it is a `kernel`. If not, does it make an
array, or is it too large to copy into several callers? Then it is a `routine`, and otherwise a `step`.
"""

import threading
import time
import warnings
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from fsparity.core import progress

Function = TypeVar("Function", bound=Callable[..., Any])

at_run_time = cast(Callable[[int], int], np.int64)
"""Hides a constant argument from Numba, which would otherwise compile the callee once more for that very value."""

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
    """Called from Python. It is compiled on first use, cached on disk, and releases the GIL."""
    if not COMPILED:
        return function
    from fsparity.native.runtime.kernel_cache import cache_on_disk

    compiled = _compiled(function, counts_references=True, forceinline=False, nogil=True)
    cache_on_disk(compiled)
    return compiled


def routine(function: Function) -> Function:
    """Called from compiled code alone. It may make arrays."""
    return _compiled(function, counts_references=True, forceinline=False, no_cpython_wrapper=True)


def step(function: Function) -> Function:
    """Called from compiled code alone, and copied into its callers. It neither makes nor returns an array."""
    return _compiled(function, counts_references=False, forceinline=True, no_cpython_wrapper=True)


def _compiled(function: Function, counts_references: bool, **options: Any) -> Function:
    """Every option is stated, as Numba would take those left out from whichever caller came first.

    Counting references to arrays costs more than the work on a small fold. Only the private `_nrt` turns it off, and
    should Numba lose that option, steps just get slower.
    """
    if not COMPILED:
        return function
    if hasattr(numba.core.cpu.CPUTargetOptions, "_nrt"):
        options["_nrt"] = counts_references
    decorate = numba.njit(error_model="numpy", fastmath=False, no_cfunc_wrapper=True, **options)
    return cast(Function, decorate(function))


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
