"""Compiles the parts that the learners' kernels are made of. Only kernels and other parts can call them."""

from typing import Any, cast

from fsparity.native.runtime.jit import COMPILED, Function


def _part(function: Function, **options: Any) -> Function:
    if not COMPILED:
        return function
    import numba

    decorate = numba.njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, **options)
    return cast(Function, decorate(function))


def step(function: Function) -> Function:
    """A part that neither allocates nor returns an array.

    Numba then counts no references to its arrays, which would cost more than the work on a small fold.
    """
    return _part(function, _nrt=False, forceinline=True)


def unordered_step(function: Function) -> Function:
    """A step whose sums may be regrouped, and so vectorise. Callers must not let that change a result."""
    return _part(function, _nrt=False, forceinline=True, fastmath={"reassoc"})


def routine(function: Function) -> Function:
    """A larger part that runs less often, and may allocate."""
    return _part(function, _nrt=True, forceinline=False)
