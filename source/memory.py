"""This module makes a source of an array, a frame or a sparse matrix, without changing or needlessly copying it."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from fsparity.plumbing.arrays import Array
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.plumbing.suggest import choose_from
from fsparity.source.encoding import (
    encode_column,
    encode_small_codes,
    encode_sparse_columns,
    encode_target,
    float_type_for,
)
from fsparity.source.model import Kind, Levels, Source
from fsparity.tabular.table import Table
from fsparity.tabular.targets import checked_target_type

Columns = str | Iterable[int | str]
"""Columns are given by position or name, or by a word such as "all"."""

_Features = tuple[Array, dict[int, Kind], dict[int, Levels]]


def source_of(X: Any, y: Any, categorical: Columns = "auto", target_type: str = "auto") -> Source:
    if y is None:
        raise InputError("Feature selection requires y to be passed, but the target y is None. Pass the class labels.")
    features, n_rows = _with_rows(X)
    names = tuple(map(str, features.columns)) if hasattr(features, "columns") else None
    is_auto = isinstance(categorical, str) and categorical == "auto"
    if isinstance(categorical, str) and categorical not in ("auto", "all"):
        raise InputError(f"categorical={quoted(categorical)} is not valid. Give 'auto', 'all' or a list of columns.")
    listed = None if is_auto else listed_columns(categorical, "categorical", names, features.shape[1])
    labels, target_type = as_one_column(y), checked_target_type(target_type)
    name = getattr(labels, "name", None)
    target = encode_target(labels, name if isinstance(name, str) and name else "class")
    if len(target.values) != n_rows:
        raise InputError(f"X has {n_rows} rows but y has {len(target.values)} labels. Give one label for each row.")
    if is_dask(features):
        from fsparity.source.dask import blocked_features

        values, kinds, words = blocked_features(features, names, listed, n_rows)
    elif hasattr(features, "tocsc"):
        values, kinds, words = _sparse_features(features, listed)
    else:
        values, kinds, words = _features(features, names, listed)
    return Source(
        values,
        target,
        names,
        kinds,
        words,
        target_type=target_type,
        ambiguity=misalignment(X, y, "y"),
        has_text_labels=bool(target.words) and _is_text(labels, int((~np.isnan(target.values)).argmax())),
        frame_types=None if names is None else dict(zip(names, features.dtypes.tolist(), strict=True)),
    )


def is_dask(given: Any) -> bool:
    return type(given).__module__.startswith("dask")


def _with_rows(X: Any) -> tuple[Any, int]:
    """Return the features, and their number of rows. Dask may have to go through them to count those."""
    if not is_dask(X) or X.ndim != 2:
        return (features := as_frame_or_array(X)), features.shape[0]
    X = X.copy().compute_chunk_sizes() if not hasattr(X, "iloc") and np.isnan(X.shape).any() else X
    return X, len(X)


def _is_text(column: Any, row: int) -> bool:
    return isinstance(getattr(column, "iloc", column)[row], str)


def misalignment(X: Any, other: Any, name: str) -> str | None:
    """Return the message for two pandas objects that hold the same rows in different orders."""
    if (
        is_dask(X)
        or is_dask(other)
        or not (hasattr(X, "iloc") and hasattr(other, "iloc"))
        or X.index.equals(other.index)
    ):
        return None
    if not (X.index.isin(other.index).all() and other.index.isin(X.index).all()):
        return None
    return (
        f"X and {name} have the same index in another order, so it is not clear which rows belong together. Pass "
        f"{name}.loc[X.index] to match them by the index, or {name}.to_numpy() to match them by position."
    )


def as_frame_or_array(X: Any) -> Any:
    X = X.compute() if is_dask(X) else X
    if type(X).__module__.startswith("polars") and hasattr(X, "columns"):
        import polars

        # Only an Enum declares an order; a Categorical's is an accident of its history.
        X = X.with_columns(polars.col(polars.Categorical).cast(polars.String)).to_arrow()
    if hasattr(X, "to_pandas"):
        X = arrow_to_pandas(X)
    if np.ma.isMaskedArray(X):
        X = np.where(np.ma.getmaskarray(X), np.nan if X.dtype.kind in "fiu" else np.array(None), X.data)
    if not (hasattr(X, "iloc") or hasattr(X, "tocsc")):
        try:
            X = _as_array(X)
        except ValueError as error:
            raise InputError("The rows of X differ in length. Give every row one value for each column.") from error
    if X.ndim != 2:
        raise InputError(
            f"X must be a table of rows and columns, but it has {X.ndim} dimension(s). "
            "Reshape your data, for example with X.reshape(-1, 1) for a single feature."
        )
    return X


def as_one_column(y: Any) -> Any:
    y = y.compute() if is_dask(y) else y
    if type(y).__module__.startswith("polars"):
        y = as_frame_or_array(y.to_frame() if hasattr(y, "to_frame") else y)
    if hasattr(y, "to_pandas"):
        y = arrow_to_pandas(y)
    if hasattr(y, "categories"):
        import pandas as pd

        y = pd.Series(y)
    if not hasattr(y, "iloc"):
        y = _as_array(y)
    if y.ndim == 2 and y.shape[1] == 1:
        y = y.iloc[:, 0] if hasattr(y, "iloc") else y[:, 0]
    if y.ndim != 1:
        raise InputError(f"y should be a 1d array of labels, but its shape is {y.shape}. Give one label for each row.")
    return y


def arrow_to_pandas(data: Any) -> Any:
    """Convert an Arrow table or column. Left to itself, Arrow makes floats of long integers that have gaps."""
    if not type(data).__module__.startswith("pyarrow"):
        return data.to_pandas()
    import pandas as pd
    import pyarrow as pa

    nullable = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
    return data.to_pandas(date_as_object=False, types_mapper=nullable.get)


def listed_columns(columns: Any, argument: str, names: Sequence[str] | None, n_features: int) -> set[int]:
    """Return the positions that an argument names: "all", one column, a list of columns, or a mask."""
    positions = {name: position for position, name in enumerate(names or ())}
    if isinstance(columns, str) and columns == "all" and columns not in positions:
        return set(range(n_features))
    entries: list[Any] = [columns] if isinstance(columns, str) or not isinstance(columns, Iterable) else list(columns)
    if len(entries) == n_features and all(isinstance(entry, bool | np.bool_) for entry in entries):
        return set(np.flatnonzero(entries).tolist())
    if names is None and any(isinstance(entry, str) for entry in entries):
        positions = {f"x{position}": position for position in range(n_features)}
    listed = set()
    for entry in entries:
        if isinstance(entry, str) and entry in positions:
            listed.add(positions[entry])
        elif isinstance(entry, Integral) and not isinstance(entry, bool) and 0 <= int(entry) < n_features:
            listed.add(int(entry))
        else:
            by_name = f" Or give names. {choose_from(entry, positions)}" if names else ""
            raise InputError(
                f"{argument} names the unknown column {quoted(entry)}. "
                f"Give positions from 0 to {n_features - 1}.{by_name}"
            )
    return listed


def _as_array(given: Any) -> Array:
    """Convert to an array. A list with text becomes objects, as NumPy would turn its numbers into text too."""
    array = np.asarray(given)
    return np.array(given, dtype=object) if array.dtype.kind == "U" and not isinstance(given, np.ndarray) else array


def _sparse_features(given: Any, listed: set[int] | None) -> _Features:
    matrix = given.tocsc().astype(float_type_for([given.dtype]), copy=False)
    if not listed:
        return matrix, {}, {}
    if encoded := encode_sparse_columns(matrix, {column: f"x{column}" for column in sorted(listed)}):
        return encoded[0], dict.fromkeys(encoded[1], "categorical"), encoded[1]
    return _features(Table(matrix, np.empty(0), ()).dense().values, None, listed)


def _features(given: Any, names: Sequence[str] | None, listed: set[int] | None) -> _Features:
    is_frame = hasattr(given, "iloc")
    dtypes = set(given.dtypes) if is_frame else {given.dtype}
    if all(isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in dtypes):
        values = np.array(given, dtype=float_type_for(dtypes), copy=True if listed else None)
        if not (values.flags.c_contiguous or values.flags.f_contiguous):
            values = np.ascontiguousarray(values)
        to_encode: Iterable[int] = sorted(listed or ())
        if listed and (small := encode_small_codes(values, sorted(listed))) is not None:
            return values, dict.fromkeys(small, "categorical"), small
    else:
        values = np.empty(given.shape, order="F")
        to_encode = range(given.shape[1])
    kinds: dict[int, Kind] = {}
    words = {}
    for position in to_encode:
        cells = given.iloc[:, position] if is_frame else given[:, position]
        nominal = None if listed is None else position in listed
        column = encode_column(cells, names[position] if names else f"x{position}", nominal)
        values[:, position] = column.values
        if column.kind != "numbers":
            kinds[position] = column.kind
        if column.words:
            words[position] = column.words
    return values, kinds, words
