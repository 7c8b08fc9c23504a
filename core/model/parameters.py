"""A part's named parameter: its default, its limits, its Weka flag and the values that parity tries."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real
from typing import Any, Literal

from fsparity.core.errors import InputError
from fsparity.core.model.weka import Flag, Switch

Params = dict[str, Any]

_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None, "null": None}

LARGEST_INT = 2**31 - 1  # Java's


@dataclass(frozen=True)
class Wholes:
    """Whole numbers for parity to draw, from `least` to `most`, and at most a side of the table plus `beyond`."""

    least: int
    most: int = LARGEST_INT
    side: Literal["rows", "columns"] | None = None
    beyond: int = 0


@dataclass(frozen=True)
class TypicalScores:
    """Tells parity to draw from the evaluator's `typical_scores`."""


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: type
    default: Any
    help: str
    _: KW_ONLY
    choices: tuple[str, ...] = ()
    minimum: float = -math.inf
    maximum: float = LARGEST_INT
    optional: bool = False
    """Whether None is allowed."""
    flag: Flag | Switch | None = None
    native_only: tuple[Any, ...] = ()
    """Values that no original tool can run, and that so have no parity claim."""
    draws: tuple[Any, ...] = ()
    """What parity tries besides the default: plain values, `Wholes` or `TypicalScores`."""
    drawn_up_to_columns: float = math.inf
    """On a wider table the original could not finish with these values."""

    def check(self, value: Any) -> Any:
        """Return `value` as a plain Python value, or raise."""
        if self.kind is object or (value is None and self.optional):
            return value
        plain = value.item() if getattr(value, "shape", None) == () else value
        if not self._accepts(plain):
            raise InputError(f"{self.name}={value!r} is not valid. Give {self.expectation}.")
        return self.kind(plain)

    def parse(self, text: str) -> Any:
        """Read the value from a command line."""
        word = text.strip().lower()
        if word in _WORDS:
            return self.check(_WORDS[word])
        try:
            value = self.kind(word) if self.kind in (int, float) else word
        except ValueError:
            value = text
        return self.check(value)

    def _accepts(self, value: Any) -> bool:
        if self.kind is str:
            return isinstance(value, str) and value in self.choices
        if self.kind is bool or isinstance(value, bool):
            return self.kind is bool and isinstance(value, bool)
        if self.kind is int:
            return isinstance(value, Integral) and self.minimum <= int(value) <= self.maximum
        return isinstance(value, Real) and math.isfinite(value)

    @property
    def expectation(self) -> str:
        if self.kind is str:
            wanted = "one of " + ", ".join(self.choices)
        elif self.kind is int:
            wanted = f"a whole number from {self.minimum:,.0f} to {self.maximum:,.0f}"
        else:
            wanted = "true or false" if self.kind is bool else "a finite number"
        return wanted + (", or None" if self.optional else "")


@dataclass(frozen=True)
class Rule:
    """A parameter that is changed, to `value` if one is named, needs others to have certain values."""

    parameter: str
    needs: Mapping[str, Any]
    message: str
    value: Any = None
    ignored_by_weka: bool = False
    """Whether Weka, given the combination, goes on as if the parameter had not been set."""

    def is_broken_by(self, params: Mapping[str, Any], defaults: Mapping[str, Any]) -> bool:
        given = params.get(self.parameter)
        applies = given != defaults.get(self.parameter) if self.value is None else given == self.value
        return applies and any(params[name] != needed for name, needed in self.needs.items())
