"""This is the worker's side, which loads a user's function or selector, calls it, and reads its answer."""

import copy
import pickle
from dataclasses import dataclass
from pkgutil import resolve_name

from fsparity.parity.foreign.answers import Returns, from_selector, from_value
from fsparity.plumbing.arrays import Array, Indices
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import first_line, quoted
from fsparity.processes.limits import Limits
from fsparity.processes.wire import Send
from fsparity.selections.selection import Selection

_SECONDS_TO_LOAD = 120.0


@dataclass(frozen=True)
class Fault:
    outcome: str
    detail: str


class ForeignService:
    def __init__(self, send: Send, code: str | bytes, output: str, returns: Returns) -> None:
        self._send, self._output, self._returns = send, output, returns
        try:
            with Limits(_SECONDS_TO_LOAD).watched(send):
                loaded = resolve_name(code) if isinstance(code, str) else pickle.loads(code)
                self._code = loaded() if isinstance(loaded, type) and hasattr(loaded, "fit") else loaded
        except (Exception, SystemExit) as error:  # a user's module can fail in any way
            raise InputError(
                f"Cannot load the implementation: {_described(error)}. Name it as MODULE:NAME, and try its import."
            ) from None
        if not (hasattr(self._code, "fit") or callable(self._code)):
            raise InputError(f"{quoted(self._code)} cannot be checked. Give a function of X and y, or a selector.")

    def answer(self, X: Array, y: Indices, time_limit: float) -> Selection | Fault:
        own_X, own_y = X.copy(), y.copy()
        try:
            with Limits(time_limit).watched(self._send):
                answer = self._call(own_X, own_y)
        except (Exception, SystemExit) as error:
            return Fault("error", _described(error))
        changed = [name for name, *pair in (("X", X, own_X), ("y", y, own_y)) if not _are_same(*pair)]
        return Fault("changed input", f"it changed {' and '.join(changed)}") if changed else answer

    def _call(self, X: Array, y: Indices) -> Selection:
        n_features = X.shape[1]
        if not hasattr(self._code, "fit"):
            return from_value(self._code(X, y), n_features, self._output, self._returns)
        selector = copy.deepcopy(self._code)
        selector.fit(X, y)
        return from_selector(selector, n_features, self._output, self._returns)


def _are_same(one: Array, other: Array) -> bool:
    return one.shape == other.shape and bool(((one == other) | ((one != one) & (other != other))).all())


def _described(error: BaseException) -> str:
    return f"{type(error).__name__}: {first_line(error)}"
