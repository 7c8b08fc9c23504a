"""This module links a function in plain NumPy to its twin, which gives the same result on the compiled path.

    @with_twin                       # in infogain.py
    def gains(counted): ...

    @infogain.gains.twin             # in compiled/class_scores.py
    @kernel
    def gains(counted): ...

mypy checks that both take and return the same types. A twin lies in the same module as its function, or beside it in a
module or folder whose name begins with `compiled`. Those are imported only when the compiled path first needs them.
"""

import pkgutil
import sys
from collections.abc import Callable
from functools import update_wrapper
from importlib import import_module
from typing import Any, Generic, Protocol, TypeVar, TypeVarTuple

from fsparity.native.runtime.jit import compiler_clock, on_compiled_path

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


class Twinned(Generic[*Arguments, Result]):
    """A `Twinned` function hands its calls to its twin on the compiled path."""

    def __init__(self, plain: Callable[[*Arguments], Result], unless: Callable[..., bool] | None = None) -> None:
        self.plain, self._unless = plain, unless
        self._twin: Callable[[*Arguments], Result] | None = None
        update_wrapper(self, plain, updated=())

    def __call__(self, *arguments: *Arguments) -> Result:
        if on_compiled_path.get() and not (self._unless and self._unless(*arguments)):
            return (self._twin or self.load_twin())(*arguments)
        return self.plain(*arguments)

    def __reduce__(self) -> str:
        """Pickle by name, as a function does. A copy on one of Dask's workers would never be given the twin."""
        return self.plain.__qualname__

    def twin(self, compiled: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
        """Mark the function that takes this one's place on the compiled path."""
        self._twin = compiled
        return compiled

    def load_twin(self) -> Callable[[*Arguments], Result]:
        """Import the compiled modules beside this function, and return the twin that one of them marks."""
        with compiler_clock.running():
            _import_compiled(sys.modules[self.plain.__module__].__package__ or "")
        assert self._twin is not None, f"Nothing is marked as the twin of {self.plain.__qualname__}."
        return self._twin


class _Decorator(Protocol):
    def __call__(self, plain: Callable[[Any, *Arguments], Result]) -> Twinned[Any, *Arguments, Result]: ...


def with_twin(plain: Callable[[*Arguments], Result]) -> Twinned[*Arguments, Result]:
    """Mark a function that has a twin."""
    return Twinned(plain)


def with_twin_unless(stays_plain: Callable[[Any], bool]) -> _Decorator:
    """Mark a function whose twin is not used when `stays_plain` is true of the first argument.

    The twin may therefore take a narrower type there.
    """
    return lambda plain: Twinned(plain, lambda first, *_: stays_plain(first))


def _import_compiled(package: str) -> None:
    for module in pkgutil.iter_modules(import_module(package).__path__, f"{package}."):
        if ".compiled" in module.name:
            import_module(module.name)
            if module.ispkg:
                _import_compiled(module.name)
