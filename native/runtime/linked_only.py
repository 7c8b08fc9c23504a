"""This module stops Numba from optimising and emitting machine code for functions that are only linked into kernels.

Numba would do so again at each level of calls, which takes half of its time. The names overridden here are private. If
Numba drops them, compiling just gets slower, and a test notices.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_OVERRIDDEN = ("_optimize_final_module", "_finalize_final_module", "_ensure_finalized")


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Any:
        """Return a stub once the library is finished, as the only request left is to fill in a machine-code address."""
        return SimpleNamespace(set_env=lambda *_: None) if self._finalized else self._codegen


class _Pipeline(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


LINKED_ONLY = _Pipeline if all(hasattr(JITCodeLibrary, name) for name in _OVERRIDDEN) else Compiler
