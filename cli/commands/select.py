"""`fsparity select`: run one method on a user's file."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fsparity.cli.console import err, out, print_json, print_table, printable, showing_progress
from fsparity.cli.method_options import weka_setting, with_weka_options
from fsparity.cli.table_options import FILE_HELP, PATH, TableOptions, with_table_options
from fsparity.core.catalogue import BACKENDS, METHODS, find_method
from fsparity.core.errors import InputError
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Params
from fsparity.core.provenance import EVIDENCE_MEANING

if TYPE_CHECKING:
    from fsparity.api.folds import FoldSelections
    from fsparity.core.selection import Selection
    from fsparity.core.table import Table

_MOST_SHOWN = 50


@click.command(epilog=f"FILE: {FILE_HELP}")
@click.argument("file", type=PATH, metavar="FILE")
@click.option("--method", "method_id", metavar="ID", help=f"One of {', '.join(METHODS)}.")
@click.option("--backend", default="native", metavar="NAME", help=f"One of {', '.join(BACKENDS)}.")
@click.option(
    "--set", "assignments", multiple=True, metavar="NAME=VALUE", help="A parameter of the method. Repeatable."
)
@with_weka_options
@click.option(
    "--output",
    type=PATH,
    metavar="FILE",
    help="Write the chosen columns and the target as .csv, .tsv, .arff, .libsvm, .xlsx or .parquet.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the whole result as JSON.")
@click.option("--jobs", default=1, type=int, metavar="N", help="Threads of a native fit; -1 for every core.")
@click.option("--time-limit", type=float, metavar="SECONDS", help="Stop a fit that takes longer.")
@click.option("--cv", type=int, metavar="K", help="Also select in each of Weka's K folds.")
@click.option("--cv-seed", default=1, type=int, metavar="N", help="The seed of those folds.")
@with_table_options
def select(
    file: Path,
    method_id: str | None,
    backend: str,
    assignments: tuple[str, ...],
    weka_evaluator: str | None,
    weka_search: str | None,
    output: Path | None,
    as_json: bool,
    jobs: int,
    time_limit: float | None,
    cv: int | None,
    cv_seed: int,
    reading: TableOptions,
) -> None:
    """Select or rank the features of a table."""
    from fsparity.api import dispatch
    from fsparity.api.folds import check_folds, in_folds
    from fsparity.api.remarks import warn_of_empty_result, warn_of_quirks
    from fsparity.core.files import check_destination, write_table

    typed = weka_setting(weka_evaluator, weka_search, method_id is not None, as_typed=backend in ("weka", "original"))
    if typed is None and method_id is None:
        raise InputError(f"No method was given. Add --method with one of: {', '.join(METHODS)}.")
    method, given = typed or (find_method(method_id or ""), {})
    params = method.resolve(given | method.parse(assignments or []))
    backend = dispatch.implementation(method, backend, params).name
    if output is not None:
        check_destination(output, file)
    table = reading.read(file, [(method, params)])
    if typed:
        from fsparity.core.weka.reading import within

        params = within(table, params)
    if cv is not None:
        check_folds(table, cv, cv_seed)
    warn_of_quirks(table, method, params)
    with showing_progress():
        selection = dispatch.run(table, method, backend, params, n_jobs=jobs, time_limit=time_limit)
        folds = (
            None
            if cv is None
            else in_folds(table, method, backend, params, cv, cv_seed, n_jobs=jobs, time_limit=time_limit)
        )
    warn_of_empty_result(selection, table, method, params)
    _mention_collapsed_columns(table, method, params)
    _mention_evidence(method, backend, params)
    if as_json:
        print_json(_as_json(table, selection, folds, cv_seed))
    else:
        _print_selection(table, method, params, selection)
        if folds is not None:
            _print_folds(table, folds)
    if output is not None:
        write_table(table.take_columns(selection.columns), output)
        err.print(printable(f"Wrote {len(selection.columns):,} feature(s) and the target to {output}."))


def _mention_collapsed_columns(table: "Table", method: Method, params: Params) -> None:
    from fsparity.core.messages import some_of
    from fsparity.core.model.admission import with_target_as_taken

    target_type = with_target_as_taken(table, method, params).target_type
    preparation = method.evaluator.under(params | {"target_type": target_type}).preparation
    if preparation is None or not preparation.may_collapse or table.is_sparse:
        return

    from fsparity.api.hints import collapsed_columns

    if names := [table.features[column] for column in collapsed_columns(table, method)]:
        err.print(
            f"Note: MDL discretisation collapses {some_of(names)}: each is numeric with few values, and counts as "
            "constant. If the values are codes, name the columns with --categorical, or give --categorical all."
        )


def _mention_evidence(method: Method, backend: str, params: Params) -> None:
    from fsparity.api import dispatch

    if backend != "native":
        ran = dispatch.provenance(method, backend, params)
        err.print(f"Ran on {ran.version}. Evidence: {ran.evidence} ({EVIDENCE_MEANING[ran.evidence]}).")
    elif not method.has_counterpart(params):
        err.print(f"Note: this setting is {EVIDENCE_MEANING['none']}.")


def _as_json(table: "Table", selection: "Selection", folds: "FoldSelections | None", cv_seed: int) -> dict[str, Any]:
    import numpy as np

    def listed(array: Any) -> Any:
        return None if array is None else np.where(np.isfinite(array), array, np.array(None)).tolist()

    printed = {
        "method": selection.method,
        "backend": selection.backend,
        "features": table.features,
        "subset": listed(selection.subset),
        "ranking": listed(selection.ranking),
        "scores": listed(selection.scores),
        "merit": listed(selection.merit),
        "search_merit": listed(selection.search_merit),
        "seconds": selection.seconds,
    }
    if folds is not None:
        names = ("mean_rank", "sd_rank", "mean_score", "sd_score") if folds.counts is None else ("counts",)
        figures = {name: listed(getattr(folds, name)) for name in names}
        printed["cross_validation"] = {"folds": len(folds.selections), "seed": cv_seed, **figures}
    return printed


def _print_selection(table: "Table", method: Method, params: Params, selection: "Selection") -> None:
    columns, scores = selection.columns, selection.scores
    is_ranking = selection.subset is None
    setting = [method.id, *(f"{name}={value}" for name, value in method.changed(params).items()), selection.backend]
    merit = "" if selection.merit is None else f", with merit {selection.merit:.6g},"
    if selection.search_merit is not None and len(merit) and f"{selection.search_merit:.6g}" not in merit:
        merit = f"{merit[:-1]} ({selection.search_merit:.6g} before adding locally predictive ones, as Weka prints it),"
    out.print(
        f"{method.title} ({printable(', '.join(setting))}) {'ranked' if is_ranking else 'selected'} "
        f"{len(columns):,} of {table.n_features:,} features{merit} in {selection.seconds:.3g} s."
    )
    shown = columns[:_MOST_SHOWN].tolist()
    fields: dict[str, Any] = {"rank": range(1, len(shown) + 1)} if is_ranking else {}
    fields |= {"index": shown, "feature": [table.features[column] for column in shown]}
    if scores is not None:
        fields["score"] = [f"{scores[column]:.6g}" for column in shown]
    if shown:
        print_table(list(fields), zip(*fields.values(), strict=True))
    if len(columns) > len(shown):
        out.print(f"... and {len(columns) - len(shown):,} more. --json prints them all.")


def _print_folds(table: "Table", folds: "FoldSelections") -> None:
    import numpy as np

    if folds.counts is not None:
        columns = [column for column in np.argsort(-folds.counts, kind="stable") if folds.counts[column]]
        fields = {"folds": [str(count) for count in folds.counts]}
    else:
        assert folds.mean_rank is not None
        columns = [column for column in np.argsort(folds.mean_rank, kind="stable") if folds.mean_rank[column] > 0]
        pairs = {"mean rank": (folds.mean_rank, folds.sd_rank), "mean score": (folds.mean_score, folds.sd_score)}
        fields = {
            name: [f"{mean:.4g} +- {sd:.2g}" for mean, sd in zip(means, sds, strict=True)]
            for name, (means, sds) in pairs.items()
            if means is not None and sds is not None
        }
    out.print(f"\nIn {len(folds.selections)} folds:")
    rows = ((column, table.features[column], *(cells[column] for cells in fields.values())) for column in columns)
    print_table(["index", "feature", *fields], list(rows)[:_MOST_SHOWN])
    if len(columns) > _MOST_SHOWN:
        out.print(f"... and {len(columns) - _MOST_SHOWN:,} more. --json prints them all.")
