"""The worker's side of running a .m function, as far as Octave and MATLAB share it."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fsparity.bridge.tools import on_clock
from fsparity.core.arrays import Array, Floats, Indices
from fsparity.core.errors import BackendError, MemoryLimitError
from fsparity.core.processes.wire import Send

_OUR_FOLDER = Path(__file__).parent / "functions"


@dataclass(frozen=True)
class Call:
    """`function(X, y, arguments...)`, whose first output is 1-based columns."""

    function: str
    arguments: tuple[int | str, ...]
    n_outputs: int = 1


class MService(ABC):
    title: str

    def __init__(self, send: Send, authors: Path | None) -> None:
        self._send = send
        # Folders travel in the environment, so that no character of theirs is ever read as code.
        os.environ.update(FSPARITY_M_PATH=str(_OUR_FOLDER), FSPARITY_MRMR_PATH=str(authors or ""))
        self._start()
        self._feval("eval", ["addpath(getenv('FSPARITY_M_PATH')); fsparity_prepare();"], 0)

    def version(self) -> str:
        return f"{self.title} {self._feval('version', [], 1)}"

    def fit(self, call: Call, values: Array, labels: Indices, time_limit: float | None) -> list[Floats]:
        """The seconds, then the function's outputs, each flat. Every number crosses as a double."""
        X, y = (self._matrix(np.asarray(array, np.float64)) for array in (values, labels[:, np.newaxis]))
        rest = [argument if isinstance(argument, str) else float(argument) for argument in call.arguments]
        with on_clock(time_limit, self._send):
            outputs = self._feval("fsparity_timed", [call.function, X, y, *rest], call.n_outputs + 1)
        return [np.array(output, np.float64).ravel() for output in outputs]

    def _failure(self, error: Exception) -> BackendError:
        reason = " ".join(str(error).split())
        if "out of memory" in reason.lower():
            return MemoryLimitError(f"{self.title} ran out of memory. Use fewer rows or columns, or backend 'native'.")
        return BackendError(f"{self.title} failed ({reason}). Check that code, or use backend 'native'.")

    def _death(self) -> BackendError:
        return BackendError(f"{self.title} was killed or ended during a fit. Try again, or use backend 'native'.")

    @abstractmethod
    def _start(self) -> None:
        """Start the interpreter, or raise `BackendUnavailableError`."""

    @abstractmethod
    def _matrix(self, array: Floats) -> Any:
        """A two-dimensional array in the form that `_feval` takes."""

    @abstractmethod
    def _feval(self, function: str, arguments: Sequence[object], n_outputs: int) -> Any:
        """The function's one output, or a sequence of several."""
