"""What a call to `run_study` came to."""

from dataclasses import dataclass
from pathlib import Path

from fsparity.parity.results import MethodParity
from fsparity.study.records import GridMismatch, Status


@dataclass(frozen=True)
class StudyResult:
    folder: Path
    fits: dict[Status, int]
    """The stored fits of what was asked for, by status, those of earlier runs included."""
    new_fits: int
    parity: tuple[MethodParity, ...]
    """The gate's result for each setting and worker environment; empty if it was skipped."""
    pairs_compared: int
    mismatches: tuple[GridMismatch, ...]
    """Tables of the grid on which two backends chose differently."""
    notes: tuple[str, ...]
    report: Path | None = None
    """None if the gate failed, or no report was asked for."""

    @property
    def gate_passed(self) -> bool:
        return all(result.passed for result in self.parity)

    @property
    def passed(self) -> bool:
        """Whether the gate passed, every fit succeeded and no backends differed."""
        return self.gate_passed and not self.mismatches and set(self.fits) <= {"ok"}
