"""mRMR, by our .m function or by the authors' scripts."""

from pathlib import Path

from fsparity.bridge.mcode.service import Call
from fsparity.core.errors import RefusedError
from fsparity.core.model.parameters import Params
from fsparity.core.table import Table

AUTHORS_FUNCTIONS = {"mid": "mrmr_mid_d", "miq": "mrmr_miq_d"}

_AUTHORS_POOL = 1000


def call(table: Table, params: Params, count: int, authors: Path | None) -> Call:
    pool = params["pool"] or table.n_features
    if authors is None:
        return Call("fsparity_mrmr", (count, params["scheme"], pool))
    if min(pool, table.n_features) != min(_AUTHORS_POOL, table.n_features):
        raise RefusedError(
            f"The authors' mRMR has a fixed pool of {_AUTHORS_POOL}, so it cannot take pool={params['pool']}. "
            "Leave pool at its default, or use backend 'native'."
        )
    if count > _AUTHORS_POOL:
        raise RefusedError(
            f"The authors' mRMR ranks at most {_AUTHORS_POOL} features, not {count}. "
            "Lower n_features_to_select, or use backend 'native'."
        )
    return Call(AUTHORS_FUNCTIONS[params["scheme"]], (count,))
