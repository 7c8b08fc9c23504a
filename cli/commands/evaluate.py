"""`fsparity evaluate` finds how many features to keep, and how well they predict."""

from pathlib import Path

import click

from fsparity.catalogue import METHODS
from fsparity.cli import console
from fsparity.cli.evaluating import Judging, print_evaluation
from fsparity.cli.method_options import MethodOptions, ShortPrinting
from fsparity.cli.option_groups import PATH, with_option_groups
from fsparity.cli.table_options import FILE_HELP, GroupedTableOptions, mention
from fsparity.plumbing.errors import InputError


@click.command(epilog=f"FILE: {FILE_HELP}")
@click.argument("file", type=PATH, metavar="FILE")
@with_option_groups
def evaluate(
    file: Path, judging: Judging, setting: MethodOptions, printing: ShortPrinting, reading: GroupedTableOptions
) -> None:
    """Find how many features to keep, and how well they predict new rows."""
    if not (judging.method_ids or setting.weka_evaluator or setting.weka_search):
        raise InputError(f"No method was given. Add --method with one of: {', '.join(METHODS)}.")
    table, methods, arguments = judging.prepare(file, setting, reading)

    from fsparity.evaluation import evaluate as running
    from fsparity.evaluation.tables import as_json

    with console.showing_progress():
        result = running.evaluate(table, method=methods, **arguments)
    mention(result.selection.mended, said=table.mended)
    try:
        if printing.as_json:
            console.print_json(as_json(result))
        else:
            print_evaluation(result, printing.most)
    finally:  # the reader of a pipe, such as head, may have gone
        judging.write_report(result)
