"""Defines the options with which `fsparity parity` checks someone else's code."""

import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fsparity.cli.option_groups import option
from fsparity.plumbing.errors import InputError

if TYPE_CHECKING:
    from fsparity.parity.foreign.results import ImplementationParity


@dataclass(frozen=True)
class ImplementationOptions:
    implementation: str | None = option(
        "--implementation", metavar="MODULE:NAME", help="Check this function or selector, not native code."
    )
    inputs: str | None = option(
        "--inputs", metavar="KINDS", help="What it handles, of numeric,nominal,missing. Default: numeric."
    )
    allow: tuple[str, ...] = option(
        "--allow", multiple=True, metavar="OUTCOME", help="Also pass ties or scale. Repeatable."
    )
    tolerance: float | None = option("--tolerance", type=float, metavar="X", help="Let its scores differ by this much.")
    returns: str | None = option(
        "--returns", metavar="KIND", help="scores, ranking or subset, where the type does not tell."
    )
    time_limit: float | None = option(
        "--time-limit", type=float, metavar="SECONDS", help="When one call counts as hung. Default: 10."
    )

    def __post_init__(self) -> None:
        if self.implementation is None and (given := self._given()):
            flag = f"--{next(iter(given)).replace('_', '-')}"
            raise InputError(f"{flag} is for --implementation. Add that, or leave it out.")

    def check(self, method: str, examples: Any, **options: Any) -> "ImplementationParity":
        """Compare the implementation with the original. Its module may lie in the current folder."""
        from fsparity.parity.foreign.check import check_implementation

        claims = self._given()
        sys.path.append(folder := str(Path.cwd()))
        try:
            return check_implementation(claims.pop("implementation"), method, examples, **claims, **options)
        finally:
            sys.path.remove(folder)

    def _given(self) -> dict[str, Any]:
        given = {name: value for name, value in asdict(self).items() if value not in (None, ())}
        for name in given.keys() & {"inputs", "allow"}:
            words = given[name] if isinstance(given[name], str) else ",".join(given[name])
            given[name] = [word.strip() for word in words.split(",")]
        return given
