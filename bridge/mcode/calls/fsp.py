"""FS-P is run by our own .m function, as no original code is known."""

from pathlib import Path

from fsparity.bridge.mcode.service import Call
from fsparity.model.parameters import Params
from fsparity.tabular.table import Table

AUTHORS_FUNCTIONS: dict[str, str] = {}


def call(table: Table, params: Params, count: int, authors: Path | None) -> Call:
    return Call("fsparity_fsp", (table.n_classes, params["max_epochs"], count), n_outputs=2)
