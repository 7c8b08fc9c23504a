"""This module recognises dates and times that are held as text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fsparity.mending.draft import TARGET, Draft
from fsparity.mending.ids import has_too_many_levels
from fsparity.mending.quantities import slip
from fsparity.mending.recognition import is_time, mostly
from fsparity.plumbing.arrays import Floats, Mask
from fsparity.plumbing.errors import InputError
from fsparity.source.times import milliseconds, read_time
from fsparity.tabular.targets import looks_continuous

_FEW_DATES = 10
_MOST_SLIPS = 0.2


class _Readings(NamedTuple):
    """These are the milliseconds of a column's words, read day first and month first. A word that is no time is NaN."""

    by_day: Floats
    by_month: Floats
    occurs: Mask

    @property
    def day_first(self) -> bool | None:
        """Return whether more of the words can be read day first than month first, or None in a tie."""
        by_day, by_month = (np.isnan(reading).sum() for reading in (self.by_day, self.by_month))
        return None if by_day == by_month else bool(by_day < by_month)


def read_dates(draft: Draft) -> Iterator[int]:
    found = {position: _readings(draft, position) for position in _candidates(draft)}
    shown = {readings.day_first for readings in found.values()} - {None}
    if draft.day_first is None and len(shown) == 1:
        draft.day_first = shown.pop()  # one column settles it for the others
    for position, readings in found.items():
        day_first = draft.day_first if readings.day_first is None else readings.day_first
        times = readings.by_day if day_first else readings.by_month
        strays, n_words = np.flatnonzero(np.isnan(times) & readings.occurs), int(readings.occurs.sum())
        if len(strays) and (n_words <= _FEW_DATES or len(strays) > _MOST_SLIPS * n_words):
            continue
        if len(strays):
            raise slip(draft, position, draft.words[position][strays[0]], "dates")
        times = _in_the_only_order(draft, position, readings) if day_first is None else times
        draft[position] = draft[position].with_numbers(times.tolist(), "numbers" if position == TARGET else "times")
        yield position


def _candidates(draft: Draft) -> Iterator[int]:
    """Yield the columns that may hold dates.

    Declared levels stay levels unless there are too many of them, and a target of a few dates stays classes.
    """
    for position in draft.of_kind("text", "levels"):
        words, wanted = draft.words[position], draft.source.target_type
        if position == TARGET:
            is_open = wanted == "auto" and draft.kinds[position] == "text"
            may_be = wanted == "numeric" or (is_open and looks_continuous(len(words), draft.source.n_rows, False))
        else:
            may_be = draft.kinds[position] == "text" or has_too_many_levels(draft, position)
        if may_be and mostly(words, is_time):
            yield position


def _readings(draft: Draft, position: int) -> _Readings:
    by_day, by_month = (
        np.array([np.nan if time is None else milliseconds(time) for time in times])
        for day_first in (True, False)
        for times in [(read_time(word, day_first) for word in draft.words[position])]
    )
    return _Readings(by_day, by_month, draft.counts(position) > 0)


def _in_the_only_order(draft: Draft, position: int, readings: _Readings) -> Floats:
    """Choose between day first and month first where no day is above 12, or raise.

    If both readings sort the dates alike, the more evenly spaced one wins, as for the firsts of several months.
    """
    by_day, by_month = readings.by_day[readings.occurs], readings.by_month[readings.occurs]
    if np.array_equal(by_day.argsort(kind="stable"), by_month.argsort(kind="stable")):
        return min(readings.by_day, readings.by_month, key=lambda times: _unevenness(times[readings.occurs]))
    word = draft.words[position][int(np.argmax(readings.occurs & (readings.by_day != readings.by_month)))]
    remedy = "Give --day-first or --month-first" if draft.source.is_file else "Convert it with pandas.to_datetime"
    raise InputError(
        f"{draft.found_at(position, word)}, and no date there shows whether the day or the month comes first. {remedy}."
    )


def _unevenness(times: Floats) -> float:
    steps = np.diff(np.sort(times))
    return float(steps.max() / steps.mean()) if steps.any() else 0.0
