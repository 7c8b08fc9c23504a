"""Turns arrays, frames and sparse matrices into a checked `Table`, without changing or needlessly copying them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from fsparity.core.arrays import Array, Indices
from fsparity.core.columns import (
    Levels,
    as_one_column,
    encode_column,
    encode_labels,
    encode_small_codes,
    encode_sparse_columns,
    float_type_for,
    holds_text,
)
from fsparity.core.doubts import FOR_FRAMES, question_choice_of_target, question_classes, question_features
from fsparity.core.errors import InputError
from fsparity.core.messages import quoted, warn
from fsparity.core.suggest import choose_from
from fsparity.core.table import Table
from fsparity.core.targets import with_target_type

Categorical = str | Iterable[int | str]


def as_table(X: Any, y: Any, categorical: Categorical = "auto") -> Table:
    """A dense table of the labelled rows."""
    return table_as_given(X, y, categorical).labelled().dense()


def table_as_given(
    X: Any, y: Any, categorical: Categorical = "auto", target_type: str = "auto", groups: Any = None
) -> Table:
    """With its unlabelled rows, and sparse if `X` is. `X` may also be a `Table`, which holds its own target."""
    table = with_target_type(_converted(X, y, categorical, target_type), target_type)
    if groups is None:
        return table
    if np.ndim(groups) != 1 or len(groups) != table.n_samples:
        raise InputError(
            f"groups must have one entry for each of the {table.n_samples:,} rows. For a file, name the column in "
            "read_table(groups=...)."
        )
    return replace(table, groups=as_groups(encode_column(as_one_column(groups), "groups", nominal=True)[0]))


def as_groups(codes: Array) -> Indices:
    if (lacking := np.flatnonzero(np.isnan(codes))).size:
        raise InputError(f"Data row {lacking[0] + 1} has no group. Give every row one, if need be one of its own.")
    return codes.astype(np.int64)


def _converted(X: Any, y: Any, categorical: Categorical, target_type: str) -> Table:
    if isinstance(X, Table):
        if not (isinstance(categorical, str) and categorical == "auto"):
            raise InputError("A Table already has its column types. Pass categorical to read_table instead.")
        return X
    if y is None:
        raise InputError("Feature selection requires y to be passed, but the target y is None. Pass the class labels.")
    source = as_frame_or_array(X)
    names = tuple(map(str, source.columns)) if hasattr(source, "columns") else None
    listed = _listed_columns(categorical, source)
    given, y = y, as_one_column(y)
    labels, classes = encode_labels(y, target_type)
    if len(labels) != source.shape[0]:
        raise InputError(f"X has {source.shape[0]} rows but y has {len(labels)} labels. Give one label for each row.")
    values, levels = (
        _encode_sparse(source, listed) if hasattr(source, "tocsc") else _encode_features(source, names, listed)
    )
    name = getattr(y, "name", None)
    target = name if isinstance(name, str) and name else "class"
    table = checked(Table(values, labels, classes, levels, names, target, dates=_date_columns(source) - set(levels)))
    question_features(table, _holding_text(source, levels.keys() - (listed or set())), FOR_FRAMES)
    question_choice_of_target(table.names or (), str(name), FOR_FRAMES)
    if target_type == "auto" and not hasattr(y.dtype, "categories"):
        question_classes(table, FOR_FRAMES)
    if hasattr(X, "iloc") and hasattr(given, "iloc"):
        _question_order(X.index, given.index)
    return table


def _holding_text(source: Any, columns: set[int]) -> list[int]:
    dtypes = source.dtypes.tolist() if columns and hasattr(source, "iloc") else None
    return [column for column in columns if holds_text(dtypes[column] if dtypes else source.dtype)]


def _question_order(of_rows: Any, of_labels: Any) -> None:
    if not of_rows.equals(of_labels) and of_rows.isin(of_labels).all() and of_labels.isin(of_rows).all():
        warn(
            "X and y have the same index labels in another order, and rows are matched by position. "
            "Pass y.loc[X.index] to match them by label, or y.to_numpy() to confirm this."
        )


def checked(table: Table) -> Table:
    """Refuse what no method can use."""
    if table.n_features == 0:
        raise InputError(
            f"The table has 0 feature(s) (shape=({table.n_samples}, 0)) while a minimum of 1 is required. "
            "Give at least one column besides the target."
        )
    if not table.is_labelled.any():
        raise InputError(
            f"The table has no row with a label in {table.target!r}. Give labelled rows, or name another target."
        )
    if table.n_classes == 1:
        raise InputError(
            f"The target {table.target!r} has only one class, {table.classes[0]!r}. "
            "Give rows of at least two classes, or name another target."
        )
    return table


def _date_columns(source: Any) -> frozenset[int]:
    if not hasattr(source, "iloc"):
        return frozenset(range(source.shape[1] if source.dtype.kind == "M" else 0))
    return frozenset(column for column, dtype in enumerate(source.dtypes.tolist()) if dtype.kind == "M")


def as_frame_or_array(X: Any) -> Any:
    if type(X).__module__.startswith("polars") and hasattr(X, "columns"):
        import polars

        # Only an Enum declares an order; a Categorical's is an accident of its history.
        X = X.with_columns(polars.col(polars.Categorical).cast(polars.String))
    if hasattr(X, "to_pandas"):
        X = X.to_pandas()
    if np.ma.isMaskedArray(X):
        X = np.where(np.ma.getmaskarray(X), np.nan if X.dtype.kind in "fiu" else np.array(None), X.data)
    if not (hasattr(X, "iloc") or hasattr(X, "tocsc")):
        try:
            array = np.asarray(X)
        except ValueError as error:
            raise InputError("The rows of X differ in length. Give every row one value for each column.") from error
        # NumPy would turn the numbers of a mixed list into text.
        X = np.array(X, dtype=object) if array.dtype.kind == "U" and not isinstance(X, np.ndarray) else array
    if X.ndim != 2:
        raise InputError(
            f"X must be a table of rows and columns, but it has {X.ndim} dimension(s). "
            "Reshape your data, for example with X.reshape(-1, 1) for a single feature."
        )
    return X


def _listed_columns(categorical: Categorical, source: Any) -> set[int] | None:
    """The positions that `categorical` names, or None for "auto"."""
    n_features = source.shape[1]
    if isinstance(categorical, str) and categorical in ("auto", "all"):
        return None if categorical == "auto" else set(range(n_features))
    if isinstance(categorical, str) or not isinstance(categorical, Iterable):
        raise InputError(f"categorical={quoted(categorical)} is not valid. Give 'auto', 'all' or a list of columns.")
    entries: list[Any] = list(categorical)
    if len(entries) == n_features and all(isinstance(entry, bool | np.bool_) for entry in entries):
        return set(np.flatnonzero(entries).tolist())
    positions = {str(name): position for position, name in enumerate(getattr(source, "columns", ()))}
    listed = set()
    for entry in entries:
        if isinstance(entry, str) and entry in positions:
            listed.add(positions[entry])
        elif isinstance(entry, Integral) and not isinstance(entry, bool) and 0 <= int(entry) < n_features:
            listed.add(int(entry))
        else:
            by_name = f" Or give names. {choose_from(entry, positions)}" if positions else ""
            raise InputError(
                f"categorical names the unknown column {quoted(entry)}. "
                f"Give positions from 0 to {n_features - 1}.{by_name}"
            )
    return listed


def _encode_sparse(source: Any, listed: set[int] | None) -> tuple[Array, dict[int, Levels]]:
    matrix = source.tocsc().astype(float_type_for([source.dtype]), copy=False)
    encoded = (
        encode_sparse_columns(matrix, {column: f"x{column}" for column in sorted(listed)}) if listed else (matrix, {})
    )
    return encoded or _encode_features(Table(matrix, np.empty(0), ()).dense().values, None, listed)


def _encode_features(
    source: Any, names: Sequence[str] | None, listed: set[int] | None
) -> tuple[Array, dict[int, Levels]]:
    is_frame = hasattr(source, "iloc")
    dtypes = set(source.dtypes) if is_frame else {source.dtype}
    if all(isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in dtypes):
        float_type = float_type_for(dtypes)
        values = np.array(source, dtype=float_type, copy=True if listed else None)
        if not (values.flags.c_contiguous or values.flags.f_contiguous):
            values = np.ascontiguousarray(values)
        to_encode: Iterable[int] = sorted(listed or ())
        if listed and (small := encode_small_codes(values, sorted(listed))) is not None:
            return values, small
    else:
        values = np.empty(source.shape, order="F")
        to_encode = range(source.shape[1])
    levels = {}
    for position in to_encode:
        column = source.iloc[:, position] if is_frame else source[:, position]
        nominal = None if listed is None else position in listed
        values[:, position], found = encode_column(column, names[position] if names else f"x{position}", nominal)
        if found:
            levels[position] = found
    return values, levels
