"""This module fits users' names and values into messages, which must stay one short line."""

import inspect
import reprlib
import traceback
import warnings
from collections.abc import Sequence
from itertools import takewhile

from fsparity.plumbing.errors import InputWarning

_MOST_NAMED = 5
_LONGEST_QUOTED = 60
_LONGEST_LABEL = 36


def quoted(value: object) -> str:
    if isinstance(value, str):
        return repr(value if len(value) <= _LONGEST_QUOTED else value[:_LONGEST_QUOTED] + "...")
    text = " ".join(reprlib.repr(value).split())
    return text if len(text) <= _LONGEST_QUOTED else text[:_LONGEST_QUOTED] + "..."


def some_of(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + more


def warn(message: str) -> None:
    """Issue an `InputWarning` that points at the user's own line, outside fsparity and scikit-learn."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(inspect.currentframe()))
    depth = sum(1 for _ in takewhile(lambda module: module.startswith(("fsparity.", "sklearn.")), modules))
    warnings.warn(message, InputWarning, stacklevel=depth + 1)


def first_line(error: BaseException) -> str:
    """Return the first line of another library's error, to quote inside one of ours."""
    return str(error).strip().partition("\n")[0].rstrip(".")


def printable(text: object) -> str:
    """Return the text with control characters spelled out, so that a name cannot break a line or drive the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in str(text))


def label(text: str, longest: int = _LONGEST_LABEL) -> str:
    """Fit a user's text on one line of bounded length. The middle is cut, as similar names tend to differ at an end."""
    line = "".join(letter if letter.isprintable() else " " for letter in text)
    return line if len(line) <= longest else f"{line[: longest // 2]}…{line[1 - longest // 2 :]}"
