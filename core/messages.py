"""Users' names and values in messages, which stay one short line."""

import reprlib
import warnings
from collections.abc import Sequence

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
    warnings.warn(message, InputWarning, stacklevel=2)
