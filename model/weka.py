"""This module describes a part as Weka knows it: a class, and options that can be read from text and written back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

Line = Literal["weka39", "weka36"]

NO_THRESHOLD = -1.7976931348623157e308


@dataclass(frozen=True)
class Flag:
    """A `Flag` is an option that is followed by a parameter's value."""

    takes_value: ClassVar[bool] = True
    name: str
    codes: Mapping[str, Any] = field(default_factory=dict)
    """Where Weka has its own words for the values, this maps each word to its value."""
    unset_up_to: float | None = None
    """Weka takes values up to this one to mean that the option was not given."""
    setter: str | None = None
    """This names the Java method that takes the value, where versions of the class do not share the option."""
    only_if_changed: bool = False
    """If this is true, the default is not sent, as Weka may object to it."""
    implies: Mapping[str, Any] = field(default_factory=dict)
    """Giving the flag also sets these other parameters."""
    names_scheme: bool = False
    """If this is true, the value is a class, whose own options follow a double dash."""

    @property
    def expected(self) -> str:
        *others, last = sorted(self.codes) or ["a number"]
        return f"{', '.join(others)} or {last}" if others else last

    def is_unset(self, value: Any) -> bool:
        return value is None or (self.unset_up_to is not None and value <= self.unset_up_to)

    def words(self, value: Any) -> list[str]:
        """Return the flag and its value, or nothing if the value is unset. Python prints a float without loss."""
        spelled = next((word for word, meant in self.codes.items() if meant == value), str(value))
        return [] if self.is_unset(value) else [self.name, spelled]


@dataclass(frozen=True)
class Switch:
    """A `Switch` is an option that stands alone, and sets a parameter to `value`."""

    takes_value: ClassVar[bool] = False
    name: str
    value: Any = True
    otherwise: Any = None
    """The parameter takes this value when the switch is absent. None stands for its default."""
    is_on_if_bare: bool = False
    """Weka reads no options if the whole string is empty, and the class may then start out with the switch on."""
    else_needs: str | None = None
    """Without the switch, Weka fails unless it is given this other one."""

    def words(self, value: Any) -> list[str]:
        return [self.name] if value == self.value else [self.else_needs] if self.else_needs else []


@dataclass(frozen=True)
class Idle:
    """An `Idle` option cannot change a selection, so it is accepted and ignored."""

    expected: ClassVar[str] = "a number"
    name: str
    takes_value: bool = False
    sent: str | None = None
    """Weka is always given this value, unless it is None."""

    def accepts(self, text: str) -> bool:
        return not self.takes_value or isinstance(_normalised(text), float)


@dataclass(frozen=True)
class Fixed:
    """A `Fixed` option is supported only at Weka's default, which may have several spellings."""

    takes_value: ClassVar[bool] = True
    sent: ClassVar[None] = None
    name: str
    spellings: tuple[str, ...]
    names: str | None = None
    """If any other value names something that fsparity does not take, this says what, as in "a hold-out file"."""
    ignored_with: str | None = None
    """Weka ignores the value if this switch is given too."""

    @property
    def expected(self) -> str:
        return self.spellings[0]

    def accepts(self, text: str) -> bool:
        return _normalised(text) in map(_normalised, self.spellings)


@dataclass(frozen=True)
class WekaClass:
    name: str
    """The name includes the package."""
    other_options: tuple[Idle | Fixed, ...] = ()
    """These options are not the flag of any parameter."""
    line: Line = "weka39"
    """This version of Weka runs the class."""
    refuses: tuple[Literal["many levels", "dates", "unlabelled rows", "nearly empty columns", "long cuts"], ...] = ()
    """The class refuses these inputs, though fsparity takes them. "many levels" means more than two, and "long cuts"
    means asking for more features than are ranked.
    """
    never_ends: tuple[Mapping[str, Any], ...] = ()
    """The class can run for ever under these conditions on the parameters, so parity does not draw them."""
    learner_flag: str | None = None
    """This flag names an evaluator's learner, whose own options follow a double dash."""
    ignores_evaluator: bool = False
    """This is true for a search that does its own evaluating, whichever evaluator it is given."""
    typed_in: str | None = None
    """This names the parameter that holds the class and its options, as the user typed them."""
    stand_in: str | None = None
    """This names our own Java class, which runs unless the user supplies the authors' class."""

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]


OPTIONS_OF_EVERY_CLASS = (
    Idle("-do-not-check-capabilities"),
    Idle("-output-debug-info"),
    Idle("-num-decimal-places", takes_value=True),
    Idle("-batch-size", takes_value=True),
)


def _normalised(text: str) -> object:
    """Return the text as a number, or else as lower-case words without their packages and quotes."""
    try:
        return float(text)
    except ValueError:
        return tuple(word.rpartition(".")[2].lower() for word in text.replace('"', " ").split())
