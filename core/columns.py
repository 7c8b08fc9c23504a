"""Reads one column of any type as numbers, or as codes with their levels."""

import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import compress
from numbers import Real
from typing import Any

import numpy as np

from fsparity.core.arrays import Array, Indices
from fsparity.core.errors import CellTypeError, InputError
from fsparity.core.targets import ENOUGH_ROWS, looks_continuous

Levels = tuple[str, ...]

_COMPLEX = "Complex data not supported. Give the real part, the imaginary part or the magnitude."


def float_type_for(dtypes: Iterable[Any]) -> Any:
    """float32 where it holds every value of these types exactly, else float64."""
    dtypes = list(dtypes)
    if any(dtype.kind == "c" for dtype in dtypes):
        raise InputError(_COMPLEX)
    return np.float32 if all(np.can_cast(dtype, np.float32) for dtype in dtypes) else np.float64


_SMALL_NAMES = [*map(str, range(256))]


def encode_column(column: Any, name: str, nominal: bool | None) -> tuple[Array, Levels]:
    """Values with NaN for missing, and the levels; a numeric column has none.

    With `nominal` None the type decides. Text is nominal in any case.
    """
    if nominal is False and _is_categorical(column):
        return encode_column(column.astype(object), name, False) if _holds_numbers(column) else _as_values(column)
    if nominal or _is_categorical(column):
        return _as_values(column)
    kind = column.dtype.kind
    if kind == "c":
        raise InputError(_COMPLEX)
    if kind in "fiu" or (kind == "b" and nominal is False):
        return _as_floats(column), ()
    if kind in "mM":
        return _as_milliseconds(column), ()
    return _encode_objects(column, name, nominal) if kind == "O" else _as_values(column)


def encode_labels(y: Any, target_type: str = "auto") -> tuple[Array, Levels]:
    """The `labels` and `classes` of a `Table`. `y` comes from `as_one_column`."""
    if target_type != "classes" and _starts_continuous(y):
        return np.array(y, np.float64), ()
    labels, classes = _codes(y)
    if math.inf in classes or -math.inf in classes:
        raise InputError("The target holds an infinite value. Replace it, or mark it as missing (NaN).")
    may_be_numeric = target_type == "numeric" or (target_type == "auto" and not _is_categorical(y) and len(classes) > 3)
    if may_be_numeric and all(issubclass(kind, Real | Decimal) for kind in set(map(type, classes))):
        numbers = np.array([*classes, np.nan], np.float64)
        has_fractions = bool((numbers[:-1] % 1).any())
        if target_type == "numeric" or looks_continuous(len(classes), int(np.sum(labels >= 0)), has_fractions):
            return numbers[labels], ()
    return labels, _spelled(classes)


def _starts_continuous(y: Any) -> bool:
    """Spares a long column of measurements the search for its distinct values."""
    if not (isinstance(y.dtype, np.dtype) and y.dtype.kind == "f") or np.isinf(y).any():
        return False
    first = np.unique(np.asarray(y)[: 4 * ENOUGH_ROWS])
    return bool(np.count_nonzero(first % 1 > 0) > ENOUGH_ROWS)


def as_one_column(y: Any) -> Any:
    if type(y).__module__.startswith("polars") and str(getattr(y, "dtype", "")).startswith("Categorical"):
        y = y.cast(str)
    if hasattr(y, "to_pandas"):
        y = y.to_pandas()
    if hasattr(y, "categories"):
        import pandas as pd

        y = pd.Series(y)
    if not hasattr(y, "iloc"):
        array = np.asarray(y)
        y = np.array(y, dtype=object) if array.dtype.kind == "U" and not isinstance(y, np.ndarray) else array
    if y.ndim == 2 and y.shape[1] == 1:
        y = y.iloc[:, 0] if hasattr(y, "iloc") else y[:, 0]
    if y.ndim != 1:
        raise InputError(f"y should be a 1d array of labels, but its shape is {y.shape}. Give one label for each row.")
    return y


def holds_text(dtype: Any) -> bool:
    return dtype.kind in "OUST" and not hasattr(dtype, "categories")


def _is_categorical(column: Any) -> bool:
    return hasattr(column.dtype, "categories")


def _holds_numbers(categorical: Any) -> bool:
    return bool(categorical.dtype.categories.dtype.kind in "fiub")


def _as_floats(column: Any) -> Array:
    if hasattr(column, "iloc"):
        return np.asarray(column.to_numpy(dtype=np.float64, na_value=np.nan))
    return np.asarray(column, dtype=np.float64)


def _as_milliseconds(column: Any) -> Array:
    """Dates count from 1970, as in Weka."""
    import pandas as pd

    series = pd.Series(column)
    if series.dtype.kind == "M":
        series = pd.to_datetime(series, utc=True) - pd.Timestamp(0, tz="UTC")
    return _as_floats(series / pd.Timedelta(milliseconds=1))


def _encode_objects(column: Any, name: str, nominal: bool | None) -> tuple[Array, Levels]:
    try:
        codes, distinct = _codes(column)
    except TypeError as error:
        raise CellTypeError(
            f"Column {name!r} holds an {error}, but each argument must be a string or a number. "
            "Split or drop that column."
        ) from error
    is_number = [
        isinstance(value, Real | Decimal | np.bool_) and (nominal is False or not isinstance(value, bool | np.bool_))
        for value in distinct
    ]
    if all(is_number):
        return np.array([*map(float, distinct), np.nan])[codes], ()
    if any(is_number):
        raise InputError(
            f"Column {name!r} mixes numbers with other values, such as {distinct[is_number.index(False)]!r}. "
            "Correct those, or name the column in categorical."
        )
    return np.where(codes < 0, np.nan, codes), _spelled(distinct)


def _as_values(column: Any) -> tuple[Array, Levels]:
    codes, distinct = _codes(column)
    return np.where(codes < 0, np.nan, codes), _spelled(distinct)


def _codes(column: Any) -> tuple[Indices, list[Any]]:
    """Codes with -1 for missing, and the values that they stand for: as declared, or else sorted."""
    if _is_categorical(column):
        return column.cat.codes.to_numpy().astype(np.int64), list(column.dtype.categories)
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiubUS":
        return _sorted_codes(np.ascontiguousarray(column))
    import pandas as pd

    codes, found = pd.factorize(column)
    distinct = list(found)
    try:
        order = sorted(range(len(distinct)), key=distinct.__getitem__)
    except TypeError:
        order = sorted(range(len(distinct)), key=lambda at: (type(distinct[at]).__name__, str(distinct[at])))
    return np.append(np.argsort(order), -1).astype(np.int64)[codes], [distinct[at] for at in order]


def _sorted_codes(column: Array) -> tuple[Indices, list[Any]]:
    ascending = np.sort(column)  # several times faster than np.unique, which hashes
    if column.dtype.kind == "f":
        ascending = ascending[: ascending.searchsorted(np.nan)]
    distinct = np.concatenate((ascending[:1], ascending[1:][ascending[1:] != ascending[:-1]]))
    codes = (column == distinct[1] if len(distinct) == 2 else distinct.searchsorted(column)).astype(np.int64)
    if len(ascending) < len(column):
        codes[np.isnan(column)] = -1
    return codes, distinct.tolist()


def _spelled(values: list[Any]) -> Levels:
    plain = [int(value) if isinstance(value, float) and value.is_integer() else value for value in values]
    names = tuple(map(str, plain))
    return names if len(set(names)) == len(names) else tuple(map(repr, plain))


def encode_small_codes(values: Array, columns: list[int]) -> dict[int, Levels] | None:
    """Make these columns nominal, in place and all at once, if they hold only whole numbers from 0 to 255."""
    block = values if len(columns) == values.shape[1] else values[:, columns]
    with np.errstate(invalid="ignore"):
        whole = block.astype(np.uint8)
    if (is_missing := whole != block).any() and not np.isnan(block[is_missing]).all():
        return None
    width = int(whole.max(initial=0)) + 2  # the last place is for missing
    places = np.where(is_missing, np.uint16(width - 1), whole) + np.arange(len(columns)) * width
    occurs = np.bincount(places.ravel("K"), minlength=len(columns) * width).reshape(-1, width)[:, :-1] > 0
    if (occurs[:, 1:] > occurs[:, :-1]).any():
        values[:, columns] = np.column_stack((occurs.cumsum(axis=1) - 1, np.full(len(columns), np.nan))).ravel()[places]
    levels = (tuple(compress(_SMALL_NAMES, own)) for own in occurs.tolist())
    return {column: found for column, found in zip(columns, levels, strict=True) if found}


def encode_sparse_columns(matrix: Any, names: Mapping[int, str]) -> tuple[Array, dict[int, Levels]] | None:
    """A copy with these columns nominal; None if that would not be sparse, as 0 is not the first level of one."""
    matrix, levels = matrix.copy(), {}
    matrix.sum_duplicates()
    for column, name in names.items():
        stored = matrix.data[matrix.indptr[column] : matrix.indptr[column + 1]]
        with_zero = np.append(stored, np.zeros(int(len(stored) < matrix.shape[0]), stored.dtype))
        codes, levels[column] = encode_column(with_zero, name, nominal=True)
        if codes[len(stored) :].any():
            return None
        stored[:] = codes[: len(stored)]
    return matrix, {column: found for column, found in levels.items() if found}
