"""A part's named parameter: its default, its limits, its Weka flag and the values that parity tries."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Literal

from fsparity.model.weka import Flag, Switch
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted

if TYPE_CHECKING:
    from fsparity.tabular.table import Table

Params = dict[str, Any]

_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None, "null": None}

LARGEST_INT = 2**31 - 1  # Java's


@dataclass(frozen=True)
class Wholes:
    """Whole numbers for parity to draw, from `least` to `most`, and at most a side of the table plus `beyond`."""

    least: int
    most: int = LARGEST_INT
    side: Literal["rows", "labelled rows", "columns"] | None = None
    beyond: int = 0

    @property
    def within_columns(self) -> bool:
        return self.side == "columns" and self.beyond <= 0


@dataclass(frozen=True)
class TypicalScores:
    """Tells parity to draw from the evaluator's `typical_scores`."""


@dataclass(frozen=True)
class SomeColumns:
    """Tells parity to draw a few of the table's columns."""


@dataclass(frozen=True)
class AnyClass:
    """Tells parity to draw one of the table's classes."""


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
    exclusive: bool = False
    """Whether a fraction may not equal its bounds."""
    even: bool = False
    optional: bool = False
    """Whether None is allowed."""
    flag: Flag | Switch | None = None
    native_only: tuple[Any, ...] = ()
    """Values that no original tool can run, and that so have no parity claim."""
    is_ours: bool = False
    """Whether the originals lack it, so that every value but the default is native only."""
    draws: tuple[Any, ...] = ()
    """What parity tries besides the default: plain values, or the markers above."""
    drawn_up_to_columns: float = math.inf
    """On a wider table the original could not finish with these values."""
    cuts_ranking: bool = False
    """Whether it only shortens a ranking. Studies and cross-validation need the whole one."""

    def check(self, value: Any) -> Any:
        """Return `value` as a plain Python value, or raise."""
        if self.kind is object or (value is None and self.optional):
            return value
        plain = value.item() if getattr(value, "shape", None) == () else value
        if not self._accepts(plain):
            raise InputError(f"{self.name}={quoted(value)} is not valid. Give {self.expectation}.")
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

    def is_in_original(self, value: Any) -> bool:
        if self.is_ours:
            return value is self.default
        return not self.choices or (value in self.choices and value not in self.native_only)

    def stands_for(self, value: Any) -> Params:
        """If the value is another name for a setting, that setting. It overrides no other parameter that is given."""
        return {}

    def bound(self, value: Any, table: "Table") -> Any:
        """The checked value in the form that the part's code takes, where that depends on the table."""
        return value

    def nearest_for(self, value: Any, table: "Table") -> Any:
        """The value, or one like it that suits a table other than the one it was meant for."""
        limits = [table.n_features + one.beyond for one in self.draws if isinstance(one, Wholes) and one.within_columns]
        return min(value, *limits) if limits and value is not None else value

    def from_weka(self, text: str) -> Any:
        """The value that follows the flag. Raises `ValueError` or `KeyError`."""
        assert isinstance(self.flag, Flag)
        value = self.flag.codes[text] if self.flag.codes else self.kind(text)
        return None if self.optional and self.flag.is_unset(value) else value

    def to_weka(self, value: Any, table: "Table | None") -> Any:
        """The value, bound or not, as its flag should write it."""
        return value

    def _accepts(self, value: Any) -> bool:
        if self.kind is str:
            return isinstance(value, str) and value in self.choices
        if self.kind is bool or isinstance(value, bool):
            return self.kind is bool and isinstance(value, bool)
        if self.kind is int:
            whole = isinstance(value, Integral) and not (self.even and int(value) % 2)
            return whole and self.minimum <= int(value) <= self.maximum
        if not (isinstance(value, Real) and math.isfinite(value)):
            return False
        on_bound = self.exclusive and value in (self.minimum, self.maximum)
        return self.minimum == -math.inf or (self.minimum <= float(value) <= self.maximum and not on_bound)

    @property
    def expectation(self) -> str:
        if self.kind is str:
            wanted = "one of " + ", ".join(self.choices)
        elif self.kind is int:
            wanted = f"{'an even' if self.even else 'a whole'} number from {self.minimum:,.0f} to {self.maximum:,.0f}"
        elif self.minimum > -math.inf:
            wanted = f"a number {'between' if self.exclusive else 'from'} {self.minimum:,.0f} "
            wanted += f"{'and' if self.exclusive else 'to'} {self.maximum:,.0f}"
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
        return applies and not matches(self.needs, params)


def matches(conditions: Mapping[str, Any], params: Mapping[str, Any]) -> bool:
    """A condition is a value, a set of values, or a function that tests the value."""
    for name, wanted in conditions.items():
        value = params.get(name)
        if not (wanted(value) if callable(wanted) else value in wanted if isinstance(wanted, set) else value == wanted):
            return False
    return True
