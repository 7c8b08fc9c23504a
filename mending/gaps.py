"""This module recognises the words that stand for no value, such as a spreadsheet's error cells."""

import re
from collections.abc import Iterator

from fsparity.mending.draft import Draft
from fsparity.mending.recognition import holds_quantities

_ERROR = re.compile(
    r"""\s*(?:
        \#[A-ZА-Я¡¿ÉÑ/0_]{3,}[!?] | \#(?:N/[ADB]|NV|Н/Д|BEZUG|GETTING_DATA) | Err:\d{3}  # spreadsheets, in any language
        | [-+]?(?:nan|NaN|NAN)\(\w*\) | -(?:nan|NaN) | -?1[.,]\#(?:IND|QNAN|SNAN)\d*  # C's printf
        | nan | NaN | NaT | <NA> | \? |  # pandas and Weka, and a cell of spaces
    )\s*""",  # noqa: RUF001
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(
    r"\s*(?:\#+|[-\u2013\u2014.*?]+|None|(?i:n[./]?a\.?|nan|null|nil|missing|unknown)|\\N|0000-00-00[ 0:]*)\s*"
)


def is_gap(word: str) -> bool:
    """Return whether the word stands for no value, if it is found among numbers or dates."""
    return bool(_ERROR.fullmatch(word) or _PLACEHOLDER.fullmatch(word))


def clear_error_cells(draft: Draft) -> Iterator[int]:
    """Make error cells missing. A placeholder such as "-" may be a label, so it is cleared only among quantities."""
    positions = draft.of_kind("text", "categorical")
    errors = set(filter(_ERROR.fullmatch, {word for position in positions for word in draft.words[position]}))
    for position in positions:
        words = draft.words[position]
        gaps = errors.intersection(words) if errors else set()
        if draft.kinds[position] == "text" and (placeholders := set(filter(_PLACEHOLDER.fullmatch, words))):
            others = [word for word in words if word not in placeholders and word not in gaps]
            gaps |= placeholders if holds_quantities(others) else set()
        if gaps := gaps - draft.source.not_missing:
            draft[position] = draft[position].respelled([None if word in gaps else word for word in words])
            yield position
