"""A table reaches the methods through one of two doors. Both lead to the same arithmetic, on any backend.

The plain door gives the original's answer on the table that the user meant. The literal door gives its answer on the
table as the original tool reads it, quirks included.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from fsparity.api.doors.literal import LiteralDoor
from fsparity.api.doors.plain import PlainDoor
from fsparity.model.method import AS_ORIGINAL, Method
from fsparity.plumbing.errors import InputError
from fsparity.source.encoding import encode_column
from fsparity.source.memory import Columns, as_one_column, listed_columns, misalignment, source_of
from fsparity.source.tabulate import as_groups
from fsparity.tabular.table import Table
from fsparity.tabular.targets import with_target_type
from fsparity.tabular.weights import checked_weights, unless_all_one

Door = PlainDoor | LiteralDoor

PLAIN, LITERAL = PlainDoor(), LiteralDoor()


def door_for(method: Method, given: Mapping[str, Any]) -> Door:
    """Return the door that the caller's arguments ask for. A scheme in Weka's own words has only the literal one."""
    return LITERAL if AS_ORIGINAL.check(given.get(AS_ORIGINAL.name, False)) or method.is_typed else PLAIN


def table_through(
    door: Door,
    X: Any,
    y: Any = None,
    categorical: Columns = "auto",
    target_type: str = "auto",
    use: Columns | None = None,
    groups: Any = None,
    sample_weight: Any = None,
    in_blocks: bool = False,
) -> Table:
    """Return the caller's table with all its rows, sparse if `X` is. `X` may be a `Table`, which has its own target.

    Unless the caller can work `in_blocks`, a table in blocks is brought into memory, or refused if it does not fit.
    """
    if isinstance(X, Table):
        if not (isinstance(categorical, str) and categorical == "auto"):
            raise InputError("A Table already has its column types. Pass categorical to read_table instead.")
        used = listed_columns(() if use is None else use, "use", X.names, X.n_features)
        table = with_target_type(door.reread(X.with_unlabelled or X, used), target_type).using(X.used)
    else:
        source = source_of(X, y, categorical, target_type)
        used = listed_columns(() if use is None else use, "use", source.names, source.n_features)
        table = door.read(source, used)
    table = table if in_blocks or table.blocked is None else table.dense()
    table = table.using(table.features[column] for column in used)
    if sample_weight is not None:
        if door is PLAIN and (ambiguity := misalignment(X, sample_weight, "sample_weight")):
            raise InputError(ambiguity)
        # A table from `read_table` hides its unlabelled rows from the caller.
        is_shown = table.is_labelled if isinstance(X, Table) and X.with_unlabelled else np.ones(table.n_samples, bool)
        weights = np.ones(table.n_samples)
        weights[is_shown] = checked_weights(sample_weight, int(is_shown.sum()))
        table = replace(table, weights=unless_all_one(weights)).coming_from(table.origin)
    if groups is None:
        return table
    if np.ndim(groups) != 1 or len(groups) != table.n_samples:
        raise InputError(
            f"groups must have one entry for each of the {table.n_samples:,} rows. For a file, name the column in "
            "read_table(groups=...)."
        )
    if door is PLAIN and (ambiguity := misalignment(X, groups, "groups")):
        raise InputError(ambiguity)
    numbered = as_groups(encode_column(as_one_column(groups), "groups", nominal=True), table.is_labelled)
    return replace(table, groups=numbered).coming_from(table.origin)
