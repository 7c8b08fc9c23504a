"""`fsparity weka` runs Weka's command line natively."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fsparity.catalogue import find_method
from fsparity.cli.console import err, showing_progress
from fsparity.plumbing.errors import InputError
from fsparity.weka_syntax.command_line import read_command_line
from fsparity.weka_syntax.reading import from_weka, within

if TYPE_CHECKING:
    from fsparity.tabular.table import Table

_TAKES_WEKAS_WORDS = {"ignore_unknown_options": True, "allow_interspersed_args": False}


@click.command(context_settings=_TAKES_WEKAS_WORDS, options_metavar="")
@click.argument("words", nargs=-1, metavar="EVALUATOR -i FILE [-c N] [-s SEARCH] [-x FOLDS] [-n SEED] [OPTIONS]")
def weka(words: tuple[str, ...]) -> None:
    """Run Weka's command line natively, and print its results. It needs no Java."""
    line = read_command_line(words or [])
    method_id, given = from_weka(line.evaluator, line.search)
    method = find_method(method_id)
    if line.search is None and method.evaluator.gives != "scores":
        search = method.searches[0].weka
        err.print(f"Note: Weka would ask for -s. The search here is {search and search.short_name}.")

    from fsparity.api.weka_report import report
    from fsparity.files import read_table

    with showing_progress():
        try:
            table = read_table(Path(line.file), target=line.target, as_original=True)
        except InputError as error:
            if line.target is not None and "--target names the unknown column" in str(error):
                raise InputError(
                    f"-c {line.target + 1} is beyond the last attribute of {line.file}. Give less."
                ) from None
            raise
        table = _as_weka_loads_it(table)
        params = within(table, method.resolve(given))
        text = report(table, method, params, line.folds, line.seed)
    print(text)


def _as_weka_loads_it(table: "Table") -> "Table":
    """Return the table with a target of numbers marked as numeric, as Weka reads it from CSV and libsvm."""
    import numpy as np

    from fsparity.source.numerals import looks_numeric
    from fsparity.tabular.table import ArffTraits

    if table.arff is not None or not all(map(looks_numeric, table.classes)):
        return table
    whole = table.with_unlabelled or table
    traits = ArffTraits("numeric", np.ones(whole.n_samples, bool) if table.is_sparse else None)
    return replace(whole, arff=traits, dates=frozenset()).labelled()
