"""Users' names and values in messages, which stay one short line."""

import inspect
import reprlib
import traceback
import warnings
from collections.abc import Sequence
from itertools import takewhile

from fsparity.core.errors import InputWarning

_MOST_NAMED = 5
_LONGEST_QUOTED = 60


def quoted(value: object) -> str:
    if isinstance(value, str):
        return repr(value if len(value) <= _LONGEST_QUOTED else value[:_LONGEST_QUOTED] + "...")
    text = " ".join(reprlib.repr(value).split())
    return text if len(text) <= _LONGEST_QUOTED else text[:_LONGEST_QUOTED] + "..."


def some_of(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(map(quoted, names[:_MOST_NAMED])) + more


def warn(message: str) -> None:
    """Points at the caller's own line."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(inspect.currentframe()))
    depth = sum(1 for _ in takewhile(lambda module: module.startswith(("fsparity.", "sklearn.")), modules))
    warnings.warn(message, InputWarning, stacklevel=depth + 1)
