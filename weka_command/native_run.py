"""This module runs a scheme natively, and keeps all that Weka would say about the run."""

from dataclasses import dataclass

from fsparity.fitting.admission import admitted, with_target_as_taken
from fsparity.model.parameters import Params
from fsparity.native.implementation import selector, timed
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.trace import Event, tracing
from fsparity.plumbing.progress import note
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table
from fsparity.weka_command.echo import n_candidates
from fsparity.weka_command.scheme import Scheme, Typed

_DEBUGGING_SWITCHES = {"ExhaustiveSearch": "-V", "RandomSearch": "-V", "LinearForwardSelection": "-Z"}


@dataclass(frozen=True)
class Run:
    table: Table
    """The table's target has the type that the method takes."""
    params: Params
    """The parameters are bound to the table."""
    evaluator: Typed
    search: Typed
    selection: Selection
    events: list[Event]

    @property
    def chosen(self) -> list[int]:
        """Return the selected columns in the order in which Weka lists them."""
        selection = self.selection
        return list(
            (selection.columns if selection.order is None or selection.scores is None else selection.order).tolist()
        )

    @property
    def remarks(self) -> str:
        """Return what Weka prints while it searches, ahead of any result."""
        if self.search.name == "LinearForwardSelection" and n_candidates(self.search) < self.params["n_candidates"]:
            count = n_candidates(self.search)
            return f"Decreasing number of top-ranked attributes to total number of attributes: {count}\n"
        return ""


def run_natively(table: Table, scheme: Scheme, n_jobs: int) -> Run:
    table = with_target_as_taken(table, scheme.method, scheme.params)
    taken, params = admitted(table, scheme.method, scheme.params, may_stay_sparse=True)
    select = selector(scheme.method, params)

    def traced(table: Table, workers: Workers) -> tuple[Selection, list[Event]]:
        with tracing() as events:
            return select(table, workers), events

    evaluator, search = scheme.typed(table)
    if search.has(switch := _DEBUGGING_SWITCHES.get(search.name, "none")):
        note(f"The lines that {switch} makes Weka print during the search are left out.")
    fitted = timed(traced, taken, scheme.method, params, n_jobs, is_whole_fit=True)
    return Run(table, params, evaluator, search, *fitted.result)
