"""This module holds what the Octave and MATLAB workers share in running a .m function."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from fsparity.bridge.tools import on_clock
from fsparity.plumbing.arrays import Array, Floats, Indices
from fsparity.plumbing.errors import BackendError, BackendUnavailableError, MemoryLimitError
from fsparity.processes.wire import Send

_OUR_FOLDER = Path(__file__).parent / "functions"
_TINY_VALUES, _TINY_LABELS = np.array([[0, 0], [0, 1], [1, 1], [1, 0]]), np.array([0, 0, 1, 1])
_UNDEFINED = re.compile("undefined|unrecognized function|attempt to execute script", re.IGNORECASE)
# fsparity_timed says the first phrase, going by the error's identifier. The others can come from a transfer.
_OUT_OF_MEMORY = re.compile("out of memory|maximum (array|variable) size", re.IGNORECASE)


Argument = float | str | Floats
"""An array is sent as a column."""


@dataclass(frozen=True)
class Call:
    """A `Call` stands for `function(X, y, arguments...)`, whose first output is 1-based columns."""

    function: str
    arguments: tuple[Argument, ...]
    n_outputs: int = 1
    warm_up: tuple[Argument, ...] | None = None
    """These arguments serve an untimed first call on a tiny table. Our own functions are warmed up at the start."""
    if_undefined: Mapping[str, str] = field(default_factory=dict)
    """This maps each function that the call needs to the message to give if that function does not exist."""


class MService(ABC):
    title: str

    def __init__(self, send: Send, authors: Path | None) -> None:
        self._send = send
        self._warm: set[str] = set()
        # Folders travel in the environment, so that no character of theirs is ever read as code.
        os.environ.update(FSPARITY_M_PATH=str(_OUR_FOLDER), FSPARITY_AUTHORS_PATH=str(authors or ""))
        self._start()
        self._feval("eval", ["addpath(getenv('FSPARITY_M_PATH')); fsparity_prepare();"], 0)

    def version(self) -> str:
        return f"{self.title} {self._feval('version', [], 1)}"

    def fit(self, call: Call, values: Array, labels: Indices, time_limit: float | None) -> list[Floats]:
        """Return the seconds taken and then the function's outputs, flattened. Every number is sent as a double."""
        if call.warm_up is not None and call.function not in self._warm:
            self._warm.add(call.function)
            with suppress(BackendError):  # the fit itself will say what is wrong
                self.try_out(call)
        X, y = (self._matrix(np.asarray(array, np.float64)) for array in (values, labels[:, np.newaxis]))
        rest = [*map(self._argument, call.arguments)]
        try:
            with on_clock(time_limit, self._send):
                outputs = self._feval("fsparity_timed", [call.function, X, y, *rest], call.n_outputs + 1)
        except BackendError as error:
            for function, message in call.if_undefined.items():
                if function in str(error) and _UNDEFINED.search(str(error)):
                    raise BackendUnavailableError(message) from None
            raise
        return [np.array(output, np.float64).ravel() for output in outputs]

    def try_out(self, call: Call) -> None:
        self.fit(replace(call, arguments=call.warm_up or (), warm_up=None), _TINY_VALUES, _TINY_LABELS, None)

    def build(self, scripts: list[Path]) -> None:
        self._feval("fsparity_build", [*map(str, scripts)], 0)

    def _argument(self, argument: Argument) -> Any:
        if isinstance(argument, np.ndarray):
            return self._matrix(argument[:, np.newaxis])
        return argument if isinstance(argument, str) else float(argument)

    def _failure(self, error: Exception) -> BackendError:
        reason = " ".join(str(error).split())
        if _OUT_OF_MEMORY.search(reason):
            return MemoryLimitError(f"{self.title} ran out of memory. Use fewer rows or columns, or backend 'native'.")
        return BackendError(f"{self.title} failed ({reason}). Check that code, or use backend 'native'.")

    def _death(self) -> BackendError:
        return BackendError(f"{self.title} was killed or ended during a fit. Try again, or use backend 'native'.")

    @abstractmethod
    def _start(self) -> None:
        """Start the interpreter, or raise `BackendUnavailableError`."""

    @abstractmethod
    def _matrix(self, array: Floats) -> Any:
        """Convert a two-dimensional array to the form that `_feval` takes."""

    @abstractmethod
    def _feval(self, function: str, arguments: Sequence[object], n_outputs: int) -> Any:
        """Call the function, and return its one output or a sequence of several."""
