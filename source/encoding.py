"""This module reads one column of a frame or an array as numbers, as times, or as codes with their words."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import compress
from numbers import Real
from typing import Any

import numpy as np

from fsparity.plumbing.arrays import Array, Floats, Indices
from fsparity.plumbing.errors import CellTypeError, InputError
from fsparity.source.model import Column, Kind, Levels
from fsparity.source.numerals import EXACT_IN_A_FLOAT

_COMPLEX = "Complex data not supported. Give the real part, the imaginary part or the magnitude."
_BITS = 64
_SMALL_NAMES = [*map(str, range(256))]


def float_type_for(dtypes: Iterable[Any]) -> Any:
    """Return float32 if it holds every value of these types exactly, or else float64."""
    dtypes = list(dtypes)
    if any(dtype.kind == "c" for dtype in dtypes):
        raise InputError(_COMPLEX)
    return np.float32 if all(np.can_cast(dtype, np.float32) for dtype in dtypes) else np.float64


def encode_column(column: Any, name: str, nominal: bool | None) -> Column:
    """Read a pandas series or an array. If `nominal` is None, the column's type decides. Text always becomes words."""
    if nominal:
        return _with_words(column, name, "categorical")
    if _is_categorical(column):
        is_numeric = nominal is False and _holds_numbers(column)
        return encode_column(column.astype(object), name, False) if is_numeric else _with_words(column, name, "levels")
    kind = column.dtype.kind
    if kind == "c":
        raise InputError(_COMPLEX)
    if kind in "fiu" or (kind == "b" and nominal is False):
        return Column(name, _as_floats(column))
    if kind in "mM":
        return Column(name, _as_milliseconds(column), "times" if kind == "M" else "numbers")
    if kind == "O":
        return _encode_objects(column, name, nominal)
    return _with_words(column, name, "levels" if kind == "b" else "text")


def encode_target(column: Any, name: str) -> Column:
    """Read a target. Very large integers are kept as words, since floats could merge them."""
    target = encode_column(column, name, None)
    if column.dtype.kind in "iuO" and not target.words and (np.abs(target.values) >= EXACT_IN_A_FLOAT).any():
        return _with_words(column, name, "text")
    return target


def _is_categorical(column: Any) -> bool:
    return hasattr(column.dtype, "categories")


def _holds_numbers(categorical: Any) -> bool:
    return bool(categorical.dtype.categories.dtype.kind in "fiub")


def _as_floats(column: Any) -> Array:
    if hasattr(column, "iloc"):
        return np.asarray(column.to_numpy(dtype=np.float64, na_value=np.nan))
    return np.asarray(column, dtype=np.float64)


def _as_milliseconds(column: Any) -> Floats:
    """Convert times to milliseconds. Dates count from 1970, in UTC.

    The arithmetic is in the column's own unit, as nanoseconds overflow beyond the year 2262.
    """
    if hasattr(column, "iloc") and not isinstance(column.dtype, np.dtype):
        own = getattr(column.dtype, "pyarrow_dtype", column.dtype)
        column = column.dt.tz_convert(None) if getattr(own, "tz", None) else column
        column = column.astype(f"{column.dtype.kind}8[{getattr(own, 'unit', 'ms')}]")  # Arrow's dates have no unit
    times = np.asarray(column)
    if np.datetime_data(times.dtype)[0] not in ("ms", "us", "ns"):
        times = times.astype(f"{times.dtype.kind}8[ms]")
    since = times - np.datetime64(0, "ms") if times.dtype.kind == "M" else times
    return np.asarray(since / np.timedelta64(1, "ms"))


def _encode_objects(column: Any, name: str, nominal: bool | None) -> Column:
    codes, distinct = _codes_of(column, name)
    if all(_is_number(value, nominal) for value in distinct):
        return Column(name, np.array([*map(float, distinct), np.nan])[codes])
    return Column(name, np.where(codes < 0, np.nan, codes), "text", _spelled(distinct))


def _is_number(value: Any, nominal: bool | None) -> bool:
    is_boolean = isinstance(value, bool | np.bool_)
    return nominal is False if is_boolean else isinstance(value, Real | Decimal)


def _with_words(column: Any, name: str, kind: Kind) -> Column:
    codes, distinct = _codes_of(column, name)
    return Column(name, np.where(codes < 0, np.nan, codes), kind if distinct else "numbers", _spelled(distinct))


def _codes_of(column: Any, name: str) -> tuple[Indices, list[Any]]:
    try:
        return _codes(column)
    except TypeError as error:
        raise CellTypeError(
            f"Column {name!r} holds an {error}, but each argument must be a string or a number. "
            "Split or drop that column."
        ) from error


def _codes(column: Any) -> tuple[Indices, list[Any]]:
    """Return codes, with -1 for missing, and the values that they stand for, in declared or else sorted order."""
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
    names = tuple(
        value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value) for value in plain
    )
    return names if len(set(names)) == len(names) else tuple(map(repr, plain))


def encode_small_codes(values: Array, columns: list[int]) -> dict[int, Levels] | None:
    """Make these columns nominal, in place and all at once, if they hold only whole numbers from 0 to 255."""
    block = values if len(columns) == values.shape[1] else values[:, columns]
    with np.errstate(invalid="ignore"):
        whole = block.astype(np.uint8)
    is_missing = np.isnan(block)
    if np.count_nonzero(whole != block) > np.count_nonzero(is_missing):
        return None
    width = int(whole.max(initial=0)) + 1
    if width < _BITS:  # a bit for each value, so that one pass finds the values of every column
        bits = np.left_shift(~is_missing, whole, dtype=np.min_scalar_type(1 << width))
        occurs = (np.bitwise_or.reduce(bits)[:, None] >> np.arange(width, dtype=bits.dtype) & 1).astype(bool)
    else:
        places = np.where(is_missing, len(columns) * width, whole + np.arange(len(columns)) * width).ravel("K")
        occurs = np.bincount(places, minlength=len(columns) * width + 1)[:-1].reshape(-1, width) > 0
    for place in (occurs[:, 1:] > occurs[:, :-1]).any(axis=1).nonzero()[0].tolist():
        values[:, columns[place]] = np.where(is_missing[:, place], np.nan, occurs[place].cumsum()[whole[:, place]] - 1)
    levels = (tuple(compress(_SMALL_NAMES, own)) for own in occurs.tolist())
    return {column: found for column, found in zip(columns, levels, strict=True) if found}


def encode_sparse_columns(matrix: Any, names: Mapping[int, str]) -> tuple[Array, dict[int, Levels]] | None:
    """Return a copy with these columns nominal, and their levels.

    Return None if the copy would not be sparse, because 0 is not the first level of some column.
    """
    matrix, levels = matrix.copy(), {}
    matrix.sum_duplicates()
    for column, name in names.items():
        stored = matrix.data[matrix.indptr[column] : matrix.indptr[column + 1]]
        with_zero = np.append(stored, np.zeros(int(len(stored) < matrix.shape[0]), stored.dtype))
        _, codes, _, levels[column] = encode_column(with_zero, name, nominal=True)
        if codes[len(stored) :].any():
            return None
        stored[:] = codes[: len(stored)]
    return matrix, {column: found for column, found in levels.items() if found}
