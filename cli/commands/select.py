"""`fsparity select`: run one method on a user's file."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from fsparity.catalogue import BACKENDS, METHODS, find_method
from fsparity.cli.console import err, print_json, showing_progress
from fsparity.cli.method_options import as_original_option, weka_setting, with_length_options, with_weka_options
from fsparity.cli.table_options import FILE_HELP, OUTPUT_ENDINGS, PATH, TableOptions, mention, with_table_options
from fsparity.fitting.provenance import EVIDENCE_MEANING
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import printable

if TYPE_CHECKING:
    from fsparity.selections.selection import Selection
    from fsparity.tabular.table import Table

_MOST_DRAWN = 30


@click.command(epilog=f"FILE: {FILE_HELP}")
@click.argument("file", type=PATH, metavar="FILE")
@click.option("--method", "method_id", metavar="ID", help=f"One of {', '.join(METHODS)}.")
@click.option("--backend", default="native", metavar="NAME", help=f"One of {', '.join(BACKENDS)}.")
@click.option(
    "--set", "assignments", multiple=True, metavar="NAME=VALUE", help="A parameter of the method. Repeatable."
)
@with_weka_options
@as_original_option
@click.option(
    "--output",
    type=PATH,
    metavar="FILE",
    help=f"Copy the chosen columns and the target, in every row, to {OUTPUT_ENDINGS}.",
)
@click.option("--scores", type=PATH, metavar="FILE.csv", help="Write every feature's score, and whether it was chosen.")
@click.option("--plot", type=PATH, metavar="FILE", help="Draw the scores or the search's path as .png, .svg or .pdf.")
@click.option("--path", "shows_path", is_flag=True, help="Also print the merit after each step of the search.")
@with_length_options(50)
@click.option("--json", "as_json", is_flag=True, help="Print the whole result as JSON, which apply reads.")
@click.option("--jobs", default=1, type=int, metavar="N", help="Threads of a native fit; -1 for every core.")
@click.option("--time-limit", type=float, metavar="SECONDS", help="Stop a fit that takes longer.")
@click.option("--cv", type=int, metavar="K", help="Also select in each of Weka's K folds.")
@click.option("--cv-seed", default=1, type=int, metavar="N", help="The seed of those folds.")
@click.option("--groups", metavar="COLUMN", help="A wrapper's folds keep together the rows that agree in this column.")
@with_table_options
def select(
    file: Path,
    method_id: str | None,
    backend: str,
    assignments: tuple[str, ...],
    weka_evaluator: str | None,
    weka_search: str | None,
    as_original: bool,
    output: Path | None,
    scores: Path | None,
    plot: Path | None,
    shows_path: bool,
    show: int,
    shows_all: bool,
    as_json: bool,
    jobs: int,
    time_limit: float | None,
    cv: int | None,
    cv_seed: int,
    reading: TableOptions,
) -> None:
    """Select or rank the features of a table."""
    from fsparity.api import dispatch
    from fsparity.api.cautions import warn_of_weak_result
    from fsparity.api.doors import LITERAL, door_for
    from fsparity.api.folds import check_folds, in_folds
    from fsparity.cli import selection_output

    typed = weka_setting(weka_evaluator, weka_search, method_id is not None, as_typed=backend in ("weka", "original"))
    if typed is None and method_id is None:
        raise InputError(f"No method was given. Add --method with one of: {', '.join(METHODS)}.")
    method, given = typed or (find_method(method_id or ""), {})
    params = method.resolve(given | method.parse(assignments or []))
    if "groups" in reading.given:
        _check_groups_apply(method, params, cv)
        params = method.with_groups(params)
    backend = dispatch.implementation(method, backend, params).name
    _check_files(file, output, scores, plot)
    _check_path_is_known(method, params, backend, shows_path, plot is not None)
    door = door_for(method, {"as_original": as_original} | given)
    table = reading.read(file, door is LITERAL)
    if typed:
        from fsparity.weka_syntax.reading import within

        params = within(table, params)
    if cv is not None:
        check_folds(table, cv, cv_seed)
    with showing_progress():
        selection = door.fit(table, method, backend, params, n_jobs=jobs, time_limit=time_limit)
        folds = (
            None
            if cv is None
            else in_folds(door, table, method, backend, params, cv, cv_seed, n_jobs=jobs, time_limit=time_limit)
        )
    mention(selection.mended, said=table.mended)
    warn_of_weak_result(selection, table, method)
    _mention_filler(selection)
    _mention_collapsed_columns(table, method, params)
    _mention_evidence(method, backend, params)
    most = None if shows_all else show
    try:
        if as_json:
            print_json(selection_output.selection_json(selection, folds, cv_seed))
        else:
            selection_output.print_selection(selection, most)
            if shows_path:
                selection_output.print_path(selection, most)
            if folds is not None:
                selection_output.print_folds(folds, most)
    finally:  # the reader of a pipe, such as head, may have gone
        _write_files(table, selection, output, scores, plot)


def _write_files(
    table: "Table", selection: "Selection", output: Path | None, scores: Path | None, plot: Path | None
) -> None:
    from fsparity.cli import selection_output
    from fsparity.files import write_table

    if scores is not None:
        selection_output.write_scores(selection, scores.expanduser())
    if plot is not None:
        from fsparity.selections.drawing import write_picture

        write_picture(selection, _MOST_DRAWN, plot.expanduser())
    if output is not None:
        write_table(table.take_columns(selection.columns), output)
        err.print(printable(f"Wrote {len(selection.columns):,} feature(s) and the target to {output}."))


def _check_files(source: Path, output: Path | None, scores: Path | None, plot: Path | None) -> None:
    from fsparity.files.write import check_destination, check_writable

    if output is not None:
        check_destination(output, source)
    for path, endings in ((scores, (".csv",)), (plot, (".png", ".svg", ".pdf"))):
        if path is not None:
            check_writable(path, source, endings)
    if output and scores and output.expanduser().resolve() == scores.expanduser().resolve():
        raise InputError("--output and --scores name the same file. Choose another name for one.")


def _check_groups_apply(method: Method, params: Params, cv: int | None) -> None:
    if cv is not None:
        raise InputError("--cv takes Weka's folds, which would split the groups. Use fsparity evaluate --groups.")
    if "cv" not in params:
        raise InputError(f"--groups is for a wrapper's folds, and {method.id} has none. Give the column to --drop.")


def _check_path_is_known(method: Method, params: Params, backend: str, prints: bool, draws: bool) -> None:
    search = method.search(params)
    has_scores = "ranking" in search.fills or "scores" in search.fills
    if prints and has_scores:
        raise InputError(f"--path is for a search through subsets, and {method.id} only ranks. Leave it out.")
    if (prints or draws) and not has_scores and backend != "native":
        raise InputError(f"Backend {backend!r} does not tell the search's path. Use the native backend.")


def _mention_filler(selection: "Selection") -> None:
    """Where a number of features was asked for, a warning has named the filler already."""
    from fsparity.selections.listing import filler_note

    if (note := filler_note(selection)) and not (selection.params or {}).get("n_features_to_select"):
        err.print(f"Note: {note}")


def _mention_collapsed_columns(table: "Table", method: Method, params: Params) -> None:
    from fsparity.fitting.admission import with_target_as_taken
    from fsparity.plumbing.messages import some_of

    target_type = with_target_as_taken(table, method, params).target_type
    preparation = method.evaluator.under(params | {"target_type": target_type}).preparation
    if preparation is None or not preparation.may_collapse or table.is_sparse:
        return

    from fsparity.api.uncut import collapsed_columns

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
