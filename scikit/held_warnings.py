"""Holds back the warnings of scikit-learn, which would otherwise repeat for every subset and fold.

`warnings.catch_warnings` changes the whole process, and two threads that overlap in it leave the filters changed for
good. Here only the first to arrive enters it, and only the last to leave restores the filters.
"""

import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

Held = dict[tuple[type[Warning], str, int], Warning | str]
"""This maps a category, a file and a line to the first warning that arose there."""

# These speak of a class that one subset never predicts, or that has fewer rows than there are folds.
_OF_NO_INTEREST = r"sklearn\.(metrics|model_selection)"

_lock, _scope = threading.Lock(), ExitStack()
_held: Held = {}
_depth = 0


def _hold(message: Warning | str, category: type[Warning], filename: str, lineno: int, *_: Any, **__: Any) -> None:
    _held.setdefault((category, filename, lineno), message)


@contextmanager
def held_warnings() -> Iterator[Held]:
    """Collect the block's warnings. When the outermost block ends, each that is still held is given once."""
    global _depth
    with _lock:
        if (_depth := _depth + 1) == 1:
            _scope.enter_context(warnings.catch_warnings(action="always"))
            warnings.filterwarnings("ignore", module=_OF_NO_INTEREST)
            warnings.showwarning = _hold
    try:
        yield _held
    finally:
        released: Held = {}
        with _lock:
            if (_depth := _depth - 1) == 0:
                _scope.close()
                released = _held.copy()
                _held.clear()
    for place, message in released.items():
        warnings.warn_explicit(message, *place)
