"""`fsparity report` rebuilds a study's page, figures and tables."""

from pathlib import Path

import click

from fsparity.cli.console import out, showing_progress
from fsparity.cli.option_groups import PATH
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import printable


@click.command(epilog="DIR: A study's folder; the study may be unfinished.")
@click.argument("folder", type=PATH, metavar="DIR")
@click.option(
    "--weight",
    multiple=True,
    metavar="NAME=VALUE",
    help="The weight of error, distance or time in the fused ranking; each defaults to 1. Repeatable.",
)
def report(folder: Path, weight: tuple[str, ...]) -> None:
    """Rebuild a study's report, figures and tables from its store."""
    weights = dict(map(_parse_weight, weight or []))

    from fsparity.study.report import build_report

    with showing_progress():
        page = build_report(folder, weights)
    out.print(printable(page))


def _parse_weight(assignment: str) -> tuple[str, float]:
    name, _, value = assignment.partition("=")
    try:
        return name.strip(), float(value)
    except ValueError:
        raise InputError(f"--weight {assignment!r} has no number. Write it like --weight error=2.") from None
