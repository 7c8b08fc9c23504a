"""This module reads what a column's name says about it. A name never decides alone: the cells must agree with it."""

import re
from collections.abc import Sequence

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+|\d+|#")
_ID_WORD = "id|ids|uid|uuid|guid|identifier"
_NUMBER_WORD = "no|nr|num|number|key|code|ref"
_SUBJECT = "patient|subject|participant|respondent|customer|client|user|member|employee|student|passenger|person"
_ITEM = "sample|specimen|record|row|case|order|account|invoice|transaction|policy|ticket|serial|phone|sl|s|obs"
_OF_AN_ID = re.compile(
    rf"(?:.* )?(?:{_ID_WORD})|id .*|(?:.* )?(?:{_SUBJECT}|{_ITEM})(?: code)? ?(?:{_ID_WORD}|{_NUMBER_WORD}|#)"
    rf"|index|idx|row|row ?names?|unnamed 0|no|nr|#|key|serial|{_SUBJECT}"
)
_OF_A_SUBJECT = re.compile(rf"(?:.* )?(?:{_SUBJECT}) ?(?:{_ID_WORD}|{_NUMBER_WORD}|#)")
_STUDIED = f"{_SUBJECT}|subj|individual|volunteer|donor|animal|mouse|rat|speaker|writer"
_OF_WHOM_ROWS_ARE_ABOUT = re.compile(
    rf"id|pid|(?:{_STUDIED})(?: name)?"
    rf"|(?:.* )?(?:{_STUDIED}|sample|specimen|case|family|household) ?(?:{_ID_WORD}|{_NUMBER_WORD}|#)"
)
_HINT_OF_AN_ID = re.compile(rf"id|no|nr|num|key|code|ref|#|index|row|unnamed|serial|{_SUBJECT}", re.IGNORECASE)
_WITHOUT_DIGITS = str.maketrans("", "", "0123456789")
# fmt: off
_QUANTITIES = frozenset({
    "dose", "dosage", "dosis", "concentration", "conc", "dilution", "exposure", "level", "intensity", "amount",
    "quantity", "count", "size", "age", "time", "t", "date", "duration", "tenure", "experience", "second", "sec",
    "minute", "min", "hour", "day", "week", "month", "quarter", "year", "period", "step", "epoch", "cycle",
    "temperature", "temp", "pressure", "humidity", "speed", "velocity", "rate", "frequency", "wavelength", "voltage",
    "current", "power", "load", "force", "angle", "degree", "weight", "mass", "height", "length", "width", "depth",
    "distance", "altitude", "radius", "diameter", "area", "volume", "price", "cost", "income", "salary", "score",
    "rank", "percent", "percentile", "pct", "mg", "g", "kg", "ml", "mm", "cm", "km", "ms", "hz", "ppm", "generation",
})
# fmt: on


def may_name_ids(names: Sequence[str]) -> list[int]:
    """Return the positions of the names that may be ids'. Millions of numbered names are looked at as one."""
    stems = "\0".join(names).translate(_WITHOUT_DIGITS).split("\0")
    stems = stems if len(stems) == len(names) else list(names)
    hinting = set(filter(_HINT_OF_AN_ID.search, set(stems)))
    return [position for position, stem in enumerate(stems) if stem in hinting] if hinting else []


def names_an_id(name: str) -> bool:
    return _OF_AN_ID.fullmatch(" ".join(_words(name))) is not None


def names_a_subject(name: str) -> bool:
    """Return whether the name is that of a person's id. One person may have several rows."""
    return _OF_A_SUBJECT.fullmatch(" ".join(_words(name))) is not None


def names_whom_rows_are_about(name: str) -> bool:
    """Return whether a column's name suggests that rows with the same value are about one person, animal or sample."""
    return _OF_WHOM_ROWS_ARE_ABOUT.fullmatch(" ".join(_words(name))) is not None


def names_a_quantity(name: str) -> bool:
    return any(word in _QUANTITIES or word.removesuffix("s") in _QUANTITIES for word in _words(name))


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]
