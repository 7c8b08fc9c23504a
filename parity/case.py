"""One input on which implementations are compared."""

import hashlib
from dataclasses import dataclass

from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Params
from fsparity.core.table import Table


@dataclass(frozen=True, eq=False)
class Case:
    table: Table
    method: Method
    params: Params
    """Resolved: every parameter has its value."""

    def fingerprint(self) -> bytes:
        table = self.table
        header = repr((table.values.shape, table.n_classes, table.n_levels.tolist(), sorted(self.params.items())))
        return hashlib.sha256(header.encode() + table.as_float64().tobytes() + table.labels.tobytes()).digest()


def fitted_to(table: Table, method: Method, params: Params) -> Case:
    """The case of these parameters on a table that may have fewer columns than they ask for."""
    if (params.get("n_features_to_select") or 0) > table.n_features:
        params = params | {"n_features_to_select": table.n_features}
    return Case(table, method, params)
