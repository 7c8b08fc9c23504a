"""Operations that are a few machine instructions where Numba is present."""

from typing import Any

import numpy as np

from fsparity.core.arrays import Array
from fsparity.native.runtime.jit import COMPILED


def popcount(word: Any) -> int:
    """The number of set bits."""
    return int(word).bit_count()


def lowest_bit(word: Any) -> int:
    """The position of the lowest set bit of a word that is not 0."""
    return (int(word) & -int(word)).bit_length() - 1


def bits_below(values: Array, start: int, limit: float) -> np.uint64:
    """A bit for each of the 64 contiguous values from `start` that is below `limit`, which their type must hold."""
    return np.uint64(sum(1 << int(bit) for bit in np.flatnonzero(values[start : start + 64] < limit)))


def add_in_any_order(total: float, term: float) -> float:
    """An addition that the compiler may regroup with others like it, so that a sum vectorises."""
    return total + term


if COMPILED:
    from llvmlite import ir
    from numba import types
    from numba.extending import intrinsic

    def _popcount(_typing: Any, _word: Any) -> Any:
        return types.int64(types.uint64), lambda _context, builder, _signature, args: builder.ctpop(args[0])

    def _lowest_bit(_typing: Any, _word: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            return builder.cttz(args[0], context.get_constant(types.boolean, True))

        return types.int64(types.uint64), generate

    def _bits_below(_typing: Any, values: Any, _start: Any, _limit: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            first = builder.gep(context.make_array(values)(context, builder, args[0]).data, [args[1]])
            vector = ir.VectorType(context.get_data_type(values.dtype), 64)
            loaded = builder.load(builder.bitcast(first, vector.as_pointer()), align=1)
            limit = context.cast(builder, args[2], types.float64, values.dtype)
            limits = builder.insert_element(vector(ir.Undefined), limit, ir.IntType(32)(0))
            limits = builder.shuffle_vector(limits, limits, ir.VectorType(ir.IntType(32), 64)(None))
            compare = builder.fcmp_ordered if isinstance(values.dtype, types.Float) else builder.icmp_unsigned
            return builder.bitcast(compare("<", loaded, limits), ir.IntType(64))

        return (types.uint64(values, types.int64, types.float64), generate) if values.layout == "C" else None

    def _add_in_any_order(_typing: Any, _total: Any, _term: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            return builder.fadd(*args, flags=("reassoc",))

        return types.float64(types.float64, types.float64), generate

    add_in_any_order = intrinsic(_add_in_any_order)
    bits_below = intrinsic(_bits_below)
    popcount = intrinsic(_popcount)
    lowest_bit = intrinsic(_lowest_bit)
