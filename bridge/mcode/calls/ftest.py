"""The F-test is run by our own .m function, as it has no one original."""

from pathlib import Path

from fsparity.bridge.mcode.caller import Caller, wanted
from fsparity.bridge.mcode.service import Call
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.tabular.table import Table


class _FTest(Caller):
    def call(self, table: Table, method: Method, params: Params, authors: Path | None) -> Call:
        return Call(
            "fsparity_ftest", (table.n_levels.astype(float), table.n_classes, wanted(table, params)), n_outputs=2
        )


CALLER = _FTest()
