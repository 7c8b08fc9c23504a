"""Holds a table to what a method's evaluator is declared to accept."""

import numpy as np

from fsparity.core.errors import InputError
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Params
from fsparity.core.model.parts import FEATURE_KINDS
from fsparity.core.table import Table


def admitted(table: Table, method: Method, params: Params, may_stay_sparse: bool) -> Table:
    """The table in a form that the method takes. Raises `InputError` if it has none."""
    accepts = method.evaluator.accepts
    if table.target_type not in accepts.targets:
        raise InputError(
            f"The target {table.target!r} is {table.target_type}, which {method.id} does not take. "
            "Name another target, or another method."
        )
    if (params.get("n_features_to_select") or 0) > table.n_features:
        raise InputError(
            f"n_features_to_select={params['n_features_to_select']} is more than the table's "
            f"{table.n_features} feature(s). Ask for at most {table.n_features}."
        )
    if accepts.features != FEATURE_KINDS:
        _refuse_other_kinds(table, method)
    table = table if accepts.unlabelled_rows else table.labelled()
    if not accepts.missing_values and np.isnan(table.stored_values).any():
        raise InputError(f"The table has missing values, which {method.id} does not take. Fill them in first.")
    return table if accepts.sparse and may_stay_sparse else table.dense()


def _refuse_other_kinds(table: Table, method: Method) -> None:
    for column, name in enumerate(table.features):
        if table.kind(column) not in method.evaluator.accepts.features:
            raise InputError(f"{name!r} is a {table.kind(column)} column, which {method.id} does not take. Drop it.")
