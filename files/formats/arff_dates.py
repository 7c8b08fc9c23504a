"""This module reads ARFF's dates, whose patterns are those of Java's SimpleDateFormat."""

import re
from datetime import UTC, datetime, timedelta
from functools import cache

from fsparity.source.times import EPOCH, ZONE_HOURS

ISO_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"

_FIELD = re.compile(r"'([^']*)'|(([A-Za-z])\3*)|(.)", re.DOTALL)
_BY_RUN = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEEE": "%A"}
_BY_LETTER = dict(zip("yMdDEaHhmsSzZX", (f"%{code}" for code in "YmdjapHIMSfzzz"), strict=True))
_ZONE = re.compile(
    rf"GMT(?P<sign>[+-])(?P<hours>\d\d?):(?P<minutes>\d\d)|(?<![A-Za-z])(?:{'|'.join(ZONE_HOURS)})\b", re.I
)


def read_date(date: str, pattern: str) -> datetime:
    """Read a date in a pattern, or raise `ValueError`."""
    date = _ZONE.sub(_as_offset, date) if any(field[2] in ("z", "Z") for field in _FIELD.findall(pattern)) else date
    try:
        return datetime.strptime(date, _strptime_format(pattern))
    except (KeyError, re.error) as error:
        raise ValueError(f"unsupported pattern {pattern!r}") from error


def write_date(milliseconds: float, pattern: str) -> str:
    """Spell a date as Java does. If the pattern shows a time zone, that is the machine's."""
    fields = _FIELD.findall(pattern)
    date = EPOCH.replace(tzinfo=UTC) + timedelta(milliseconds=milliseconds)
    date = date.astimezone() if any(letter in ("z", "Z", "X") for _, _, letter, _ in fields) else date
    return "".join(_spelled(date, run) if run else literal or other or "'" for literal, run, _, other in fields)


def _spelled(date: datetime, run: str) -> str:
    if run[0] == "X":
        offset = f"{date:%z}"
        return (offset[:3], offset, f"{offset[:3]}:{offset[3:]}")[min(len(run), 3) - 1] if date.utcoffset() else "Z"
    text = date.strftime("%Z" if run[0] == "z" else _BY_RUN.get(run) or _BY_LETTER[run[0]])
    return str(int(text[:3] if run[0] == "S" else text)).zfill(len(run)) if text.isdecimal() else text


def start_of_1970(pattern: str) -> str:
    """Spell the date that a sparse row leaves out."""
    return EPOCH.replace(tzinfo=UTC).strftime(_strptime_format(pattern))


def _as_offset(zone: re.Match[str]) -> str:
    """Spell a time zone as an offset. As in Java, a zone's name stands for one offset all year."""
    if zone["sign"]:
        return f"{zone['sign']}{zone['hours']:0>2}{zone['minutes']}"
    hours = ZONE_HOURS[zone[0].upper()]
    return f"{int(hours):+03}{int(hours % 1 * 60):02}"


@cache
def _strptime_format(pattern: str) -> str:
    return "".join(
        (_BY_RUN.get(run) or _BY_LETTER[letter]) if run else (literal or other or "'").replace("%", "%%")
        for literal, run, letter, other in _FIELD.findall(pattern)
    )
