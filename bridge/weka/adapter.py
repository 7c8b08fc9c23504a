"""The caller's side of the Weka backend."""

from collections.abc import Sequence

from fsparity.bridge.fitted import with_overheads
from fsparity.bridge.weka.failures import memory_failure
from fsparity.bridge.weka.schemes import plan_for
from fsparity.bridge.weka.settings import JavaSettings, read_settings
from fsparity.bridge.weka.table import CodedTable
from fsparity.bridge.worker import pool
from fsparity.bridge.worker.tool import Tool
from fsparity.core.arrays import Floats, Indices
from fsparity.core.catalogue import Method
from fsparity.core.parameters import Params
from fsparity.core.provenance import Provenance
from fsparity.core.selection import Selection
from fsparity.core.table import Table


def fit(table: Table, method: Method, params: Params, time_limit: float | None) -> Selection:
    tool = _tool(read_settings(method.id))
    answer = pool.call(tool, "fit", CodedTable.of(table), plan_for(method.id, params), time_limit=time_limit)
    selection, untimed_seconds = answer.value
    return with_overheads(selection, answer, untimed_seconds)


def merits(table: Table, method: Method, params: Params, subsets: Sequence[Indices]) -> Floats:
    tool = _tool(read_settings(method.id))
    values: Floats = pool.call(tool, "merits", CodedTable.of(table), plan_for(method.id, params), list(subsets)).value
    return values


def provenance(method: Method) -> Provenance:
    settings = read_settings(method.id)
    ours = method.id == "interact" and settings.authors_interact is None
    return Provenance("weka", pool.call(_tool(settings), "version").value, "recorded" if ours else "original")


def java_version(method: Method) -> str:
    return str(pool.call(_tool(read_settings(method.id)), "java_version").value)


def _tool(settings: JavaSettings) -> Tool:
    # A user's classes get a worker to themselves, where they cannot affect any other method.
    slot = settings.line if settings.authors_interact is None else "authors' INTERACT"
    return Tool(slot, "Weka", "fsparity.bridge.weka.service:WekaService", (settings,), memory_failure)
