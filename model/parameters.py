"""A parameter of a part declares its default, its limits, its Weka flag and the values that parity tries."""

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
    """Parity draws whole numbers from `least` to `most`, and no larger than the table's `side` plus `beyond`."""

    least: int
    most: int = LARGEST_INT
    side: Literal["rows", "labelled rows", "columns"] | None = None
    beyond: int = 0

    @property
    def within_columns(self) -> bool:
        return self.side == "columns" and self.beyond <= 0


@dataclass(frozen=True)
class TypicalScores:
    """This marker tells parity to draw from the evaluator's `typical_scores`."""


@dataclass(frozen=True)
class SomeColumns:
    """This marker tells parity to draw a few of the table's columns."""


@dataclass(frozen=True)
class AnyClass:
    """This marker tells parity to draw one of the table's classes."""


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
    """If this is true, a float may not equal its bounds."""
    even: bool = False
    optional: bool = False
    """If this is true, None is allowed."""
    flag: Flag | Switch | None = None
    native_only: tuple[Any, ...] = ()
    """No original tool can run these values, so they have no parity claim."""
    is_ours: bool = False
    """If this is true, the originals lack the parameter, so every value but the default is native only."""
    draws: tuple[Any, ...] = ()
    """Parity tries these besides the default. Each is a plain value, or one of the markers above."""
    drawn_up_to_columns: float = math.inf
    """Parity tries `draws` on no wider table, as the original could not finish there."""
    cuts_ranking: bool = False
    """This is true if the parameter only shortens a ranking. Studies and cross-validation need the whole ranking."""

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
            value = self.kind(word) if self.kind in (int, float) else text.strip() if self.kind is object else word
        except ValueError:
            value = text
        return self.check(value)

    def is_in_original(self, value: Any) -> bool:
        if self.is_ours:
            return value is self.default
        return not self.choices or (value in self.choices and value not in self.native_only)

    def bound(self, value: Any, table: "Table") -> Any:
        """Return the checked value in the form that the part's code takes, where that depends on the table."""
        return value

    def nearest_for(self, value: Any, table: "Table") -> Any:
        """Return the value, or a similar one if it was meant for another table and does not suit this one."""
        limits = [table.n_features + one.beyond for one in self.draws if isinstance(one, Wholes) and one.within_columns]
        return min(value, *limits) if limits and value is not None else value

    def from_weka(self, text: str) -> Any:
        """Read the value that follows the flag. Raise `ValueError` or `KeyError` if it is not valid."""
        assert isinstance(self.flag, Flag)
        value = self.flag.codes[text] if self.flag.codes else self.kind(text)
        return None if self.optional and self.flag.is_unset(value) else value

    def to_weka(self, value: Any, table: "Table | None") -> Any:
        """Return the value, whether bound or not, as its flag should write it."""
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
    """A rule says that changing a parameter (to `value`, if one is named) needs others to have certain values."""

    parameter: str
    needs: Mapping[str, Any]
    message: str
    value: Any = None
    ignored_by_weka: bool = False
    """This is true if Weka, given the broken combination, goes on as if the parameter had not been set."""

    def is_broken_by(self, params: Mapping[str, Any], defaults: Mapping[str, Any]) -> bool:
        given = params.get(self.parameter)
        applies = given != defaults.get(self.parameter) if self.value is None else given == self.value
        return applies and not matches(self.needs, params)


def matches(conditions: Mapping[str, Any], params: Mapping[str, Any]) -> bool:
    """Return whether `params` meet all conditions. Each is a value, a set of values, or a function that tests one."""
    for name, wanted in conditions.items():
        value = params.get(name)
        if not (wanted(value) if callable(wanted) else value in wanted if isinstance(wanted, set) else value == wanted):
            return False
    return True
