"""mRMR is run either by our .m function or by the authors' scripts."""

from pathlib import Path

from fsparity.bridge.mcode.caller import Caller, require_any, wanted
from fsparity.bridge.mcode.service import Call
from fsparity.fitting.implementation import Reach
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.errors import RefusedError
from fsparity.tabular.table import Table

_AUTHORS_FUNCTIONS = {"mid": "mrmr_mid_d", "miq": "mrmr_miq_d"}

_AUTHORS_POOL = 1000

_NOT_COMPILED = dict.fromkeys(
    ("estpab", "estmutualinfo"),
    "The C++ files of the authors' mRMR are not compiled. In their folder mi, make include/matrix.h with the one line "
    "#include <stdio.h>, and run mkoctfile --mex -Iinclude on estpab.cpp and on estmutualinfo.cpp (in MATLAB, mex).",
)


class _Mrmr(Caller):
    authors_functions = tuple(_AUTHORS_FUNCTIONS.values())
    authors_reach = Reach({"pool": _AUTHORS_POOL}, _AUTHORS_POOL)

    def trial(self, authors: Path) -> Call:
        function = next(name for name in _AUTHORS_FUNCTIONS.values() if (authors / f"{name}.m").is_file())
        return Call(function, (2,), warm_up=(2,), if_undefined=_NOT_COMPILED)

    def call(self, table: Table, method: Method, params: Params, authors: Path | None) -> Call:
        count, pool = wanted(table, params), params["pool"] or table.n_features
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
        require_any([function := _AUTHORS_FUNCTIONS[params["scheme"]]], authors, method)
        return Call(function, (count,), warm_up=(2,), if_undefined=_NOT_COMPILED)


CALLER = _Mrmr()
