"""The options of `fsparity parity` for checking someone else's code."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fsparity.plumbing.errors import InputError

if TYPE_CHECKING:
    from fsparity.parity.foreign.results import ImplementationParity

_OPTIONS = (
    click.option("--implementation", metavar="MODULE:NAME", help="Check this function or selector, not native code."),
    click.option("--inputs", metavar="KINDS", help="What it handles, of numeric,nominal,missing. Default: numeric."),
    click.option("--allow", multiple=True, metavar="OUTCOME", help="Also pass ties or scale. Repeatable."),
    click.option("--tolerance", type=float, metavar="X", help="Let its scores differ by this much."),
    click.option("--returns", metavar="KIND", help="scores, ranking or subset, where the type does not tell."),
    click.option("--time-limit", type=float, metavar="SECONDS", help="When one call counts as hung. Default: 10."),
)


def with_implementation_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options to a command, which gets `implementation`, and the others that were given as `claims`."""

    @functools.wraps(command)
    def with_options(**arguments: Any) -> None:
        claims = {name: arguments.pop(name) for name in ("inputs", "allow", "tolerance", "returns", "time_limit")}
        command(**arguments, claims=_given(arguments["implementation"], claims))

    for option in reversed(_OPTIONS):
        option(with_options)
    return with_options


def _given(implementation: str | None, options: dict[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if value not in (None, ())}
    if given and implementation is None:
        raise InputError(f"--{next(iter(given)).replace('_', '-')} is for --implementation. Add that, or leave it out.")
    for name in given.keys() & {"inputs", "allow"}:
        words = given[name] if isinstance(given[name], str) else ",".join(given[name])
        given[name] = [word.strip() for word in words.split(",")]
    return given


def check(implementation: str, method: str, examples: Any, **options: Any) -> "ImplementationParity":
    """Its module may lie in the current folder."""
    from fsparity.parity.foreign.check import check_implementation

    sys.path.append(folder := str(Path.cwd()))
    try:
        return check_implementation(implementation, method, examples, **options)
    finally:
        sys.path.remove(folder)
