"""`fsparity select` runs one method on a user's file."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fsparity.catalogue import METHODS, find_method
from fsparity.cli.block_options import BlockOptions
from fsparity.cli.console import err, print_json, showing_progress
from fsparity.cli.method_options import BACKEND_HELP, MethodOptions, Printing, backends_of
from fsparity.cli.option_groups import PATH, option, with_option_groups
from fsparity.cli.table_options import (
    FILE_HELP,
    OUTPUT_ENDINGS,
    GroupedTableOptions,
    mention,
)
from fsparity.fitting.provenance import EVIDENCE_MEANING
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import printable

if TYPE_CHECKING:
    from fsparity.selections.selection import Selection
    from fsparity.tabular.table import Table

_MOST_DRAWN = 30


@dataclass(frozen=True)
class Running:
    backend: tuple[str, ...] = option(
        "--backend", multiple=True, default=["native"], metavar="[ID=]NAME", help=BACKEND_HELP
    )
    jobs: int = option(
        "--jobs", default=-1, type=int, metavar="N", help="Threads of a native fit; by default one a core."
    )
    time_limit: float | None = option(
        "--time-limit", type=float, metavar="SECONDS", help="Stop a fit that takes longer."
    )
    cv: int | None = option("--cv", type=int, metavar="K", help="Also select in each of Weka's K folds.")
    cv_seed: int = option("--cv-seed", default=1, type=int, metavar="N", help="The seed of those folds.")


@dataclass(frozen=True)
class Outputs:
    """These options ask for more than the printed selection."""

    output: Path | None = option(
        "--output",
        type=PATH,
        metavar="FILE",
        help=f"Copy the chosen columns and the target, in every row, to {OUTPUT_ENDINGS}.",
    )
    scores: Path | None = option(
        "--scores", type=PATH, metavar="FILE.csv", help="Write every feature's score, and whether it was chosen."
    )
    plot: Path | None = option(
        "--plot", type=PATH, metavar="FILE", help="Draw the scores or the search's path as .png, .svg or .pdf."
    )
    shows_path: bool = option("--path", is_flag=True, help="Also print the merit after each step of the search.")

    def check(self, source: Path) -> None:
        """Raise now, before any long work, if a file could not be written."""
        from fsparity.files.write import check_destination, check_writable

        if self.output is not None:
            check_destination(self.output, source)
        for path, endings in ((self.scores, (".csv",)), (self.plot, (".png", ".svg", ".pdf"))):
            if path is not None:
                check_writable(path, source, endings)
        if self.output and self.scores and self.output.expanduser().resolve() == self.scores.expanduser().resolve():
            raise InputError("--output and --scores name the same file. Choose another name for one.")

    def write(self, table: "Table", selection: "Selection") -> None:
        from fsparity.cli import selection_output
        from fsparity.files import write_table

        if self.scores is not None:
            selection_output.write_scores(selection, self.scores.expanduser())
        if self.plot is not None:
            from fsparity.selections.drawing import write_picture

            write_picture(selection, _MOST_DRAWN, self.plot.expanduser())
        if self.output is not None:
            kept = [*dict.fromkeys(selection.columns.tolist())]  # FEAST may repeat a column
            write_table(table.take_columns(kept), self.output)
            err.print(printable(f"Wrote {len(kept):,} feature(s) and the target to {self.output}."))


@click.command(epilog=f"FILE: {FILE_HELP}")
@click.argument("file", type=PATH, metavar="FILE")
@click.option("--method", "method_id", metavar="ID", help=f"One of {', '.join(METHODS)}, or wrapper.")
@with_option_groups
def select(
    file: Path,
    method_id: str | None,
    setting: MethodOptions,
    outputs: Outputs,
    printing: Printing,
    running: Running,
    blocks: BlockOptions,
    reading: GroupedTableOptions,
) -> None:
    """Select or rank the features of a table."""
    from fsparity.api import dispatch
    from fsparity.api.cautions import warn_of_weak_result
    from fsparity.api.doors import LITERAL, door_for
    from fsparity.api.folds import check_folds, in_folds
    from fsparity.cli import selection_output

    backends = backends_of(running.backend)
    typed = setting.weka_setting(method_id is not None, as_typed=backends["*"] in ("weka", "original"))
    if typed is None and method_id is None:
        raise InputError(f"No method was given. Add --method with one of: {', '.join(METHODS)}.")
    method, given = typed or (find_method(method_id or ""), {})
    params = method.resolve(given | method.parse(setting.assignments))
    if reading.groups is not None:
        _check_groups_apply(method, params, running.cv)
        params = method.with_groups(params)
    backend = dispatch.implementation(method, dispatch.backend_of(method, backends), params).name
    outputs.check(file)
    _check_path_is_known(method, params, backend, outputs.shows_path, outputs.plot is not None)
    door = door_for(method, {"as_original": setting.as_original} | given)
    table = blocks.read(partial(reading.read, file, door is LITERAL), method, backend, params)
    if typed:
        from fsparity.weka_syntax.reading import within

        params = within(table, params)
    if running.cv is not None:
        check_folds(table, running.cv, running.cv_seed)
    limits: dict[str, Any] = {"n_jobs": running.jobs, "time_limit": running.time_limit}
    with showing_progress():
        selection, folds = door.fit(table, method, backend, params, **limits), None
        if running.cv is not None:
            folds = in_folds(door, table, method, backend, params, running.cv, running.cv_seed, **limits)
    mention(selection.mended, said=table.mended)
    warn_of_weak_result(selection, table, method)
    _mention_filler(selection)
    _mention_collapsed_columns(table, method, params)
    _mention_evidence(method, backend, params)
    try:
        if printing.as_json:
            print_json(selection_output.selection_json(selection, folds, running.cv_seed))
        else:
            selection_output.print_selection(selection, printing.most)
            if outputs.shows_path:
                selection_output.print_path(selection, printing.most)
            if folds is not None:
                selection_output.print_folds(folds, printing.most)
    finally:  # the reader of a pipe, such as head, may have gone
        outputs.write(table, selection)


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
    """Name the filler, unless a number of features was asked for, in which case a warning has named it."""
    from fsparity.selections.listing import filler_note

    if (note := filler_note(selection)) and not (selection.params or {}).get("n_features_to_select"):
        err.print(f"Note: {note}")


def _mention_collapsed_columns(table: "Table", method: Method, params: Params) -> None:
    from fsparity.blocks.matrix import stored_in
    from fsparity.fitting.admission import with_target_as_taken
    from fsparity.plumbing.messages import some_of

    target_type = with_target_as_taken(table, method, params).target_type
    preparation = method.evaluator.under(params | {"target_type": target_type}).preparation
    if preparation is None or not preparation.may_collapse or stored_in(table.values) is not None:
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
