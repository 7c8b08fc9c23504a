"""ARFF's dates, whose patterns are those of Java's SimpleDateFormat."""

import re
from datetime import UTC, datetime, timedelta
from functools import cache

ISO_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"

_FIELD = re.compile(r"'([^']*)'|(([A-Za-z])\3*)|(.)", re.DOTALL)
_BY_RUN = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEEE": "%A"}
_BY_LETTER = dict(zip("yMdDEaHhmsSzZX", (f"%{code}" for code in "YmdjapHIMSfzzz"), strict=True))
# fmt: off
_ZONE_HOURS = {
    "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MET": 1, "MEST": 2, "EET": 2, "EEST": 3,
    "WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "MSK": 3, "PKT": 5, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AWST": 8,
    "ACST": 9.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "HST": -10, "AKST": -9, "AKDT": -8, "PST": -8,
    "PDT": -7, "MST": -7, "MDT": -6, "CST": -6, "CDT": -5, "EST": -5, "EDT": -4, "AST": -4, "ADT": -3, "BRT": -3,
}
# fmt: on
_ZONE = re.compile(
    rf"GMT(?P<sign>[+-])(?P<hours>\d\d?):(?P<minutes>\d\d)|(?<![A-Za-z])(?:{'|'.join(_ZONE_HOURS)})\b", re.I
)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def milliseconds(date: str, pattern: str) -> float:
    """The time since 1970, as Weka holds it; in UTC unless the date names a zone. Raises ValueError."""
    date = _ZONE.sub(_as_offset, date) if any(field[2] in ("z", "Z") for field in _FIELD.findall(pattern)) else date
    try:
        moment = datetime.strptime(date, _strptime_format(pattern))
    except (KeyError, re.error) as error:
        raise ValueError(f"unsupported pattern {pattern!r}") from error
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) / timedelta(milliseconds=1)


def _as_offset(zone: re.Match[str]) -> str:
    """As in Java, a name stands for one offset all year."""
    if zone["sign"]:
        return f"{zone['sign']}{zone['hours']:0>2}{zone['minutes']}"
    hours = _ZONE_HOURS[zone[0].upper()]
    return f"{int(hours):+03}{int(hours % 1 * 60):02}"


@cache
def _strptime_format(pattern: str) -> str:
    return "".join(
        (_BY_RUN.get(run) or _BY_LETTER[letter]) if run else (literal or other or "'").replace("%", "%%")
        for literal, run, letter, other in _FIELD.findall(pattern)
    )
