"""A correctly rounded logarithm.

Java's is correctly rounded on x86-64 and the C library's is not (first at 9,170), and one bit can decide a tie.
"""

import math
from decimal import Context, Decimal

import numpy as np

from fsparity.core.arrays import Floats
from fsparity.native.runtime.jit import kernel, step

LN2 = math.log(2.0)

_STEPS = 256
_FIRST_STEP = 3 * _STEPS // 4
_HEAD, _TAIL = range(2)


def _split_log(x: float) -> tuple[float, float]:
    """ln x as head + tail. The head is a multiple of 2**-40, so sums and small multiples of heads are exact."""
    context = Context(prec=36)
    exact = context.ln(Decimal(x))
    head = round(float(exact) * 2.0**40) / 2.0**40
    return head, float(context.subtract(exact, Decimal(head)))


_LN2_HEAD, _LN2_TAIL = _split_log(2.0)
_STEP_LOGS = np.array([_split_log(point / _STEPS) for point in range(_FIRST_STEP, 2 * _FIRST_STEP + 1)])


@step
def _halves(x: float) -> tuple[float, float]:
    """Dekker's split into two numbers whose products are exact."""
    scaled = 134217729.0 * x
    high = scaled - (scaled - x)
    return high, x - high


@step
def _two_sum(a: float, b: float) -> tuple[float, float]:
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


@step
def _log_of_parts(mantissa: float, exponent: int) -> float:
    """ln(mantissa * 2**exponent) for a mantissa in [0.75, 1.5], as a tabled logarithm + 2 atanh(s), s tiny."""
    nearest = int(mantissa * _STEPS + 0.5)
    above = mantissa - nearest / _STEPS
    below, below_error = _two_sum(mantissa, nearest / _STEPS)
    s = above / below
    s_high, s_low = _halves(s)
    below_high, below_low = _halves(below)
    product = s * below
    product_error = ((s_high * below_high - product) + s_high * below_low + s_low * below_high) + s_low * below_low
    s_error = (((above - product) - product_error) - s * below_error) / below
    square = s * s
    series = s * square * (2 / 3 + square * (2 / 5 + square * (2 / 7)))
    head, head_error = _two_sum(exponent * _LN2_HEAD + _STEP_LOGS[nearest - _FIRST_STEP, _HEAD], 2 * s)
    tail = exponent * _LN2_TAIL + _STEP_LOGS[nearest - _FIRST_STEP, _TAIL]
    return float(head + (series + (tail + (head_error + 2 * s_error))))


@kernel
def exact_log(x: float) -> float:
    """ln x for a positive finite x."""
    mantissa, exponent = math.frexp(x)
    if mantissa < 0.75:
        mantissa, exponent = 2 * mantissa, exponent - 1
    return _log_of_parts(mantissa, exponent)


@kernel
def xlogx_table(largest: int) -> Floats:
    """x ln x for the counts 0..largest."""
    table = np.zeros(largest + 1)
    exponent, scale = 0, 1.0
    for count in range(2, largest + 1):
        if count * scale >= 1.5:
            exponent, scale = exponent + 1, scale / 2
        table[count] = count * _log_of_parts(count * scale, exponent)
    return table


@step
def xlogx_of(count: float, table: Floats) -> float:
    """x ln x for a count that spreading may have made fractional."""
    whole = int(count)
    return float(table[whole]) if whole == count else count * exact_log(count)
