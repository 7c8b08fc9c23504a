"""`run_study` returns a `StudyResult`."""

from dataclasses import dataclass
from pathlib import Path

from fsparity.parity.results import MethodParity
from fsparity.study.records import GridMismatch, Status


@dataclass(frozen=True)
class StudyResult:
    folder: Path
    fits: dict[Status, int]
    """This counts by status the stored fits that were asked for, including those of earlier runs."""
    new_fits: int
    parity: tuple[MethodParity, ...]
    """The gate gives a result for each setting and worker environment. There are none if it was skipped."""
    pairs_compared: int
    mismatches: tuple[GridMismatch, ...]
    """Two backends chose differently on these tables of the grid."""
    notes: tuple[str, ...]
    report: Path | None = None
    """This is None if the gate failed, or if no report was asked for."""

    @property
    def gate_passed(self) -> bool:
        return all(result.passed for result in self.parity)

    @property
    def passed(self) -> bool:
        """Return whether the gate passed, every fit succeeded and no backends differed."""
        return self.gate_passed and not self.mismatches and set(self.fits) <= {"ok"}
