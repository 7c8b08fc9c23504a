"""In Orange's tab-separated files, two lines under the names give each column's type and role."""

import re
from collections.abc import Iterable
from itertools import islice

from fsparity.files.request import Declared

DECLARING_LINES = (2, 3)

_NOMINAL = re.compile(r"discrete|d|[^\t]+ [^\t]+")
_KNOWN_TYPE = re.compile(r"continuous|discrete|string|text|time|[cdst]")
_ROLE = re.compile(r"(?:\s*(?:class|meta|ignore|weight|[cmiw]\b|\w+=\S*))*\s*")


def declared_by_orange(lines: Iterable[str]) -> Declared | None:
    """Return what the top of the file declares, or None if it is not Orange's."""
    top = [[cell.strip() for cell in line.rstrip("\r\n").split("\t")] for line in islice(lines, max(DECLARING_LINES))]
    if len(top) < max(DECLARING_LINES):
        return None
    names, types, roles = top
    are_types = all(not word or _KNOWN_TYPE.fullmatch(word) or _NOMINAL.fullmatch(word) for word in types)
    has_shape = len(names) == len(types) >= max(2, len(roles)) and any(map(_KNOWN_TYPE.fullmatch, types))
    if not (has_shape and are_types and all(map(_ROLE.fullmatch, roles))):
        return None

    def marked(*words: str) -> list[int]:
        return [column for column, role in enumerate(roles) if not {*words}.isdisjoint(role.split())]

    return Declared(
        targets=marked("class", "c"),
        aside=marked("meta", "m", "ignore", "i", "weight", "w"),
        nominal=[column for column, word in enumerate(types) if _NOMINAL.fullmatch(word)],
    )
