"""FS-P is run by our own .m function, as no original code is known."""

from pathlib import Path

from fsparity.bridge.mcode.caller import Caller, wanted
from fsparity.bridge.mcode.service import Call
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.tabular.table import Table


class _Fsp(Caller):
    def call(self, table: Table, method: Method, params: Params, authors: Path | None) -> Call:
        return Call("fsparity_fsp", (table.n_classes, params["max_epochs"], wanted(table, params)), n_outputs=2)


CALLER = _Fsp()
