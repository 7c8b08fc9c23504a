"""Real Weka, seen from the caller's side. It runs in a worker process, started on first use."""

from collections.abc import Sequence

from fsparity.bridge import tools
from fsparity.bridge.fitted import with_overheads
from fsparity.bridge.tools import Tool
from fsparity.bridge.weka.failures import explain_death
from fsparity.bridge.weka.plan import plan_for
from fsparity.bridge.weka.settings import JavaSettings, read_settings
from fsparity.bridge.weka.table import CodedTable
from fsparity.core.arrays import Floats, Indices
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Params
from fsparity.core.processes.role import Role
from fsparity.core.provenance import Provenance
from fsparity.core.selection import Selection
from fsparity.core.table import Table

_SERVICE = "fsparity.bridge.weka.service:WekaService"


class Weka:
    name = "weka"
    reads_sparse = False

    def objection(self, method: Method, params: Params) -> str | None:
        return method.objection_to(self.name, "weka", params)

    def provenance(self, method: Method) -> Provenance:
        settings = read_settings(method)
        ours = method.authors_variable is not None and settings.authors is None
        return Provenance(self.name, tools.call(_tool(settings), "version").value, "recorded" if ours else "original")

    def fit(self, table: Table, method: Method, params: Params, n_jobs: int, time_limit: float | None) -> Selection:
        settings = read_settings(method)
        plan = plan_for(method, params, settings.authors is not None)
        answer = tools.call(_tool(settings), "fit", CodedTable.of(table), plan, time_limit)
        selection, untimed_seconds = answer.value
        return with_overheads(selection, answer, untimed_seconds)

    def merits(self, table: Table, method: Method, params: Params, subsets: Sequence[Indices]) -> Floats:
        settings = read_settings(method)
        plan = plan_for(method, params, settings.authors is not None)
        values: Floats = tools.call(_tool(settings), "merits", CodedTable.of(table), plan, list(subsets)).value
        return values

    def java_version(self, method: Method) -> str:
        return str(tools.call(_tool(read_settings(method)), "java_version").value)


WEKA = Weka()


def _tool(settings: JavaSettings) -> Tool:
    # A user's classes get a worker to themselves, where they cannot affect any other method.
    key = settings.line if settings.authors is None else settings.authors.variable
    return Tool(key, Role("Weka", _SERVICE, (settings,), explain_death, has_scratch_folder=True))
