"""The tables made here can be passed as two arrays, and hold only the kinds of input that an implementation claims."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from fsparity.api.doors import LITERAL, table_through
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.parity.case import Case, fitted_to
from fsparity.parity.generate.cases import Wanted, distinct_cases
from fsparity.parity.shrinking import dense_ranks
from fsparity.plumbing.arrays import Array, Indices
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.plumbing.suggest import choose_from
from fsparity.tabular.table import Table

INPUTS = ("numeric", "nominal", "missing")

_MOST_LEVELS_FROM_NUMBERS = 5


def checked_inputs(inputs: Any) -> tuple[str, ...]:
    named = {inputs} if isinstance(inputs, str) else {*inputs}
    for name in named - {*INPUTS}:
        raise InputError(f"Unknown kind of input {quoted(name)}. {choose_from(name, INPUTS)}")
    return tuple(kind for kind in INPUTS if kind in named or (kind == "numeric" and "nominal" not in named))


def generated(method: Method, params: Params, inputs: Collection[str], seed: int, expected: int) -> Iterator[Case]:
    seen = set()
    for drawn in distinct_cases(method, seed, expected, Wanted(params, vary=False, target_type="classes")):
        table = _of_kinds(drawn.table, inputs, "many levels" not in method.refused_by_weka(params))
        if (case := as_case(table, method, params)) and (fingerprint := case.fingerprint()) not in seen:
            seen.add(fingerprint)
            yield case


def given(example: Any, method: Method, params: Params, inputs: Collection[str]) -> Case:
    """Make a case from a table, or from a pair (X, y) such as `arrays_of` returns."""
    if not isinstance(example, Table) and not (isinstance(example, tuple) and len(example) == 2):
        raise InputError("examples must be a number, or a list of tables or of pairs (X, y).")
    X, y = (example, None) if isinstance(example, Table) else example
    is_coded = "numeric" not in inputs and not isinstance(X, Table)
    table = table_through(LITERAL, X, y, "all" if is_coded else "auto", "classes").dense()
    has = {"numeric": (table.n_levels == 0).any(), "nominal": table.levels, "missing": np.isnan(table.values).any()}
    for kind in (kind for kind in INPUTS if has[kind] and kind not in inputs):
        raise InputError(f"The table has {kind} values. Add {kind!r} to the inputs, or give another table.")
    if (case := as_case(table, method, params)) is None:
        raise InputError("A table needs two columns, two classes and a row for each fold. Give a larger one.")
    return case


def as_case(table: Table, method: Method, params: Params) -> Case | None:
    """Make a case that declares only the levels and classes that occur, or return None if too little is left."""
    table = table.take_columns(np.flatnonzero((table.n_levels == 0) | ~np.isnan(table.values).all(axis=0)))
    classes, labels = np.unique(table.labels, return_inverse=True)
    if len(classes) < 2 or table.n_features < 2 or table.n_samples < params.get("folds", 1):
        return None
    values, levels = table.values.astype(np.float64), {}
    for column in table.levels:
        values[:, column] = dense_ranks(values[:, column])
        count = int(np.nanmax(values[:, column])) + 1
        levels[column] = tuple(f"v{code:0{len(str(count - 1))}}" for code in range(count))
    return fitted_to(Table(values, labels, tuple(f"c{code}" for code in range(len(classes))), levels), method, params)


def arrays_of(table: Table, inputs: Collection[str]) -> tuple[Array, Indices]:
    """Return X and y. If both kinds of column may come, nominal ones hold words, as nothing else tells them apart."""
    if "numeric" not in inputs or "nominal" not in inputs:
        is_whole = "numeric" not in inputs and "missing" not in inputs
        return table.values.astype(np.int64 if is_whole else np.float64, "C"), table.labels.copy()
    cells = table.values.astype(object, "C")
    for column, levels in table.levels.items():
        cells[:, column] = [np.nan if np.isnan(code) else levels[int(code)] for code in table.values[:, column]]
    return cells, table.labels.copy()


def _of_kinds(table: Table, inputs: Collection[str], many_levels: bool) -> Table:
    values = table.values.copy()
    for column, cells in enumerate(values.T):
        is_gap = np.isnan(cells)
        if "missing" not in inputs:
            cells[is_gap] = np.resize(cells[~is_gap], is_gap.sum())
        if "numeric" not in inputs and column not in table.levels:
            codes, most = dense_ranks(cells), _MOST_LEVELS_FROM_NUMBERS if many_levels else 2
            cells[:] = np.floor(codes * min(1, most / (np.nan_to_num(codes).max() + 1)))
    nominal = range(table.n_features) if "numeric" not in inputs else table.levels if "nominal" in inputs else ()
    return replace(table, values=values, levels=dict.fromkeys(nominal, ("",)))
