"""These decorators mark functions for Numba, which is imported only when one first runs on the compiled path.

Choose the decorator by two questions. Does Python call the function? Then it is a `kernel`. If not, does it make an
array, or is it too large to copy into several callers? Then it is a `routine`, and otherwise a `step`. On the NumPy
path all three are plain Python, so a kernel with long loops stands in for a vectorised function: see `twins.py`.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from importlib import import_module
from typing import Any, Literal, NamedTuple, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

at_run_time = cast(Callable[[int], int], np.int64)
"""This hides a constant argument from Numba, which would otherwise compile the callee once more for that value."""

on_compiled_path: ContextVar[bool] = ContextVar("on_compiled_path", default=False)


@contextmanager
def compiling(wanted: bool = True) -> Iterator[None]:
    """Run the block on the compiled path if `wanted`, and otherwise on NumPy. `native/paths.py` chooses for a fit."""
    token = on_compiled_path.set(wanted)
    try:
        yield
    finally:
        on_compiled_path.reset(token)


class Marked(NamedTuple):
    visible: Callable[..., Any]
    """This is the object that the function's name refers to in its module."""
    source: Callable[..., Any]
    kind: Literal["kernel", "routine", "step"]


marked: list[Marked] = []


def kernel(function: Function) -> Function:
    """Mark a function that Python calls. It is compiled on first use, is cached on disk, and releases the GIL."""

    @cache
    def compiled() -> Any:
        with compiler_clock.running():
            return import_module("fsparity.native.runtime.compiler").dispatcher_of(mark)

    @wraps(function)
    def run(*arguments: Any) -> Any:
        return compiled()(*arguments) if on_compiled_path.get() else function(*arguments)

    marked.append(mark := Marked(run, function, "kernel"))
    return cast(Function, run)


def routine(function: Function) -> Function:
    """Mark a function that only kernels call. It may make arrays."""
    marked.append(Marked(function, function, "routine"))
    return function


def step(function: Function) -> Function:
    """Mark a function that only kernels call and that is inlined. It must neither make nor return an array."""
    marked.append(Marked(function, function, "step"))
    return function


def step_for(plain: Function) -> Callable[[Function], Function]:
    """Mark a step that takes the place of a NumPy function in compiled code."""

    def mark(function: Function) -> Function:
        marked.append(Marked(plain, function, "step"))
        return function

    return mark


def numba_is_off() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


@cache
def numba_works() -> bool:
    """Import Numba unless it is switched off, and return whether it can be used."""
    if numba_is_off():
        return False
    with compiler_clock.running():
        try:
            import_module("fsparity.native.runtime.compiler")
        except ImportError:
            return False
    return True


class _CompilerClock:
    """This clock adds up the time spent importing Numba and compiling or loading kernels, which fits leave out."""

    def __init__(self) -> None:
        self._finished = self._since = 0.0
        self._depth = 0
        self._lock = threading.Lock()

    @property
    def seconds(self) -> float:
        if not self._depth:
            return self._finished
        with self._lock:
            return self._finished + (time.perf_counter() - self._since if self._depth else 0.0)

    def start(self) -> None:
        with self._lock:
            self._since = self._since if self._depth else time.perf_counter()
            self._depth += 1

    def stop(self) -> None:
        with self._lock:
            self._finished += time.perf_counter() - self._since if self._depth == 1 else 0.0
            self._depth -= 1

    @contextmanager
    def running(self) -> Iterator[None]:
        self.start()
        try:
            yield
        finally:
            self.stop()


compiler_clock = _CompilerClock()
