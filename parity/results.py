"""These classes hold what a parity run found, as plain data that a study can store and a worker can send."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from fsparity.fitting.provenance import Evidence
from fsparity.model.parameters import Params

MOST_REFUSED = 0.10

Outcome = Literal["match", "rounding", "refused", "mismatch"]
Mode = Literal["live", "replayed", "unverified"]


@dataclass(frozen=True)
class Verdict:
    """A `Verdict` is the result of one comparison.

    "rounding" means a difference among scores that tie within rounding, on a processor other than x86-64.
    """

    outcome: Outcome
    detail: str = ""


@dataclass(frozen=True)
class Mismatch:
    detail: str
    file: str | None = None
    """This file holds the input as ARFF."""
    command: str | None = None
    """This command repeats the comparison."""

    @property
    def lines(self) -> list[str]:
        return [line for line in (self.detail, self.command) if line]


@dataclass
class MethodParity:
    """This result sums up every comparison of one method, or of one setting of it, with its counterpart.

    Attributes
    ----------
    method, backend, version : str
        The method, and what it was compared with.
    evidence : str
        "original", "recorded" or "reference".
    mode : str
        Whether the tool ran ("live"), its recorded outputs were "replayed", or the setting is "unverified".
    params : dict
        The parameters that differ from the defaults, or None if they varied from example to example.
    examples, refusals : int
        How many distinct inputs were compared, and how many the tool refused.
    rounding_ties : int
        How many comparisons differed only among tied scores, on a processor other than x86-64.
    mismatches : list
        Each has a `detail`, and may have the input's `file` and the `command` that repeats it.
    note : str
    seconds : float
        How long the comparisons took, on both sides together.
    """

    method: str
    backend: str
    version: str
    evidence: Evidence
    mode: Mode = "live"
    params: Params | None = None
    examples: int = 0
    refusals: int = 0
    rounding_ties: int = 0
    mismatches: list[Mismatch] = field(default_factory=list)
    note: str = ""
    seconds: float = field(default=0.0, compare=False, kw_only=True)

    def count(self, verdict: Verdict) -> None:
        """Tally one comparison. The caller adds a mismatch itself, once it is shrunk."""
        self.examples += verdict.outcome != "refused"
        self.rounding_ties += verdict.outcome == "rounding"
        if verdict.outcome == "refused":
            self.refusals += 1
            self.note = verdict.detail

    @property
    def passed(self) -> bool:
        return not self.mismatches and self.refusals <= MOST_REFUSED * (self.examples + self.refusals)

    @property
    def lines(self) -> list[str]:
        return [f"{self.version} ({self.evidence}): {self.examples} compared, {self.refusals} refused"]

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"passed": self.passed}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "MethodParity":
        fields = {name: value for name, value in stored.items() if name != "passed"}
        fields["mismatches"] = [Mismatch(**mismatch) for mismatch in stored["mismatches"]]
        return cls(**fields)


def passed_together(results: Sequence[MethodParity]) -> bool:
    """Return whether methods that each saw one table passed: none differs, and at least one was compared."""
    return not any(result.mismatches for result in results) and any(result.examples for result in results)
