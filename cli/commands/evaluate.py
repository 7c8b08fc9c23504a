"""`fsparity evaluate`: how many features to keep, and how good that is."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fsparity.catalogue import BACKENDS, METHODS, find_method
from fsparity.catalogue.models import MODELS
from fsparity.cli import console
from fsparity.cli.method_options import as_original_option, weka_setting, with_length_options, with_weka_options
from fsparity.cli.table_options import FILE_HELP, PATH, TableOptions, mention, with_table_options
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import printable

if TYPE_CHECKING:
    from fsparity.evaluation.results import Evaluation

_DIGITS = 3


@click.command(epilog=f"FILE: {FILE_HELP}")
@click.argument("file", type=PATH, metavar="FILE")
@click.option("--method", "method_ids", multiple=True, metavar="ID", help=f"One of {', '.join(METHODS)}. Repeatable.")
@click.option(
    "--set", "assignments", multiple=True, metavar="NAME=VALUE", help="For the methods that have it. Repeatable."
)
@with_weka_options
@as_original_option
@click.option("--backend", default="native", metavar="NAME", help=f"One of {', '.join(BACKENDS)}.")
@click.option(
    "--model", metavar="NAME", help=f"One of {', '.join(MODELS)}, or an import path. Default: logistic, or ridge."
)
@click.option("--scoring", metavar="NAME", help="Any of scikit-learn's. Default: balanced_accuracy, or r2.")
@click.option("--positive-class", metavar="LABEL", help="The class that f1 or recall counts. Default: 1, or the rarer.")
@click.option("--folds", "--cv", type=click.IntRange(2), metavar="K", help="How many folds. Default: 10.")
@click.option("--repeats", default=1, type=int, metavar="N", help="How often to draw the folds.")
@click.option("--groups", metavar="COLUMN", help="Keep together the rows that agree in this column, such as a patient.")
@click.option("--sizes", metavar="N,N", help="The numbers of features to try from a ranking.")
@click.option("--seed", default=0, type=int, metavar="N", help="The seed of the folds and the model.")
@click.option("--jobs", default=1, type=int, metavar="N", help="Folds to run at once; -1 for every core.")
@click.option("--out", "folder", type=PATH, metavar="DIR", help="Write a page, its figures, CSV tables and the JSON.")
@click.option("--json", "as_json", is_flag=True, help="Print the whole result as JSON, which apply reads.")
@with_length_options(20)
@with_table_options
def evaluate(
    file: Path,
    method_ids: tuple[str, ...],
    assignments: tuple[str, ...],
    weka_evaluator: str | None,
    weka_search: str | None,
    as_original: bool,
    backend: str,
    model: str | None,
    scoring: str | None,
    positive_class: str | None,
    folds: int | None,
    repeats: int,
    sizes: str | None,
    seed: int,
    jobs: int,
    folder: Path | None,
    as_json: bool,
    show: int,
    shows_all: bool,
    reading: TableOptions,
) -> None:
    """Find how many features to keep, and how well they predict new rows."""
    typed = weka_setting(weka_evaluator, weka_search, bool(method_ids), as_typed=backend in ("weka", "original"))
    settings = _assigned([typed] if typed else [(find_method(name), {}) for name in method_ids], assignments)
    counts = None if sizes is None else _counts(sizes)

    from fsparity.evaluation import evaluate as running
    from fsparity.evaluation import tables
    from fsparity.weka_syntax.reading import within

    if folder is not None:
        from fsparity.evaluation.page import check_folder

        check_folder(folder.expanduser())
    as_original = as_original or typed is not None
    table = reading.read(file, as_original)
    with console.showing_progress():
        result = running.evaluate(
            table,
            method=[(method.id, within(table, params) if typed else params) for method, params in settings],
            model=model,
            scoring=scoring,
            cv=folds,
            repeats=repeats,
            sizes=counts,
            positive_class=positive_class,
            seed=seed,
            backend=backend,
            n_jobs=jobs,
            as_original=as_original,
        )
    mention(result.selection.mended, said=table.mended)
    try:
        if as_json:
            console.print_json(tables.as_json(result))
        else:
            _print(result, None if shows_all else show)
    finally:  # the reader of a pipe, such as head, may have gone
        if folder is not None:
            console.err.print(printable(f"Wrote {result.write_report(folder)}."))


def _assigned(settings: list[tuple[Method, Params]], assignments: tuple[str, ...]) -> list[tuple[Method, Params]]:
    if not settings:
        raise InputError(f"No method was given. Add --method with one of: {', '.join(METHODS)}.")
    for assignment in assignments:
        name = assignment.partition("=")[0].strip().replace("-", "_")
        for method, given in [setting for setting in settings if name in setting[0].defaults] or settings:
            given |= method.parse([assignment])
    return [(method, method.resolve(given)) for method, given in settings]


def _counts(text: str) -> list[int]:
    try:
        return [int(word) for word in text.split(",")]
    except ValueError:
        raise InputError(f"--sizes {text!r} is not valid. Give whole numbers, such as 5,10,20.") from None


def _print(result: "Evaluation", most: int | None) -> None:
    from fsparity.evaluation import summary, tables

    console.out.print("\n".join(summary.summary(result)))
    parts: dict[str, tuple[Any, int | None]] = {}
    if len(result.methods) > 1:
        parts = {
            "The methods, with the 95% interval of their stability": (tables.method_fields(result), None),
            "Kept features that they share": (tables.overlap_fields(result), None),
            "The fused ranking, and the share of folds in which each method kept it": (
                tables.fused_fields(result),
                most,
            ),
        }
    else:
        if len(result.best.sizes) > 1:
            parts["By number of features, where the highest score is flattered"] = (
                tables.curve_fields(result.best),
                None,
            )
        parts["The features, and the share of folds that kept each"] = tables.feature_fields(result.best), most
    for title, (fields, n_rows) in parts.items():
        console.out.print(f"\n{title}:")
        console.print_fields(fields, n_rows, digits=_DIGITS)
