"""`fsparity diff`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from fsparity.cli import console

_HEADERS = ("experiment", "setting", "dataset", "backend", "features x rows", "change", "detail")


def diff(
    dir_a: Annotated[Path, typer.Argument(help="The earlier study's folder.")],
    dir_b: Annotated[Path, typer.Argument(help="The later study's folder.")],
    factor: Annotated[float, typer.Option(help="How many times slower or faster counts as a change.")] = 1.5,
    ignore_times: Annotated[bool, typer.Option("--ignore-times", help="Compare selections alone.")] = False,
    json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List what changed between two studies. Exits 1 if a selection changed, or a fit newly failed or slowed."""
    from fsparity import study

    found = study.diff(dir_a, dir_b, factor=None if ignore_times else factor)
    if json:
        console.print_json(asdict(found) | {"regressed": found.regressed})
    else:
        rows = [
            (
                c.experiment,
                c.setting,
                c.dataset,
                c.backend,
                "{} x {}".format(*c.cell) if c.cell else "all",
                c.kind,
                c.detail,
            )
            for c in found.changes
        ]
        if rows:
            console.print_table(_HEADERS, rows)
        verdict = "regressions found" if found.regressed else "no regression" if rows else "no change"
        for line in (*found.notes, f"{found.compared:,} fits compared: {verdict}."):
            console.out.print(console.printable(line))
    if found.regressed:
        raise typer.Exit(1)
