"""This is the caller's side of the Weka backend. Weka runs in a worker process, started on first use."""

import os
from collections.abc import Sequence

from fsparity.bridge import tools
from fsparity.bridge.fitted import with_overheads
from fsparity.bridge.jvm.memory import explain_death
from fsparity.bridge.jvm.settings import JavaSettings, read_settings
from fsparity.bridge.tools import Tool
from fsparity.bridge.weka.plan import Plan, plan_for
from fsparity.bridge.weka.table import ArffFile, CodedTable
from fsparity.fitting.implementation import Reach
from fsparity.fitting.provenance import Evidence, Provenance
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.processes.role import Role
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

_SERVICE = "fsparity.bridge.weka.service:WekaService"


class Weka:
    name = "weka"
    reads_sparse = False

    def objection(self, method: Method, params: Params) -> str | None:
        return method.objection_to(self.name, "weka", params)

    def reach(self, method: Method) -> Reach:
        """Hold options that need a setter at their defaults if the authors' class is used, as it may lack them."""
        if method.authors_variable is None or not os.environ.get(method.authors_variable):
            return Reach()
        return Reach({each.name: each.default for each in method.parameters if getattr(each.flag, "setter", None)})

    def provenance(self, method: Method, params: Params) -> Provenance:
        settings = read_settings(method, params)
        ours = method.authors_variable is not None and settings.authors is None
        evidence: Evidence = "unverified" if method.is_typed else "recorded" if ours else "original"
        return Provenance(self.name, tools.call(tool_for(settings), "version").value, evidence)

    def fit(self, table: Table, method: Method, params: Params, n_jobs: int, time_limit: float | None) -> Selection:
        settings = read_settings(method, params)
        answer = tools.call(tool_for(settings), "fit", *self._request(table, method, params, settings), time_limit)
        selection, untimed_seconds = answer.value
        return with_overheads(selection, answer, untimed_seconds)

    def merits(self, table: Table, method: Method, params: Params, subsets: Sequence[Indices]) -> Floats:
        settings = read_settings(method, params)
        request = self._request(table, method, params, settings)
        values: Floats = tools.call(tool_for(settings), "merits", *request, list(subsets)).value
        return values

    def java_version(self, method: Method) -> str:
        return str(tools.call(tool_for(read_settings(method, {})), "java_version").value)

    def _request(
        self, table: Table, method: Method, params: Params, settings: JavaSettings
    ) -> tuple[CodedTable | ArffFile, Plan]:
        """Return the table and the plan. The table is as in the file, less what Weka refuses but fsparity takes."""
        refused = method.refused_by_weka(params)
        table = table if "unlabelled rows" in refused else table.with_unlabelled or table
        coded = CodedTable.of(table, with_dates="dates" not in refused, with_names=method.is_typed)
        return coded, plan_for(method, params, table, settings.authors is not None)


WEKA = Weka()


def tool_for(settings: JavaSettings) -> Tool:
    # A user's classes get a worker to themselves, where they cannot affect any other method.
    key = settings.library if settings.authors is None else settings.authors.variable
    return Tool(key, Role("Weka", _SERVICE, (settings,), explain_death, has_scratch_folder=True))
