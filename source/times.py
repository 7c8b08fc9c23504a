"""This module reads dates and times as people write them. As in Weka, a method sees milliseconds since 1970."""

import re
from calendar import month_name
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache

Time = date | time | timedelta
"""`Time` covers `datetime` too, which is a subclass of `date`."""

EPOCH = datetime(1970, 1, 1)
MILLISECOND = timedelta(milliseconds=1)

# fmt: off
ZONE_HOURS = {
    "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MET": 1, "MEST": 2, "EET": 2, "EEST": 3,
    "WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "MSK": 3, "PKT": 5, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AWST": 8,
    "ACST": 9.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "HST": -10, "AKST": -9, "AKDT": -8, "PST": -8,
    "PDT": -7, "MST": -7, "MDT": -6, "CST": -6, "CDT": -5, "EST": -5, "EDT": -4, "AST": -4, "ADT": -3, "BRT": -3,
}
# How each month starts in English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH_STARTS = (
    ("jan", "ene", "gen", "jän"), ("feb", "fév", "fev"), ("mar", "mär", "mrz", "maa", "mrt"), ("apr", "avr", "abr"),
    ("may", "mai", "mag", "mei"), ("jun", "juin", "giu"), ("jul", "juil", "lug"), ("aug", "aoû", "ago"),
    ("sep", "set"), ("oct", "okt", "ott", "out"), ("nov",), ("dec", "dez", "déc", "dic"),
)
# fmt: on
_ENGLISH_MONTHS = {spelling.lower() for name in month_name[1:] for spelling in (name, name[:3])} | {"sept"}

# The parsers of pandas and dateutil take codes such as "3A" or "T1" for dates, and settle the order of day and month
# cell by cell. So the spellings that count are listed here.
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:.*)?")
_CLOCK = re.compile(
    r"(?P<day>.*?)(?:^|,? +|(?<=\d)[T:])(?P<hour>\d{1,3}):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?"
    r" ?(?:(?P<half>[AaPp])\.?[Mm]\.?)? ?(?P<zone>Z|[A-Z]{3,4})? ?(?P<offset>[+-]\d\d:?\d\d)?(?P<year> \d{4})?"
)
_DAYS = re.compile(r"(-?\d+) days?")
_YEAR = r"(?:1[5-9]|2\d|99)\d\d"
_YEAR_FIRST = re.compile(rf"({_YEAR})(?:[-/.年년] ?(\d\d?)[-/.月월] ?(\d\d?)[日일.]?|[-/M](\d\d)|年(\d\d?)月)")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.]) ?(\d\d?)\2 ?({_YEAR})|(\d\d?)(/)(\d\d?)/(\d\d)|(\d\d)([-.])(\d\d)\10(\d\d)")
_MONTH_AND_YEAR = re.compile(rf"(\d\d?)/({_YEAR})")
_QUARTER = re.compile(rf"({_YEAR})[- ]?Q([1-4])|Q([1-4])[- /]?({_YEAR})")
_WEEK = re.compile(rf"{_YEAR}-W\d\d")
_PADDING = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |(?<=\d)(?:st|nd|rd|th|er)\b| (?:of|de)(?= )")
_WITH_MONTH_NAME = re.compile(r"(?:(\d{1,4})[-/. ]*)?([^\W\d_]{3,10})(?:[-/., ]*(\d{1,4}))?(?:[-/, ]+(\d{2,4}))?")
_LONGEST = 60
_CENTURY_TURNS_AT = 69  # as in POSIX
_LEAP_YEAR = 2000


def milliseconds(value: Time) -> float:
    """Return the time since 1970, or since midnight for a time of day. A time without a zone counts as UTC."""
    if isinstance(value, timedelta):
        return value / MILLISECOND
    if isinstance(value, time):
        value = datetime.combine(EPOCH, value)
    elif not isinstance(value, datetime):
        value = datetime.combine(value, time())
    return (value - (EPOCH if value.tzinfo is None else EPOCH.replace(tzinfo=UTC))) / MILLISECOND


def read_time(text: str, day_first: bool) -> Time | None:
    """Return the date, time of day or duration that the text spells, or None. `day_first` settles 01/02/2024."""
    if len(text) > _LONGEST:
        return None
    text = " ".join(text.split())
    try:
        if _ISO.fullmatch(text):
            return datetime.fromisoformat(text) if ":" in text else date.fromisoformat(text)
    except ValueError:
        pass  # it may end in "PM" or in the name of a zone
    try:
        clock = _CLOCK.fullmatch(text) if ":" in text else None
        return _read_day(text, day_first) if clock is None else _with_clock(clock, day_first)
    except (ValueError, KeyError, OverflowError):
        return None


def _with_clock(clock: re.Match[str], day_first: bool) -> Time | None:
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] in "Pp")
    since = timedelta(
        hours=hour, minutes=int(clock["minute"]), seconds=float((clock["second"] or "0").replace(",", "."))
    )
    if days := _DAYS.fullmatch(clock["day"]):
        return timedelta(int(days[1])) + since
    if not clock["day"]:
        return since if since.days else (EPOCH + since).time()
    day = _read_day(clock["day"] + (clock["year"] or ""), day_first)
    return day and datetime.combine(day, time(), _zone(clock["zone"], clock["offset"])) + since


def _zone(name: str | None, offset: str | None) -> tzinfo | None:
    if offset:
        return datetime.strptime(offset, "%z").tzinfo
    return None if name is None else timezone(timedelta(hours=0 if name == "Z" else ZONE_HOURS[name]))


@lru_cache(maxsize=4096)  # the timestamps of a long table share few days
def _read_day(text: str, day_first: bool) -> date | None:
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day = [*map(int, filter(None, found.groups())), 1][:3]
        return date(year, month, day)
    if found := _YEAR_LAST.fullmatch(text):
        first, separator, second, last = filter(None, found.groups())
        day, month = map(int, (first, second) if day_first or separator == "." else (second, first))
        return date(_whole_year(last), month, day)
    if found := _MONTH_AND_YEAR.fullmatch(text):
        return date(int(found[2]), int(found[1]), 1)
    if found := _QUARTER.fullmatch(text):
        return date(int(found[1] or found[4]), 3 * int(found[2] or found[3]) - 2, 1)
    if _WEEK.fullmatch(text):
        return date.fromisoformat(text)
    found = _WITH_MONTH_NAME.fullmatch(_PADDING.sub("", text.lower()))
    return found and _with_month_name(*found.groups())


def _with_month_name(before: str | None, name: str, after: str | None, last: str | None) -> date | None:
    month = next((number for number, starts in enumerate(_MONTH_STARTS, 1) if name.startswith(starts)), None)
    numbers = [number for number in (before, after, last) if number]
    has_whole_year = any(re.fullmatch(_YEAR, number) for number in numbers)
    if month is None or not (name in _ENGLISH_MONTHS or (before and after and (has_whole_year or len(name) == 3))):
        return None  # "Set 10" and "Market 2020" are no dates
    if len(numbers) == 2:
        day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        return date(_whole_year(year), month, int(day))
    if len(numbers) != 1:
        return None
    # Excel shows a month as "Dec-11", and a day without its year as "11-Dec".
    is_year = has_whole_year or (after is not None and len(after) == 2)
    return date(_whole_year(numbers[0]), month, 1) if is_year else date(_LEAP_YEAR, month, int(numbers[0]))


def _whole_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (1900 if year >= _CENTURY_TURNS_AT else 2000)
