"""`fsparity diff` lists what changed between two studies."""

import sys
from dataclasses import asdict
from pathlib import Path

import click

from fsparity.cli import console
from fsparity.cli.option_groups import PATH
from fsparity.plumbing.messages import printable

_HEADERS = ("experiment", "setting", "dataset", "backend", "features x rows", "change", "detail")


@click.command(epilog="DIR_A: The earlier study's folder. DIR_B: The later study's folder.")
@click.argument("dir_a", type=PATH)
@click.argument("dir_b", type=PATH)
@click.option("--factor", default=1.5, type=float, help="How many times slower or faster counts as a change.")
@click.option("--ignore-times", is_flag=True, help="Compare selections alone.")
@click.option("--json", is_flag=True, help="Print JSON.")
def diff(dir_a: Path, dir_b: Path, factor: float, ignore_times: bool, json: bool) -> None:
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
            console.out.print(printable(line))
    if found.regressed:
        sys.exit(1)
