"""`fsparity evaluate` finds how many features to keep, and how well they predict."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fsparity.catalogue import METHODS, find_method
from fsparity.catalogue.models import MODELS
from fsparity.cli import console
from fsparity.cli.method_options import BACKEND_HELP, MethodOptions, ShortPrinting
from fsparity.cli.option_groups import PATH, option, with_option_groups
from fsparity.cli.table_options import FILE_HELP, GroupedTableOptions, mention
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import printable

if TYPE_CHECKING:
    from fsparity.evaluation.results import Evaluation

_DIGITS = 3


@dataclass(frozen=True)
class Judging:
    """These options are passed on to `evaluate` under their fields' names."""

    backend: str = option("--backend", default="native", metavar="NAME", help=BACKEND_HELP)
    model: str | None = option(
        "--model", metavar="NAME", help=f"One of {', '.join(MODELS)}, or an import path. Default: logistic, or ridge."
    )
    scoring: str | None = option(
        "--scoring", metavar="NAME", help="Any of scikit-learn's. Default: balanced_accuracy, or r2."
    )
    positive_class: str | None = option(
        "--positive-class", metavar="LABEL", help="The class that f1 or recall counts. Default: 1, or the rarer."
    )
    cv: int | None = option("--folds", "--cv", type=click.IntRange(2), metavar="K", help="How many folds. Default: 10.")
    repeats: int = option("--repeats", default=1, type=int, metavar="N", help="How often to draw the folds.")
    sizes: str | None = option("--sizes", metavar="N,N", help="The numbers of features to try from a ranking.")
    seed: int = option("--seed", default=0, type=int, metavar="N", help="The seed of the folds and the model.")
    n_jobs: int = option("--jobs", default=1, type=int, metavar="N", help="Folds to run at once; -1 for every core.")


@click.command(epilog=f"FILE: {FILE_HELP}")
@click.argument("file", type=PATH, metavar="FILE")
@click.option("--method", "method_ids", multiple=True, metavar="ID", help=f"One of {', '.join(METHODS)}. Repeatable.")
@click.option("--out", "folder", type=PATH, metavar="DIR", help="Write a page, its figures, CSV tables and the JSON.")
@with_option_groups
def evaluate(
    file: Path,
    method_ids: tuple[str, ...],
    folder: Path | None,
    setting: MethodOptions,
    judging: Judging,
    printing: ShortPrinting,
    reading: GroupedTableOptions,
) -> None:
    """Find how many features to keep, and how well they predict new rows."""
    typed = setting.weka_setting(bool(method_ids), as_typed=judging.backend in ("weka", "original"))
    settings = _assigned([typed] if typed else [(find_method(name), {}) for name in method_ids], setting.assignments)
    arguments: dict[str, Any] = asdict(judging) | {"sizes": None if judging.sizes is None else _counts(judging.sizes)}

    from fsparity.evaluation import evaluate as running
    from fsparity.evaluation import tables
    from fsparity.weka_syntax.reading import within

    if folder is not None:
        from fsparity.evaluation.page import check_folder

        check_folder(folder.expanduser())
    as_original = setting.as_original or typed is not None
    table = reading.read(file, as_original)
    methods = [(method.id, within(table, params) if typed else params) for method, params in settings]
    with console.showing_progress():
        result = running.evaluate(table, method=methods, as_original=as_original, **arguments)
    mention(result.selection.mended, said=table.mended)
    try:
        if printing.as_json:
            console.print_json(tables.as_json(result))
        else:
            _print(result, printing.most)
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
