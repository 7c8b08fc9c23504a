"""ARFF's dates, whose patterns are those of Java's SimpleDateFormat."""

import re
from datetime import UTC, datetime, timedelta
from functools import cache

ISO_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"

_FIELD = re.compile(r"'([^']*)'|(([A-Za-z])\3*)|(.)", re.DOTALL)
_BY_RUN = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEEE": "%A"}
_BY_LETTER = dict(zip("yMdDEaHhmsSzZX", (f"%{code}" for code in "YmdjapHIMSfZzz"), strict=True))
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def milliseconds(date: str, pattern: str) -> float:
    """The time since 1970, as Weka holds it; in UTC unless the date names a zone. Raises ValueError."""
    try:
        moment = datetime.strptime(date, _strptime_format(pattern))
    except (KeyError, re.error) as error:
        raise ValueError(f"unsupported pattern {pattern!r}") from error
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) / timedelta(milliseconds=1)


@cache
def _strptime_format(pattern: str) -> str:
    return "".join(
        (_BY_RUN.get(run) or _BY_LETTER[letter]) if run else (literal or other or "'").replace("%", "%%")
        for literal, run, letter, other in _FIELD.findall(pattern)
    )
