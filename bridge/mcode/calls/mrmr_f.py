"""mRMR by the F-test and correlation is run by our own .m function."""

import math
from pathlib import Path

from fsparity.bridge.fitted import checked_columns
from fsparity.bridge.mcode.caller import Caller, wanted
from fsparity.bridge.mcode.service import Call
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.arrays import Floats
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table


class _MrmrF(Caller):
    def call(self, table: Table, method: Method, params: Params, authors: Path | None) -> Call:
        least = params["least_correlation"] or 1 / math.sqrt(table.n_samples)
        arguments = table.n_levels.astype(float), table.n_classes, wanted(table, params), params["scheme"], least
        return Call("fsparity_mrmr_f", arguments, n_outputs=2)

    def selection(self, call: Call, outputs: list[Floats], table: Table, params: Params) -> Selection:
        columns, merits = outputs
        return Selection(ranking=checked_columns(columns - 1, table.n_features, call.function), criterion=merits)


CALLER = _MrmrF()
