"""FEAST is always run by its authors' own code, through our `fsparity_feast.m`."""

from pathlib import Path

import numpy as np

from fsparity.bridge.fitted import checked_columns
from fsparity.bridge.mcode.caller import Authors, Caller, Compiler, wanted
from fsparity.bridge.mcode.feast_build import built_feast
from fsparity.bridge.mcode.service import Call
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.arrays import Array, Floats
from fsparity.plumbing.errors import RefusedError
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

_EXTRA = {"mifs": ("beta",), "betagamma": ("beta", "gamma"), "fcbf": ("threshold",)}
_WIDEST_RANGE = 256
_LARGEST = 2**31 - 1


class _Feast(Caller):
    def authors(self, method: Method, compiler: Compiler) -> Authors:
        assert method.authors_variable is not None
        return built_feast(method.authors_variable, compiler)

    def trial(self, authors: Path) -> Call:
        return Call("fsparity_feast", (), n_outputs=2, warm_up=("jmi", 2, np.empty(0)))

    def call(self, table: Table, method: Method, params: Params, authors: Path | None) -> Call:
        criterion, weights = params["criterion"], np.empty(0) if table.weights is None else table.weights
        extra = [params[name] for name in _EXTRA.get(criterion, ())]
        arguments = criterion, wanted(table, params), weights, *extra
        return Call("fsparity_feast", arguments, n_outputs=2, warm_up=("jmi", 2, np.empty(0)))

    def values(self, table: Table) -> Array:
        """Send the ranks of a column's whole parts if they are too large for FEAST, or too far apart.

        FEAST keeps a count for every pair of whole numbers in two columns' ranges. Unused ones change no result.
        """
        values = table.as_float64()
        low, high = values.min(axis=0), values.max(axis=0)
        if len(wide := np.flatnonzero((high > low + _WIDEST_RANGE) | (np.maximum(-low, high) >= _LARGEST))):
            values = values.copy()
            for column in wide:
                values[:, column] = np.unique(np.floor(values[:, column]), return_inverse=True)[1]
        return values

    def selection(self, call: Call, outputs: list[Floats], table: Table, params: Params) -> Selection:
        columns, scores = outputs
        if np.isnan(columns).any():
            raise RefusedError(
                f"FEAST's weighted {params['criterion']} would read outside its arrays, as no feature is relevant "
                "enough to come first. Use backend 'native'."
            )
        if params["criterion"] == "fcbf":
            order = checked_columns(columns - 1, table.n_features, "FEAST")
            return Selection(subset=np.sort(order), order=order, scores=scores)
        checked_columns(np.unique(columns) - 1, table.n_features, "FEAST")  # it may repeat its first column
        return Selection(ranking=columns.astype(np.int64) - 1, criterion=scores[: len(columns)])


CALLER = _Feast()
