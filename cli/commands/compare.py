"""`fsparity compare` evaluates the methods that fit in a time budget, and recommends one."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fsparity.cli import console
from fsparity.cli.evaluating import Judging, print_evaluation
from fsparity.cli.method_options import MethodOptions, ShortPrinting
from fsparity.cli.option_groups import PATH, with_option_groups
from fsparity.cli.table_options import FILE_HELP, GroupedTableOptions, mention
from fsparity.plumbing.messages import printable

if TYPE_CHECKING:
    from fsparity.evaluation.advice import Advice, Assessment


@click.command(epilog=f"FILE: {FILE_HELP} Without --method, all that take the target run, except classifier-*.")
@click.argument("file", type=PATH, metavar="FILE")
@click.option(
    "--budget",
    default=60,
    type=float,
    metavar="SECONDS",
    help="Time to spend once the file is read. The first use of a method spends some on compiling it.",
)
@with_option_groups
def compare(
    file: Path,
    budget: float,
    judging: Judging,
    setting: MethodOptions,
    printing: ShortPrinting,
    reading: GroupedTableOptions,
) -> None:
    """Evaluate the methods that fit in a time budget, and recommend one."""
    table, methods, arguments = judging.prepare(file, setting, reading)

    from fsparity.evaluation import compare as running
    from fsparity.evaluation.advice import advice_json

    with console.showing_progress():
        advice = running.compare(table, budget=budget, methods=methods, **arguments)
    mention(advice.mended, said=table.mended)
    for note in advice.notes:
        console.err.print(f"Note: {note}")
    try:
        if printing.as_json:
            console.print_json(advice_json(advice))
        else:
            _print(advice, printing.most)
    finally:  # the reader of a pipe, such as head, may have gone
        judging.write_report(advice.evaluation)
    if advice.evaluation is None:
        sys.exit(1)


def _print(advice: "Advice", most: int | None) -> None:
    verdict = f"Recommended: {advice.recommended}." if advice.recommended else "No recommendation."
    console.out.print(printable(f"{verdict} {advice.reason}"))
    if advice.evaluation is not None:
        print_evaluation(advice.evaluation, most)
    console.out.print("\nThe time of one fit:")
    console.print_table(("method", "in a fold", "predicted, full table", "note"), map(_row, advice.methods))


def _row(assessment: "Assessment") -> list[str]:
    times = (
        "-" if seconds is None else f"{seconds:,.0f} s" if seconds >= 100 else f"{seconds:.3g} s"
        for seconds in (assessment.seconds, assessment.predicted_seconds)
    )
    return [assessment.method, *times, assessment.note]
