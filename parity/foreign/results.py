"""These classes hold what `check_implementation` found."""

from dataclasses import dataclass, field
from typing import Any

from fsparity.parity.results import MethodParity, Mismatch
from fsparity.plumbing.alignment import aligned
from fsparity.selections.saved import plain

MEANINGS = {
    "identical": "identical",
    "ties": "equal but for the order of ties",
    "tolerance": "equal within the tolerance",
    "scale": "the same ranking on another scale",
    "different": "different",
    "error": "raised an error",
    "changed input": "changed its input",
    "hang": "hung",
    "crash": "crashed",
}
ALLOWABLE = ("ties", "tolerance", "scale")


@dataclass(frozen=True, kw_only=True)
class Difference(Mismatch):
    """A `Difference` is the smallest input found for one outcome."""

    outcome: str
    X: list[list[Any]]
    y: list[int]
    answer: dict[str, list[Any]]
    expected: dict[str, list[Any]]
    """`answer` and `expected` each have some of the keys `scores`, `ranking` and `subset`."""
    test: str

    @property
    def headline(self) -> str:
        return f"{MEANINGS[self.outcome].capitalize()}: {self.detail}."

    @property
    def lines(self) -> list[str]:
        head = [*(f"x{column}" for column in range(len(self.X[0]))), "y"]
        rows = [[*map(_cell, row), str(label)] for row, label in zip(self.X, self.y, strict=True)]
        answers = [
            [f"{side} {part}", str(values)]
            for side, given in (("its", self.answer), ("the original's", self.expected))
            for part, values in given.items()
        ]
        body = [*aligned([head, *rows]), "", *aligned(answers), "", *self.test.splitlines()]
        return [self.headline, "", *(f"    {line}".rstrip() for line in body)]


def _cell(value: Any) -> str:
    return "?" if value != value else str(value).removesuffix(".0")


@dataclass(repr=False)
class ImplementationParity(MethodParity):
    """This result says how near an implementation comes to the original. Printing it gives the whole report.

    Attributes
    ----------
    counts : dict
        Inputs by outcome: "identical", "ties", "tolerance", "scale", "different", "error", "changed input", "hang" and
        "crash".
    mismatches : list
        For each outcome that occurred and is not allowed, its smallest input: `outcome`, `detail`, `X`, `y`, the
        implementation's `answer`, the `expected` one, and the text of a `test`.
    implementation : str
        The implementation's name.
    inputs, allowed : tuple of str
        The kinds of input that it was given, and the outcomes that pass besides "identical".
    backend, version : str
        What it was compared with. The rest is as in `MethodParity`.
    """

    implementation: str = ""
    inputs: tuple[str, ...] = ()
    allowed: tuple[str, ...] = ()
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(MEANINGS, 0))

    @property
    def lines(self) -> list[str]:
        counted = [
            [f"{count:,}", MEANINGS[outcome] + " (allowed)" * (outcome in self.allowed)]
            for outcome, count in self.counts.items()
            if count or outcome == "identical"
        ]
        counted += [[f"{self.refusals:,}", "refused by the original, and not compared"]] * bool(self.refusals)
        return [
            f"{self.implementation} against {self.method} in {self.version}, "
            f"on {self.examples:,} input(s) with {', '.join(self.inputs)} values:",
            *(f"    {line}".rstrip() for line in aligned(counted)),
            *[self.note] * bool(self.note),
        ]

    def to_json(self) -> dict[str, Any]:
        return dict(plain(super().to_json()))

    def __repr__(self) -> str:
        parts = [self.lines, *(mismatch.lines for mismatch in self.mismatches)]
        return "\n\n".join([*map("\n".join, parts), "Parity holds." if self.passed else "Parity FAILED."])
