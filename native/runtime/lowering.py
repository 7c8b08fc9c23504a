"""This module gives the machine instructions for the functions of `instructions.py`."""

import sys
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from fsparity.native.runtime.instructions import (
    add_in_any_order,
    bits_below,
    divide_by_whole,
    lowest_bit,
    popcount,
    store_word,
)


def _lowers(function: Callable[..., Any], typer: Callable[..., Any]) -> Callable[[Any], None]:
    """Register the code generator for `function`. `typer` returns the signature for the arguments' types."""

    def register(generate: Any) -> None:
        type_callable(function)(lambda _context: typer)
        lower_builtin(function, types.VarArg(types.Any))(generate)

    return register


@_lowers(popcount, lambda word: types.int64(types.uint64))
def _popcount(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


@_lowers(lowest_bit, lambda word: types.int64(types.uint64))
def _lowest_bit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], context.get_constant(types.boolean, True))


@_lowers(
    bits_below,
    lambda values, start, limit: types.uint64(values, types.int64, limit) if values.layout == "C" else None,
)
def _bits_below(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    values = signature.args[0]
    first = builder.gep(context.make_array(values)(context, builder, args[0]).data, [args[1]])
    vector = ir.VectorType(context.get_data_type(values.dtype), 64)
    loaded = builder.load(builder.bitcast(first, vector.as_pointer()), align=1)
    limit = context.cast(builder, args[2], signature.args[2], values.dtype)
    limits = builder.insert_element(vector(ir.Undefined), limit, ir.IntType(32)(0))
    limits = builder.shuffle_vector(limits, limits, ir.VectorType(ir.IntType(32), 64)(None))
    compare = builder.fcmp_ordered if isinstance(values.dtype, types.Float) else builder.icmp_unsigned
    return builder.bitcast(compare("<", loaded, limits), ir.IntType(64))


@_lowers(
    store_word, lambda cells, start, word: types.void(cells, types.int64, types.uint64) if cells.layout == "C" else None
)
def _store_word(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    first = builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [args[1]])
    word = args[2] if sys.byteorder == "little" else builder.bswap(args[2])
    builder.store(word, builder.bitcast(first, ir.IntType(64).as_pointer()), align=1)
    return context.get_dummy_value()


@_lowers(add_in_any_order, lambda total, term: types.float64(types.float64, types.float64))
def _add_in_any_order(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return builder.fadd(*args, flags=("reassoc",))


@_lowers(divide_by_whole, lambda dividend, divisor: types.float64(types.float64, types.float64))
def _divide_by_whole(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    (dividend, divisor), double = args, ir.DoubleType()
    fused = builder.module.declare_intrinsic("llvm.fma", [double], ir.FunctionType(double, [double] * 3))
    reciprocal = builder.fdiv(double(1), divisor)
    quotient = builder.fmul(dividend, reciprocal)
    remainder = builder.call(fused, [builder.fneg(quotient), divisor, dividend])
    return builder.call(fused, [remainder, reciprocal, quotient])
