"""A part as Weka knows it: its class, and its options. Each option can be read from text and written back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

Line = Literal["weka39", "weka36"]

NO_THRESHOLD = -1.7976931348623157e308


@dataclass(frozen=True)
class Flag:
    """An option that is followed by a parameter's value."""

    takes_value: ClassVar[bool] = True
    name: str
    codes: Mapping[str, Any] = field(default_factory=dict)
    """Weka's word for each value, where it has its own."""
    unset_up_to: float | None = None
    """Weka takes values up to this one to mean that the option was not given."""
    setter: str | None = None
    """The Java method that takes the value, where versions of the class do not share the option."""
    only_if_changed: bool = False
    """Whether Weka may object to being given the default."""
    implies: Mapping[str, Any] = field(default_factory=dict)
    """Other parameters that giving it sets."""
    names_scheme: bool = False
    """Whether the value is a class, whose own options follow a double dash."""

    @property
    def expected(self) -> str:
        *others, last = sorted(self.codes) or ["a number"]
        return f"{', '.join(others)} or {last}" if others else last

    def is_unset(self, value: Any) -> bool:
        return value is None or (self.unset_up_to is not None and value <= self.unset_up_to)

    def words(self, value: Any) -> list[str]:
        """Python prints a float without loss."""
        spelled = next((word for word, meant in self.codes.items() if meant == value), str(value))
        return [] if self.is_unset(value) else [self.name, spelled]


@dataclass(frozen=True)
class Switch:
    """An option that stands alone, and gives a parameter this value."""

    takes_value: ClassVar[bool] = False
    name: str
    value: Any = True
    otherwise: Any = None
    """The value that its absence gives, if that is not the default."""

    def words(self, value: Any) -> list[str]:
        return [self.name] if value == self.value else []


@dataclass(frozen=True)
class Idle:
    """An option that cannot change a selection. It is accepted, and ignored."""

    expected: ClassVar[str] = "a number"
    name: str
    takes_value: bool = False
    sent: str | None = None
    """The value that Weka is always given, if any."""

    def accepts(self, text: str) -> bool:
        return not self.takes_value or isinstance(_normalised(text), float)


@dataclass(frozen=True)
class Fixed:
    """An option that is supported at Weka's default alone, which may have several spellings."""

    takes_value: ClassVar[bool] = True
    sent: ClassVar[None] = None
    name: str
    spellings: tuple[str, ...]

    @property
    def expected(self) -> str:
        return self.spellings[0]

    def accepts(self, text: str) -> bool:
        return _normalised(text) in map(_normalised, self.spellings)


@dataclass(frozen=True)
class WekaClass:
    name: str
    """With its package."""
    other_options: tuple[Idle | Fixed, ...] = ()
    """Those that are no parameter's flag."""
    line: Line = "weka39"
    """The Weka that runs it."""
    refuses: tuple[Literal["many levels", "dates", "unlabelled rows", "nearly empty columns"], ...] = ()
    """Inputs that fsparity takes all the same. Many levels are more than two."""
    never_ends: tuple[Mapping[str, Any], ...] = ()
    """Conditions on the parameters under which it can run for ever, and which parity therefore does not draw."""
    learner_flag: str | None = None
    """Names an evaluator's learner, whose own options follow a double dash."""
    ignores_evaluator: bool = False
    """Whether a search does its own evaluating, whichever evaluator it is given."""
    heading: str = ""
    """Its name in Weka's printed report."""
    merit_line: Literal["fixed", "fitted"] | None = None
    """Whether a search prints its best merit, with a fixed number of decimals or one that fits the value."""
    typed_in: str | None = None
    """The parameter that holds the class and its options, as the user typed them."""
    stand_in: str | None = None
    """Our own Java class, which runs unless the user supplies the authors'."""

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
    """A number, or words without their packages, case and quotes."""
    try:
        return float(text)
    except ValueError:
        return tuple(word.rpartition(".")[2].lower() for word in text.replace('"', " ").split())
