"""This module writes ARFF. Numbers keep their digits, dates stay dates, and levels and classes stand as declared."""

from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import repeat
from pathlib import Path
from typing import Any

from fsparity.files.excerpt import Excerpt, Heading
from fsparity.files.formats.arff_dates import ISO_PATTERN
from fsparity.files.formats.arff_syntax import quote
from fsparity.files.spelling import as_numeral
from fsparity.files.text.lines import create_text
from fsparity.source.times import EPOCH, Time

_Spell = Callable[[Any, float], str]


def write_arff(excerpt: Excerpt, path: Path) -> None:
    patterns = _date_patterns(excerpt)
    kinds, spellers = zip(*(_attribute(one, patterns.get(at)) for at, one in enumerate(excerpt.headings)), strict=True)
    with create_text(path) as stream:
        stream.write("@relation fsparity\n\n")
        stream.writelines(f"@attribute {quote(name)} {kind}\n" for name, kind in zip(excerpt.names, kinds, strict=True))
        stream.write("\n@data\n")
        stream.writelines(map(str.__add__, _lines(excerpt, spellers), _endings(excerpt)))


def _endings(excerpt: Excerpt) -> Iterator[str]:
    """Return the end of each line of data, which holds the row's weight unless that is 1."""
    weights = repeat(1.0) if excerpt.weights is None else excerpt.weights.tolist()
    return ("\n" if weight == 1 else f",{{{as_numeral(weight, weight)}}}\n" for weight in weights)


def _lines(excerpt: Excerpt, spellers: tuple[_Spell, ...]) -> Iterator[str]:
    """Return the lines of data. Rows that were sparse stay sparse."""

    def spelled(column: int, cell: Any, number: float) -> str:
        return "?" if number != number else spellers[column](cell, number)

    dense = (",".join([spelled(at, *cell) for at, cell in enumerate(row)]) for row in excerpt.rows())
    sparse = (
        "{" + ",".join([f"{at} {spelled(at, *cell)}" for at, cell in row.items()]) + "}"
        for row in excerpt.stored_rows()
    )
    if excerpt.sparse_rows.all() or not excerpt.sparse_rows.any():
        return sparse if excerpt.sparse_rows.any() else dense
    return (
        one if is_sparse else other for is_sparse, one, other in zip(excerpt.sparse_rows, sparse, dense, strict=True)
    )


def _attribute(heading: Heading, pattern: str | None) -> tuple[str, _Spell]:
    """Return a column's declaration, and the function that spells its cells."""
    if heading.levels:
        levels = [*map(quote, heading.levels)]
        return "{" + ",".join(levels) + "}", lambda _, code: levels[int(code)]
    if pattern is None:
        return "numeric", as_numeral
    if heading.date_pattern:
        return f"date {quote(pattern)}", lambda cell, _: quote(cell)
    return f'date "{pattern}"', lambda cell, number: _in_pattern(heading.time_of(cell, number), pattern)


def _date_patterns(excerpt: Excerpt) -> dict[int, str]:
    """Find for each column of dates the shortest pattern that loses nothing. Durations are numbers."""
    patterns = {at: one.date_pattern for at, one in enumerate(excerpt.headings) if one.is_time and one.date_pattern}
    needs: dict[int, set[str]] = {at: set() for at, one in enumerate(excerpt.headings) if one.is_time}
    needs = {at: found for at, found in needs.items() if at not in patterns}
    for row in excerpt.rows() if needs else ():
        for at, found in needs.items():
            cell, number = row[at]
            if number == number:
                found |= _fields_of(excerpt.headings[at].time_of(cell, number))
    for at, found in needs.items():
        if "duration" not in found:
            start = ISO_PATTERN if {"day", "clock"} <= found else "HH:mm:ss" if "clock" in found else "yyyy-MM-dd"
            patterns[at] = start + ".SSS" * ("fraction" in found) + "XXX" * ("zone" in found)
    return patterns


def _fields_of(value: Time) -> set[str]:
    has = {
        "duration": isinstance(value, timedelta),
        "day": isinstance(value, date),
        "clock": isinstance(value, datetime | time),
        "fraction": getattr(value, "microsecond", 0) > 0,
        "zone": isinstance(value, datetime) and value.tzinfo is not None,
    }
    return {field for field, is_there in has.items() if is_there}


def _in_pattern(value: Time, pattern: str) -> str:
    assert not isinstance(value, timedelta)
    if "HH" not in pattern:
        return value.isoformat()
    if not isinstance(value, datetime):
        value = datetime.combine(EPOCH, value) if isinstance(value, time) else datetime.combine(value, time())
    value = value.replace(tzinfo=value.tzinfo or UTC) if "X" in pattern else value
    text = datetime.isoformat(value, timespec="milliseconds" if "S" in pattern else "seconds")
    return text if "y" in pattern else text.partition("T")[2]
