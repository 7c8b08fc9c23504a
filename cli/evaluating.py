"""Holds what `fsparity evaluate` and `fsparity compare` share: their options, and how they print a result."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fsparity.catalogue import METHODS, find_method
from fsparity.catalogue.models import MODELS
from fsparity.cli import console
from fsparity.cli.method_options import BACKEND_HELP, MethodOptions, assigned, backends_of
from fsparity.cli.option_groups import PATH, option
from fsparity.cli.table_options import TableOptions
from fsparity.model.parameters import Params
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import printable

if TYPE_CHECKING:
    from fsparity.evaluation.results import Evaluation
    from fsparity.tabular.table import Table

_DIGITS = 3


@dataclass(frozen=True)
class Judging:
    method_ids: tuple[str, ...] = option(
        "--method", multiple=True, metavar="ID", help=f"One of {', '.join(METHODS)}, or wrapper. Repeatable."
    )
    backend: tuple[str, ...] = option(
        "--backend", multiple=True, default=["native"], metavar="[ID=]NAME", help=BACKEND_HELP
    )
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
    n_jobs: int = option(
        "--jobs", default=-1, type=int, metavar="N", help="Folds to run at once; by default one a core."
    )
    time_order: str | None = option(
        "--time-order", metavar="COLUMN", help="Train each fold only on the rows that are earlier in this column."
    )
    row_order: bool = option("--row-order", is_flag=True, help="The same, where the rows stand in time order.")
    test: Path | None = option(
        "--test", type=PATH, metavar="FILE", help="Take the score to report on this file's rows."
    )
    folder: Path | None = option(
        "--out", type=PATH, metavar="DIR", help="Write a page, its figures, its tables and the JSON."
    )

    def prepare(self, file: Path, setting: MethodOptions, reading: TableOptions) -> tuple["Table", list[Any], Params]:
        """Check the options, read the table, and return it with the methods and the other arguments of `evaluate`."""
        backends = backends_of(self.backend)
        typed = setting.weka_setting(bool(self.method_ids), as_typed=backends["*"] in ("weka", "original"))
        named = [typed] if typed else [(find_method(name), {}) for name in self.method_ids]
        settings, shared = assigned(
            named or [(each, {}) for each in METHODS.values() if not each.runs_only_if_named], setting.assignments
        )
        if self.time_order is not None and self.row_order:
            raise InputError("--time-order and --row-order both give the order. Give one or the other.")
        arguments = {
            name: value for name, value in asdict(self).items() if name not in ("method_ids", "row_order", "folder")
        }
        arguments |= {"backend": backends, "sizes": self.sizes and _counts(self.sizes)}
        arguments |= {
            "time_order": self.time_order or self.row_order,
            "as_original": setting.as_original or bool(typed),
        }

        from fsparity.evaluation.kept_aside import FileToRead
        from fsparity.weka_syntax.reading import within

        if self.folder is not None:
            from fsparity.evaluation.page import check_folder

            check_folder(self.folder.expanduser())
        arguments["test"] = self.test and FileToRead(self.test, reading.for_a_second_file)
        table = reading.read(file, arguments["as_original"])
        methods = [(method.id, within(table, params) if typed else params) for method, params in settings]
        return (table, methods, arguments) if named else (table, [], shared | arguments)

    def write_report(self, evaluation: "Evaluation | None") -> None:
        if self.folder is not None and evaluation is not None:
            with console.showing_progress():
                page = evaluation.write_report(self.folder)
            console.err.print(printable(f"Wrote {page}."))


def _counts(text: str) -> list[int]:
    try:
        return [int(word) for word in text.split(",")]
    except ValueError:
        raise InputError(f"--sizes {text!r} is not valid. Give whole numbers, such as 5,10,20.") from None


def print_evaluation(result: "Evaluation", most: int | None) -> None:
    from fsparity.evaluation import summary, tables

    console.out.print("\n".join(summary.summary(result)))
    parts: dict[str, tuple[Any, int | None]] = {}
    if len(result.methods) > 1:
        title = "Each method alone, where the highest score is flattered, and the 95% interval of its stability"
        parts[title] = tables.method_fields(result), None
        parts["Kept features that they share"] = tables.overlap_fields(result), None
        parts["The fused ranking, and the share of folds in which each method kept it"] = (
            tables.fused_fields(result),
            most,
        )
    else:
        if len(result.best.sizes) > 1:
            curve = tables.curve_fields(result.best, tables.scoring_name(result))
            parts["By number of features, where the highest score is flattered"] = curve, None
        parts["The features, and the share of folds that kept each"] = tables.feature_fields(result.best), most
    for title, (fields, n_rows) in parts.items():
        console.out.print(f"\n{title}:")
        console.print_fields(fields, n_rows, digits=_DIGITS)
