"""Bit counting on 64-bit words, as single instructions where Numba is present."""

from typing import Any

from fsparity.native.runtime.jit import COMPILED


def popcount(word: Any) -> int:
    """The number of set bits."""
    return int(word).bit_count()


def lowest_bit(word: Any) -> int:
    """The position of the lowest set bit of a word that is not 0."""
    return (int(word) & -int(word)).bit_length() - 1


if COMPILED:
    from numba import types
    from numba.extending import intrinsic

    def _popcount(_typing: Any, _word: Any) -> Any:
        return types.int64(types.uint64), lambda _context, builder, _signature, args: builder.ctpop(args[0])

    def _lowest_bit(_typing: Any, _word: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            return builder.cttz(args[0], context.get_constant(types.boolean, True))

        return types.int64(types.uint64), generate

    popcount = intrinsic(_popcount)
    lowest_bit = intrinsic(_lowest_bit)
