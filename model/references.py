"""These parameters refer to something: columns, a class, a metric, or splits of the rows."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import TYPE_CHECKING, Any

from fsparity.model.parameters import Parameter
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.plumbing.suggest import choose_from

if TYPE_CHECKING:
    from fsparity.tabular.table import Table

_RANGE = re.compile(r"(first|last|[0-9]+)(?:-(first|last|[0-9]+))?", re.IGNORECASE)


@dataclass(frozen=True)
class ColumnList(Parameter):
    """The value lists features by position or name, or in Weka's words, like "-P 1,3-last", which count the class."""

    @property
    def expectation(self) -> str:
        return "a list of positions or names, or None"

    def check(self, value: Any) -> Any:
        if value is None or (isinstance(value, str) and value.startswith("-P ")):
            return value
        entries = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        if not all(isinstance(entry, str | Integral) and not isinstance(entry, bool) for entry in entries):
            raise InputError(f"{self.name}={quoted(value)} is not valid. Give {self.expectation}.")
        return tuple(str(entry) if isinstance(entry, str) else int(entry) for entry in entries)

    def parse(self, text: str) -> Any:
        if text.lower() == "none" or text.startswith("-P "):
            return text if text.startswith("-P ") else None
        words = filter(None, (word.strip() for word in text.strip("()[] ").split(",")))
        return tuple(int(word) if word.isdecimal() else word for word in words)

    def bound(self, value: Any, table: "Table") -> tuple[int, ...] | None:
        """Return the columns' positions in ascending order."""
        if value is None:
            return None
        columns = (
            self._ranges(value[3:], table) if isinstance(value, str) else (self._find(one, table) for one in value)
        )
        return tuple(sorted(set(columns)))

    def nearest_for(self, value: Any, table: "Table") -> Any:
        try:
            self.bound(value, table)
        except InputError:
            return tuple(column for column in value if isinstance(column, int) and column < table.n_features) or (0,)
        return value

    def from_weka(self, text: str) -> Any:
        if text and not all(_RANGE.fullmatch(part.strip()) for part in text.split(",")):
            raise ValueError(text)
        return f"-P {text}" if text else None

    def to_weka(self, value: Any, table: "Table | None") -> Any:
        if value is None or isinstance(value, str):
            return value and value[3:]
        assert table is not None
        attributes = [*map(table.attribute_of, self.bound(value, table) or ())] or [table.target_attribute]
        return ",".join(str(attribute + 1) for attribute in attributes)

    def _find(self, column: int | str, table: "Table") -> int:
        if isinstance(column, int) and 0 <= column < table.n_features:
            return column
        if column not in table.features:
            raise InputError(
                f"{self.name} names the unknown column {column!r}. Give positions from 0 to {table.n_features - 1}, "
                f"or names. {choose_from(column, table.features)}"
            )
        return table.features.index(column)

    def _ranges(self, text: str, table: "Table") -> Iterable[int]:
        target = table.target_attribute
        return (at - (at > target) for at in attributes_in(text, table.n_features + 1) if at != target)


def attributes_in(text: str, n_attributes: int, flag: str = "-P") -> list[int]:
    """Return the positions, from 0, that a list of Weka's such as "1,3-last" names, in its order."""
    attributes: list[int] = []
    for part in text.split(","):
        words = filter(None, found.groups()) if (found := _RANGE.fullmatch(part.strip().lower())) else ["0"]
        ends = [1 if word == "first" else n_attributes if word == "last" else int(word) for word in words]
        if not 1 <= min(ends) <= max(ends) <= n_attributes:
            raise InputError(f"{flag} {text} is not valid for this table. Give attributes from 1 to {n_attributes}.")
        attributes += range(min(ends) - 1, max(ends))
    return attributes


@dataclass(frozen=True)
class ClassLabel(Parameter):
    """The value names a class by its label, or in Weka's words, such as "-IRClass 2", which count from 1."""

    @property
    def expectation(self) -> str:
        return "a class's label, or None"

    def check(self, value: Any) -> Any:
        plain = value.item() if getattr(value, "shape", None) == () else value
        return None if plain is None else str(int(plain) if isinstance(plain, float) and plain.is_integer() else plain)

    def parse(self, text: str) -> Any:
        return None if text == "None" else text

    def bound(self, value: Any, table: "Table") -> int | None:
        """Return the class's position."""
        if value is None:
            return None
        label = value.removeprefix("-IRClass ")
        if label != value and label.isdecimal():
            if 1 <= int(label) <= table.n_classes:
                return int(label) - 1
        elif label in table.classes:
            return table.classes.index(label)
        raise InputError(f"{self.name} names the unknown class {label!r}. {choose_from(label, table.classes)}")

    def nearest_for(self, value: Any, table: "Table") -> Any:
        try:
            self.bound(value, table)
        except InputError:
            return "-IRClass 2"
        return value

    def from_weka(self, text: str) -> Any:
        return f"-IRClass {text}" if text.isdecimal() else text or None

    def to_weka(self, value: Any, table: "Table | None") -> Any:
        if isinstance(value, str) and table is None:
            return value.removeprefix("-IRClass ")
        position = self.bound(value, table) if isinstance(value, str) and table is not None else value
        return None if position is None else position + 1


@dataclass(frozen=True)
class Scoring(Parameter):
    """The value is one of `choices`, an alias for one of them, a scikit-learn scorer, or such a scorer's name."""

    aliases: Mapping[str, str] = field(default_factory=dict, kw_only=True)

    @property
    def expectation(self) -> str:
        return f"one of {', '.join(self.choices)}, or a scikit-learn scoring"

    def check(self, value: Any) -> Any:
        if value is None:
            return self.default
        if not (callable(value) or isinstance(value, str)):
            raise InputError(f"{self.name}={quoted(value)} is not valid. Give {self.expectation}.")
        if not (callable(value) or value in (*self.choices, *self.aliases)):
            from sklearn.metrics import get_scorer_names

            if value not in (known := [*self.choices, *get_scorer_names()]):
                raise InputError(f"Unknown {self.name} {quoted(value)}. {choose_from(value, known)}")
        return value if callable(value) else self.aliases.get(value, value)

    def from_weka(self, text: str) -> Any:
        return super().from_weka(text.upper())


@dataclass(frozen=True)
class Splits(Parameter):
    """The value is scikit-learn's `cv`: a number of folds, a splitter, or pairs of training rows and held-out rows."""

    @property
    def expectation(self) -> str:
        return "2 or more folds, a scikit-learn splitter, a list of (train, test) pairs, or None"

    def check(self, value: Any) -> Any:
        if isinstance(value, Integral) and int(value) >= 2:
            return int(value)
        if value is None or (hasattr(value, "get_n_splits") and not isinstance(value, type)):
            return value
        if isinstance(value, Iterable) and not isinstance(value, str) and (pairs := list(value)):
            return pairs
        raise InputError(f"{self.name}={quoted(value)} is not valid. Give {self.expectation}.")

    def parse(self, text: str) -> Any:
        return self.check(None if text.lower() == "none" else int(text) if text.isdecimal() else text)
