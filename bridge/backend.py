"""The backends that run an outside tool. Each tool lives in a worker process, started on first use."""

from fsparity.bridge.mcode import adapter as mcode
from fsparity.bridge.weka import adapter as weka
from fsparity.bridge.weka.adapter import merits
from fsparity.bridge.worker.pool import shutdown
from fsparity.core.catalogue import Method
from fsparity.core.parameters import Params
from fsparity.core.provenance import Provenance
from fsparity.core.selection import Selection
from fsparity.core.table import Table

__all__ = ["fit", "merits", "provenance", "shutdown"]


def fit(table: Table, method: Method, backend: str, params: Params, time_limit: float | None) -> Selection:
    """Fit once on "weka", "octave" or "matlab". The limit is in seconds of fitting; start-up does not count."""
    if backend == "weka":
        return weka.fit(table, method, params, time_limit)
    return mcode.fit(table, method, backend, params, time_limit)


def provenance(method: Method, backend: str) -> Provenance:
    """What would run. Starts the tool, and raises `BackendUnavailableError` if it is missing."""
    return weka.provenance(method) if backend == "weka" else mcode.provenance(method, backend)
