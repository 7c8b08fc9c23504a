"""This module hands the marked functions to Numba."""

import threading
from typing import Any

import numba
from numba.core import event

from fsparity.native.runtime import lowering  # noqa: F401
from fsparity.native.runtime.jit import Marked, compiler_clock, marked
from fsparity.native.runtime.kernel_cache import cache_on_disk
from fsparity.native.runtime.linked_only import LINKED_ONLY
from fsparity.plumbing import progress

_dispatchers: dict[Marked, Any] = {}
_lock = threading.RLock()


def dispatcher_of(mark: Marked) -> Any:
    """Return the function's dispatcher. Every option is stated, or Numba would take it from the first caller.

    Counting references to arrays costs more than the work on a small fold. Only the private `_nrt` turns it off, and
    should Numba lose that option, steps just get slower.
    """
    with _lock:
        if mark not in _dispatchers:
            is_kernel = mark.kind == "kernel"
            options: dict[str, Any] = (
                {"nogil": True} if is_kernel else {"no_cpython_wrapper": True, "pipeline_class": LINKED_ONLY}
            )
            if hasattr(numba.core.cpu.CPUTargetOptions, "_nrt"):
                options["_nrt"] = mark.kind != "step"
            _dispatchers[mark] = dispatcher = numba.njit(
                error_model="numpy", fastmath=False, no_cfunc_wrapper=True, forceinline=mark.kind == "step", **options
            )(mark.source)
            if is_kernel:
                cache_on_disk(dispatcher)
            # This lets a compiled caller find the compiled function under the plain function's name.
            mark.visible._numba_type_ = numba.typeof(dispatcher)  # type: ignore[attr-defined]
        return _dispatchers[mark]


class _OnCompiling(event.Listener):  # type: ignore[misc]
    def on_start(self, happening: Any) -> None:
        for mark in marked:
            dispatcher_of(mark)
        if happening.data["dispatcher"].py_func.__module__.startswith("fsparity."):
            progress.note("Compiling the kernels that this method needs; they are cached for next time.")

    def on_end(self, happening: Any) -> None:
        pass


class _OnLocking(event.Listener):  # type: ignore[misc]
    """This listener times Numba's lock, which is held both to compile and to load."""

    def on_start(self, happening: Any) -> None:
        compiler_clock.start()

    def on_end(self, happening: Any) -> None:
        compiler_clock.stop()


event.register("numba:compile", _OnCompiling())
event.register("numba:compiler_lock", _OnLocking())
