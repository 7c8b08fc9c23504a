"""This is the caller's side of the Tribuo backend."""

from collections.abc import Sequence

from fsparity.bridge import tools
from fsparity.bridge.fitted import with_overheads
from fsparity.bridge.jvm.memory import explain_death
from fsparity.bridge.jvm.settings import java_settings
from fsparity.bridge.tools import Tool
from fsparity.fitting.implementation import Reach
from fsparity.fitting.provenance import Evidence, Provenance
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.plumbing.errors import RefusedError
from fsparity.processes.role import Role
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

_SERVICE = "fsparity.bridge.tribuo.service:TribuoService"
_FIXED = {"scheme": "mid", "pool": None}


class Tribuo:
    name = "tribuo"
    reads_sparse = False

    def objection(self, method: Method, params: Params) -> str | None:
        if method.tribuo is None:
            return f"{method.id} does not run on tribuo."
        return "Tribuo has only the scheme 'mid'." if params.get("scheme", "mid") != "mid" else None

    def reach(self, method: Method) -> Reach:
        return Reach({name: value for name, value in _FIXED.items() if name in method.defaults})

    def provenance(self, method: Method, params: Params) -> Provenance:
        evidence: Evidence = "original" if method.original == self.name else "independent"
        return Provenance(self.name, tools.call(_tool(), "version").value, evidence)

    def fit(self, table: Table, method: Method, params: Params, n_jobs: int, time_limit: float | None) -> Selection:
        if (params.get("pool") or table.n_features) < table.n_features:
            raise RefusedError(f"In Tribuo all {table.n_features:,} features compete. Give pool=None.")
        count = params["n_features_to_select"] or table.n_features
        answer = tools.call(_tool(), "fit", method.tribuo, table.dense().values, table.labels, count, time_limit)
        return with_overheads(answer.value, answer)

    def merits(self, table: Table, method: Method, params: Params, subsets: Sequence[Indices]) -> Floats:
        raise RefusedError("Tribuo's selectors give no merit to a subset.")


TRIBUO = Tribuo()


def _tool() -> Tool:
    return Tool("tribuo", Role("Tribuo", _SERVICE, (java_settings("tribuo"),), explain_death, has_scratch_folder=True))
