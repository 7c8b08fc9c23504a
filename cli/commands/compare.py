"""`fsparity compare`: which method suits a user's file."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fsparity.catalogue import find_method
from fsparity.cli.console import err, out, print_json, print_table, showing_progress
from fsparity.cli.option_groups import PATH, with_option_groups
from fsparity.cli.table_options import FILE_HELP, TableOptions
from fsparity.plumbing.messages import printable

if TYPE_CHECKING:
    from fsparity.advice.comparison import Advice, Assessment

_HEADERS = ("method", "rows", "error", "stability", "features", "time", "predicted, full table", "note")


@click.command(epilog=f"FILE: {FILE_HELP}")
@click.argument("file", type=PATH, metavar="FILE")
@click.option(
    "--budget",
    default=60,
    type=float,
    metavar="SECONDS",
    help="Time to spend once the file is read. The first use of a method spends some on compiling it.",
)
@click.option("--method", "methods", multiple=True, metavar="ID", help="Compare only this method. Repeatable.")
@click.option("--seed", default=0, type=click.IntRange(0), metavar="N", help="The seed of the samples and folds.")
@click.option("--json", "as_json", is_flag=True, help="Print the whole result as JSON.")
@with_option_groups
def compare(
    file: Path, budget: float, methods: tuple[str, ...], seed: int, as_json: bool, reading: TableOptions
) -> None:
    """Try the methods on a table within a time budget, and recommend one."""
    for method in methods or []:
        find_method(method)  # a typing mistake should not wait for a large file to be read

    from fsparity.advice import comparison

    table = reading.read(file)
    with showing_progress():
        result = comparison.compare(table, budget=budget, methods=methods, seed=seed)
    for note in result.notes:
        err.print(f"Note: {note}")
    if as_json:
        from fsparity.selections.saved import saved_keys

        columns = {name: column for column, name in enumerate(table.features)}
        saved = saved_keys(table.header, [columns[name] for name in result.selected])
        mended = {"mended": [mend._asdict() for mend in result.mended]}
        print_json(asdict(result) | mended | (saved if result.recommended else {"selected": None}))
    else:
        _print_advice(result)
    if all(assessment.error is None for assessment in result.methods):
        sys.exit(1)


def _print_advice(advice: "Advice") -> None:
    print_table(_HEADERS, map(_row, advice.methods))
    out.print(
        f"\nError: a linear SVM's, cross-validated; guessing the commonest class gives {advice.majority_error:.1%}. "
        "Stability: 1 is the same features in every fold, 0 is chance."
    )
    verdict = f"Recommended: {advice.recommended}." if advice.recommended else "No recommendation."
    out.print(f"{verdict} {advice.reason}")
    if advice.selected:
        out.print(printable(f"It chose: {', '.join(advice.selected)}."))
        out.print(
            f"For the number to keep and an unflattered score: fsparity evaluate FILE --method {advice.recommended}"
        )


def _row(assessment: "Assessment") -> list[str]:
    def shown(value: float | None, style: str) -> str:
        return "-" if value is None else style.format(value)

    return [
        assessment.method,
        f"{assessment.n_samples:,}",
        shown(assessment.error, "{:.1%}") + ("" if assessment.error is None else f" ± {assessment.standard_error:.1%}"),
        shown(assessment.stability, "{:.2f}"),
        shown(assessment.n_selected, "{:,.1f}"),
        *(
            shown(seconds, "{:,.0f} s" if (seconds or 0) >= 100 else "{:.3g} s")
            for seconds in (assessment.seconds, assessment.predicted_seconds)
        ),
        assessment.note,
    ]
