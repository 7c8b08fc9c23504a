"""This module checks a table against what a method's parts accept, and binds the parameters to that table."""

import math
from typing import NamedTuple

import numpy as np

from fsparity.catalogue import METHODS
from fsparity.fitting.in_blocks import refusal_of_blocks, works_in_blocks
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.model.parts import Numbers
from fsparity.plumbing.arrays import Array, Floats, Mask
from fsparity.plumbing.errors import InputError
from fsparity.tabular.kinds import FEATURE_KINDS
from fsparity.tabular.table import Table
from fsparity.tabular.targets import is_declared_numeric, needs_classes, with_target_type
from fsparity.tabular.weights import USE_A_WRAPPER, refuse_weights

_MOST_SUBSETS = 2**40  # weeks at a million a second, and a lifetime for a wrapper
_SAFE = 1e150
_CELLS_PER_CHECK = 1 << 18


class Admitted(NamedTuple):
    table: Table
    params: Params
    """The parameters are bound to the table, and include its `target_type` and `weighted_rows`."""


def admitted(table: Table, method: Method, params: Params, may_stay_sparse: bool) -> Admitted:
    """Return the table in a form that the method takes, with bound parameters. Raise `InputError` if there is none."""
    table = with_target_as_taken(table, method, params)
    params = {each.name: each.bound(params[each.name], table) for each in method.parameters}
    params["target_type"] = table.target_type
    params["weighted_rows"] = table.weights is not None
    _refuse_too_much(table, method, params)
    accepts = method.evaluator.under(params).accepts
    if table.weights is not None:
        _check_weights(table, method, params)
    if accepts.features != FEATURE_KINDS:
        _refuse_other_kinds(table, method)
    if table.blocked is None:
        table = table if accepts.sparse and may_stay_sparse else table.dense()
    elif not (may_stay_sparse and works_in_blocks(method, params)):
        user = method.id + " on this backend" * (not may_stay_sparse)
        raise refusal_of_blocks(user, params, table.n_samples, table.n_features)
    table = table if accepts.unlabelled_rows else table.labelled()
    if table.blocked is None:  # a block is checked when it is loaded
        refuse_other_cells(table, method, params)
    return Admitted(table, params)


def refuse_other_cells(table: Table, method: Method, params: Params) -> None:
    if not method.evaluator.under(params).accepts.missing_values:
        if _are_all_small(table.stored_values):  # which settles both checks
            return
        if np.isnan(table.stored_values).any():
            raise InputError(f"The table has missing values, which {method.id} does not take. Fill them in first.")
    refuse_other_numbers(table, method.numbers(params), method.id, "infogain, cfs or wrapper-c45")


def refuse_other_numbers(table: Table, taken: Numbers, user: str, others: str = "") -> None:
    cells = table.stored_values
    pieces = (cells[at : at + _CELLS_PER_CHECK] for at in range(0, len(cells), _CELLS_PER_CHECK))
    if taken == "any" or not any(map(_may_overflow, pieces)):
        return
    rows, columns = (abs(table.values) == np.inf).nonzero()
    if len(rows):
        raise InputError(
            f"Column {table.features[columns[0]]!r} holds an infinite value in data row {rows[0] + 1}, with which "
            f"{user} cannot work. Replace it, or mark it as missing."
            + (f" Or use a method that only compares values, such as {others}." if others else "")
        )
    if taken == "finite":
        return
    too_large = are_too_large(table.dense().values.astype(np.float64), taken)
    if too_large.any():
        name = table.features[too_large.argmax()]
        raise InputError(f"The values of column {name!r} are too large for {user}. Rescale the column.")


def are_too_large(values: Floats, taken: Numbers) -> Mask:
    """Return whether each column of finite `values` is too large. Its mean matters only if there are gaps to fill."""
    with np.errstate(over="ignore", invalid="ignore"):
        too_wide = np.fmax.reduce(values) - np.fmin.reduce(values) == np.inf
        too_heavy = np.isnan(values).any(axis=0) & ~np.isfinite(np.nancumsum(values, axis=0)[-1])
    by_kind = {
        "of finite range": too_wide,
        "of finite range and mean": too_wide | too_heavy,
        "below 1e150": np.fmax.reduce(np.abs(values)) > _SAFE,
    }
    return np.asarray(by_kind.get(taken, np.zeros_like(too_wide)))


def _are_all_small(cells: Array) -> bool:
    """Return False also if a value is missing. A dot product would be quicker, but leaves BLAS's threads spinning."""
    return float(cells.max(initial=0)) < _SAFE and float(cells.min(initial=0)) > -_SAFE


def _may_overflow(cells: Array) -> bool:
    if _are_all_small(cells):
        return False
    return float(np.fmax.reduce(cells)) > _SAFE or float(np.fmin.reduce(cells)) < -_SAFE


def with_target_as_taken(table: Table, method: Method, params: Params) -> Table:
    """Return the table with all its rows, and with its target in a type that the method takes.

    As in Weka, codes that the file declares numeric are numbers, if the method takes numbers.
    """
    table, taken = table.with_unlabelled or table, method.targets(params)
    if is_declared_numeric(table) and "numeric" in taken:
        return with_target_type(table, "numeric")
    if table.target_type in taken:
        return table
    changed = method.changed({name: params[name] for name in ("scoring", "search") if name in params})
    setting = " with ".join([method.id, *(f"{name}={value!r}" for name, value in changed.items())][:2])
    if table.target_type == "classes" and "numeric" in taken and table.arff is None:
        return with_target_type(table, "numeric")
    if table.target_type == "classes":
        raise InputError(f"{setting} does not take classes, as {table.target!r} has. Choose another setting.")
    others = [each.id for each in METHODS.values() if "numeric" in each.targets(each.defaults)]
    raise needs_classes(table, setting, f"These methods take numbers: {', '.join(others)}.")


def _check_weights(table: Table, method: Method, params: Params) -> None:
    if not (accepts := method.evaluator.under(params).accepts).weights:
        refuse_weights(table.weights, f"{method.id}, like its original,", accepts.if_weighted or USE_A_WRAPPER)
    if not method.takes_weights(params):
        refuse_weights(table.weights, f"the ranking of the {method.search(params).id} search", "Use another search")
    if method.evaluator.accepts.heeds_weights and not table.row_weights[table.is_labelled].any():
        raise InputError("The weight of every labelled row is zero. Give some of them a positive weight.")


def _refuse_too_much(table: Table, method: Method, params: Params) -> None:
    if (params.get("n_features_to_select") or 0) > table.n_features:
        raise InputError(
            f"n_features_to_select={params['n_features_to_select']} is more than the table's "
            f"{table.n_features} feature(s). Ask for at most {table.n_features}."
        )
    search = method.search(params)
    n_free = table.n_features - len(params.get("keep") or ())
    if search.n_subsets is not None and (count := search.n_subsets(n_free, params)) > _MOST_SUBSETS:
        many = f"{int(count):,}" if count < 10**30 else f"about 10^{math.log10(count):.0f}"
        raise InputError(
            f"The {search.id} search would try {many} subsets of {n_free:,} features, and never end. "
            "Use search='best-first' or 'genetic', or fewer features."
        )


def _refuse_other_kinds(table: Table, method: Method) -> None:
    for column, name in enumerate(table.features):
        if table.kind(column) not in method.evaluator.accepts.features:
            raise InputError(f"{name!r} is a {table.kind(column)} column, which {method.id} does not take. Drop it.")
