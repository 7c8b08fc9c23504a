"""This is the one place that chooses between NumPy and compiled kernels. Both give the same result, bit for bit.

Kernels are many times faster, but loading them takes a moment and compiling them takes seconds. So a method starts on
NumPy, and changes over for good once that would have paid off, or once the process turns out to make many fits.
"""

import os
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple, get_args

from fsparity.blocks.matrix import Blocked
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.native.counting.stored import is_thin, n_stored
from fsparity.native.runtime.jit import numba_works
from fsparity.plumbing.errors import InputError
from fsparity.tabular.table import Table

Path = Literal["numpy", "compiled"]
PATHS: tuple[Path, ...] = get_args(Path)


_SECONDS_TO_LOAD = 0.4
_FITS_BEFORE_LOADING = 5
_FITS_BEFORE_COMPILING, _OWN_FITS_BEFORE_COMPILING = 12, 3
_BYTES_OF_NUMBA, _BYTES_A_ROW_BESIDE_NUMBA = 135_000_000, 32
_MOST_SORTED = 500_000  # plain Python takes two seconds to rank this many columns as Weka does
_IF_THIN = 8  # kernels speed up only a part of the work on such a table

_demanded: ContextVar[Path | None] = ContextVar("demanded", default=None)
_counts_fits: ContextVar[bool] = ContextVar("counts_fits", default=True)


@dataclass
class _Usage:
    """`_Usage` records how much one method has been used in this process."""

    fits: int = 0
    numpy_seconds: float = 0.0
    is_compiled: bool = False


_usage: dict[str, _Usage] = defaultdict(_Usage)


class PathChoice(NamedTuple):
    path: Path
    is_free: bool = False
    """If this is set, the fit starts again on the compiled path once `has_paid_for_kernels` becomes true."""


@contextmanager
def taking(path: Path) -> Iterator[None]:
    """Make every fit in the block take `path`. The compiled path still needs Numba."""
    token = _demanded.set(path)
    try:
        yield
    finally:
        _demanded.reset(token)


@contextmanager
def as_one_fit() -> Iterator[None]:
    """Count only the time of the fits in the block, not their number. This suits a short series, such as folds."""
    token = _counts_fits.set(False)
    try:
        yield
    finally:
        _counts_fits.reset(token)


def available_paths() -> tuple[Path, ...]:
    return PATHS if numba_works() else ("numpy",)


def choose(table: Table, method: Method, params: Params) -> PathChoice:
    demanded = _demanded.get() or _from_environment()
    if demanded == "numpy" or (table.blocked is not None and not _has_room_for_kernels(table.blocked)):
        return PathChoice("numpy")
    if demanded is None and not _usage[_key(method)].is_compiled and table.n_features <= _MOST_SORTED:
        if method.cost.compiling is None:
            return PathChoice("numpy")
        n_rows = n_stored(table) / table.n_features if is_thin(table) else table.n_samples
        share = min(1.0, (params.get("sample_size") or table.n_samples) / table.n_samples)
        if not has_paid_for_kernels(table, method, share * method.cost.numpy.seconds(table.n_features, n_rows)):
            return PathChoice("numpy", is_free=not is_thin(table))
    if numba_works():
        return PathChoice("compiled")
    _warn_of_missing_numba()
    return PathChoice("numpy")


def bytes_for_kernels() -> int:
    """Return the memory that Numba has yet to take in this process."""
    return 0 if "numba" in sys.modules else _BYTES_OF_NUMBA


def _has_room_for_kernels(matrix: Blocked) -> bool:
    return matrix.site.free_bytes >= bytes_for_kernels() + _BYTES_A_ROW_BESIDE_NUMBA * matrix.shape[0]


def has_paid_for_kernels(table: Table, method: Method, seconds: float) -> bool:
    """Return whether the kernels would have repaid their start-up, after `seconds` more of work on NumPy."""
    usage, of_all = _usage[key := _key(method)], list(_usage.values())  # a copy, as another thread may add to it
    seconds = (usage.numpy_seconds + seconds) / (_IF_THIN if is_thin(table) else 1)
    n_fits, is_loaded = sum(each.fits for each in of_all), any(each.is_compiled for each in of_all)
    if not (is_loaded or seconds >= _SECONDS_TO_LOAD or n_fits >= _FITS_BEFORE_LOADING):
        return False
    from fsparity.native.runtime import stamps

    is_habit = n_fits >= _FITS_BEFORE_COMPILING and usage.fits >= _OWN_FITS_BEFORE_COMPILING
    return is_habit or stamps.is_stamped(key) or seconds + stamps.seconds_lost(key) >= (method.cost.compiling or 0)


def record(table: Table, method: Method, path: Path, seconds: float, is_whole_fit: bool) -> None:
    usage = _usage[_key(method)]
    usage.fits += is_whole_fit and _counts_fits.get()
    if path == "numpy":
        usage.numpy_seconds += seconds
        if seconds > _SECONDS_TO_LOAD and not is_thin(table) and _demanded.get() is None:
            from fsparity.native.runtime.stamps import add_seconds_lost

            add_seconds_lost(_key(method), seconds - _SECONDS_TO_LOAD)
    elif is_whole_fit and not usage.is_compiled:
        from fsparity.native.runtime.stamps import stamp

        usage.is_compiled = True
        stamp(_key(method))


def _key(method: Method) -> str:
    return method.same_as or method.id


@cache
def _from_environment() -> Path | None:
    named = os.environ.get("FSPARITY_NATIVE_PATH") or None
    if named is not None and named not in PATHS:
        raise InputError(f"FSPARITY_NATIVE_PATH={named!r} is not valid. Give numpy or compiled, or unset it.")
    return named


@cache
def _warn_of_missing_numba() -> None:
    warnings.warn(
        "Numba is not installed or is switched off, so this fit takes far longer, with the same result. "
        "Install it with: pip install numba",
        RuntimeWarning,
        stacklevel=2,
    )
