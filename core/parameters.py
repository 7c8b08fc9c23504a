"""A method's named parameter: its default, its limits and how it is read from text."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from fsparity.core.errors import InputError

Params = dict[str, Any]

_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None, "null": None}


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: type
    default: Any
    help: str
    choices: tuple[str, ...] = ()
    minimum: float = -math.inf
    maximum: float = 2**31 - 1  # Java's largest int
    optional: bool = False
    """Whether None is allowed."""

    def check(self, value: Any) -> Any:
        """Return `value` as a plain Python value, or raise."""
        if self.kind is object or (value is None and self.optional):
            return value
        plain = value.item() if getattr(value, "shape", None) == () else value
        if not self._accepts(plain):
            raise InputError(f"{self.name}={value!r} is not valid. Give {self._expectation()}.")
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

    def _expectation(self) -> str:
        if self.kind is str:
            wanted = "one of " + ", ".join(self.choices)
        elif self.kind is int:
            wanted = f"a whole number from {self.minimum:,.0f} to {self.maximum:,.0f}"
        else:
            wanted = "true or false" if self.kind is bool else "a finite number"
        return wanted + (", or None" if self.optional else "")
