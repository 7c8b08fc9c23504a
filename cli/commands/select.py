"""`fsparity select`: run one method on a user's file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from fsparity.cli.console import err, out, print_json, print_table, printable, showing_progress
from fsparity.cli.table_options import FILE_HELP, TableOptions, with_table_options
from fsparity.core.catalogue import BACKENDS, METHODS, find_method
from fsparity.core.errors import InputError
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Params
from fsparity.core.provenance import EVIDENCE_MEANING
from fsparity.core.weka.reading import from_weka

if TYPE_CHECKING:
    from fsparity.core.selection import Selection
    from fsparity.core.table import Table

_MOST_SHOWN = 50


@with_table_options
def select(
    file: Annotated[Path, Argument(metavar="FILE", help=FILE_HELP)],
    method_id: Annotated[str | None, Option("--method", metavar="ID", help=f"One of {', '.join(METHODS)}.")] = None,
    backend: Annotated[str, Option(metavar="NAME", help=f"One of {', '.join(BACKENDS)}.")] = "native",
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="A parameter of the method. Repeatable.")
    ] = None,
    weka_evaluator: Annotated[
        str | None, Option(metavar="TEXT", help="Instead of --method: the evaluator, as Weka's Explorer copies it.")
    ] = None,
    weka_search: Annotated[str | None, Option(metavar="TEXT", help="The search, as Weka's Explorer copies it.")] = None,
    output: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the chosen columns and the target as .csv, .tsv, .arff, .xlsx or .parquet."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the whole result as JSON.")] = False,
    jobs: Annotated[int, Option(metavar="N", help="Threads of a native fit; -1 for every core.")] = 1,
    time_limit: Annotated[float | None, Option(metavar="SECONDS", help="Stop a fit that takes longer.")] = None,
    *,
    reading: TableOptions,
) -> None:
    """Select or rank the features of a table."""
    from fsparity.api import dispatch
    from fsparity.core.files import check_destination, write_table

    method, params = _setting(method_id, weka_evaluator, weka_search, assignments or [])
    backend = dispatch.implementation(method, backend, params).name
    if output is not None:
        check_destination(output, file)
    table = reading.read(file)
    with showing_progress():
        selection = dispatch.run(table, method, backend, params, n_jobs=jobs, time_limit=time_limit)
    if (preparation := method.evaluator.preparation) and preparation.may_collapse:
        _mention_collapsed_columns(table)
    _mention_evidence(method, backend, params)
    if as_json:
        print_json(_as_json(table, selection))
    else:
        _print_selection(table, method, params, selection)
    if output is not None:
        write_table(table.take_columns(selection.columns), output)
        err.print(printable(f"Wrote {len(selection.columns):,} feature(s) and the target to {output}."))


def _setting(
    method_id: str | None, evaluator: str | None, search: str | None, assignments: list[str]
) -> tuple[Method, Params]:
    uses_weka_options = evaluator is not None or search is not None
    if method_id is not None and uses_weka_options:
        raise InputError("--method and the --weka options both name a method. Give one or the other.")
    if method_id is None and not uses_weka_options:
        raise InputError(f"No method was given. Add --method with one of: {', '.join(METHODS)}.")
    method_id, given = from_weka(evaluator, search) if method_id is None else (method_id, {})
    method = find_method(method_id)
    return method, method.resolve(given | method.parse(assignments))


def _mention_collapsed_columns(table: "Table") -> None:
    from fsparity.api.hints import collapsed_columns
    from fsparity.core.files.contents import some_of

    if names := [table.features[column] for column in collapsed_columns(table)]:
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


def _as_json(table: "Table", selection: "Selection") -> dict[str, Any]:
    import numpy as np

    def listed(array: Any) -> Any:
        return None if array is None else np.where(np.isfinite(array), array, np.array(None)).tolist()

    return {
        "method": selection.method,
        "backend": selection.backend,
        "features": table.features,
        "subset": listed(selection.subset),
        "ranking": listed(selection.ranking),
        "scores": listed(selection.scores),
        "seconds": selection.seconds,
    }


def _print_selection(table: "Table", method: Method, params: Params, selection: "Selection") -> None:
    columns, scores = selection.columns, selection.scores
    is_ranking = selection.subset is None
    setting = [method.id, *(f"{name}={value}" for name, value in method.changed(params).items()), selection.backend]
    merit = "" if selection.merit is None else f", with merit {selection.merit:.6g},"
    out.print(
        f"{method.title} ({', '.join(setting)}) {'ranked' if is_ranking else 'selected'} "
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
