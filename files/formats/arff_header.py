"""This module reads the declarations above an ARFF file's @data."""

from collections.abc import Iterator
from dataclasses import dataclass

from fsparity.files.formats.arff_dates import ISO_PATTERN
from fsparity.files.formats.arff_syntax import CLOSE, OPEN, as_written
from fsparity.files.limits import check_size
from fsparity.files.request import Declared
from fsparity.files.text.cells import Row
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.source.model import Levels
from fsparity.source.numerals import NumberReader
from fsparity.tabular.weights import LARGEST_WEIGHT

_NUMBERS = NumberReader(None, ())


@dataclass(frozen=True, slots=True)
class Attribute:
    name: str
    kind: str
    """The kind is numeric, nominal, date, string or relational."""
    levels: Levels = ()
    date_pattern: str = ISO_PATTERN


def read_header(lines: Iterator[Row]) -> tuple[list[Attribute], Declared | None]:
    """Consume the lines up to @data. A KEEL file also declares its inputs and outputs there."""
    attributes: list[Attribute] = []
    roles: dict[str, set[str]] = {}
    depth = 0  # of relational attributes, whose own attributes are not columns
    for number, words in lines:
        keyword = words[0].lower()
        if keyword == "@data" and attributes and len(words) == 1:
            return attributes, _declared(attributes, roles) if roles else None
        if keyword == "@attribute" and len(words) >= 3:
            attribute = _attribute(number, as_written(words[1]), words[2:])
            if depth == 0:
                attributes.append(attribute)
                check_size(1, len(attributes))
            depth += attribute.kind == "relational"
        elif keyword == "@end" and depth:
            depth -= 1
        elif keyword.rstrip("s") in ("@input", "@output"):
            roles[keyword.rstrip("s")] = set(words[1:])
        elif keyword != "@relation":
            raise InputError(
                f"Line {number} starts with {quoted(as_written(words[0]))} where ARFF needs '@attribute NAME TYPE' "
                "or, after those, '@data' alone. Correct it, or give the file the ending of its format."
            )
    raise InputError("The ARFF file has no @data line, so it may be cut short. Save or fetch it again.")


def _declared(attributes: list[Attribute], roles: dict[str, set[str]]) -> Declared:
    names = [attribute.name for attribute in attributes]
    return Declared(
        targets=[column for column, name in enumerate(names) if name in roles.get("@output", ())],
        aside=[column for column, name in enumerate(names) if name not in roles.get("@input", (name,))],
    )


def split_weight(words: list[str], owner: str) -> tuple[list[str], float]:
    """Return the words without a closing weight in braces, and that weight, or else 1."""
    if len(words) < 4 or words[-1] != CLOSE or words[-3] != OPEN:
        return words, 1.0
    weight = _NUMBERS.read(words[-2])
    if weight is None or not 0 <= weight <= LARGEST_WEIGHT:
        raise InputError(
            f"{owner} has the weight {quoted(as_written(words[-2]))}. Write a number from 0 to {LARGEST_WEIGHT:g}."
        )
    return words[:-3], weight


def _attribute(number: int, name: str, declaration: list[str]) -> Attribute:
    place = f"Attribute {quoted(name)} in line {number}"
    (kind, *details), weight = split_weight(declaration, place)
    if weight != 1:
        raise InputError(f"{place} has the weight {weight:g}, and only rows can have one. Remove it, with its braces.")
    if kind == OPEN:
        levels = tuple(map(as_written, details[:-1]))
        if details[-1:] != [CLOSE]:
            raise InputError(f"{place} does not end its values with a brace. Close them on the same line.")
        if len(set(levels)) < len(levels):
            raise InputError(f"{place} declares a value twice. Declare each once, in quotes if it holds a space.")
        return Attribute(name, "nominal", levels)
    kind = kind.lower()
    if kind.partition("[")[0] in ("numeric", "real", "integer"):  # a range may follow, which Weka ignores
        return Attribute(name, "numeric")
    if kind == "date" and details:
        return Attribute(name, kind, date_pattern=details[0])
    if kind in ("date", "string", "relational"):
        return Attribute(name, kind)
    raise InputError(
        f"{place} has the unknown type {quoted(as_written(kind))}. "
        "Use numeric, date, string or {values}, and quote a name that holds a space."
    )
