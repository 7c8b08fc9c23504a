"""This module computes a correctly rounded logarithm.

Java's is correctly rounded on x86-64 and the C library's is not (first at 9,170), and one bit can decide a tie.
"""

import math
from typing import Any

import numpy as np

from fsparity.native.runtime.jit import kernel, routine, step
from fsparity.native.runtime.twins import with_twin
from fsparity.plumbing.arrays import Floats

LN2 = math.log(2.0)

_STEPS = 256
_FIRST_STEP = 3 * _STEPS // 4
_HEAD, _TAIL = range(2)


def _logs_of_steps() -> Floats:
    """Return ln(point / _STEPS) from the first step to its double, and then ln 2, each as head + tail.

    A head is a multiple of 2**-40, so sums and small multiples of heads are exact.
    """
    one, logs = 1 << 140, [0]
    for point in range(_FIRST_STEP, 2 * _FIRST_STEP):  # ln((p + 1) / p) = 2 atanh(1 / (2p + 1)), in fixed point
        logs.append(logs[-1] + sum(2 * one // (odd * (2 * point + 1) ** odd) for odd in range(1, 17, 2)))
    logs = [log - logs[_STEPS - _FIRST_STEP] for log in logs] + logs[-1:]
    heads = [round(log / one * 2.0**40) for log in logs]
    return np.array([(head / 2.0**40, (log - (head << 100)) / one) for log, head in zip(logs, heads, strict=True)])


_STEP_LOGS = _logs_of_steps()
_LN2_HEAD, _LN2_TAIL = _STEP_LOGS[-1].tolist()


def exact_logs(x: Floats) -> Floats:
    """Return ln x for positive finite numbers."""
    mantissas, exponents = np.frexp(x)
    small = mantissas < 0.75
    return np.asarray(_log_of_parts(mantissas * (1 + small), exponents - small))


@with_twin
def library_logs(x: Floats) -> Floats:
    """Return the C library's ln x, which originals in C use. NumPy's own differs in the last bit."""
    return np.fromiter(map(math.log, x.tolist()), np.float64, len(x))


@library_logs.twin
@kernel
def _library_logs(x: Floats) -> Floats:
    logs = np.empty(len(x))
    for place in range(len(x)):
        logs[place] = math.log(x[place])
    return logs


@with_twin
def xlogx_table(largest: int) -> Floats:
    """Return x ln x for the counts 0..largest."""
    counts = np.arange(largest + 1.0)
    return counts * exact_logs(np.maximum(counts, 1))


def xlogx_of_all(counts: Floats, table: Floats) -> Floats:
    """Return x ln x for counts that spreading may have made fractional."""
    whole = counts.astype(np.int64)
    terms, fractional = table[whole], whole != counts
    if fractional.any():
        terms[fractional] = counts[fractional] * exact_logs(counts[fractional])
    return terms


@step
def _halves(x: float) -> tuple[float, float]:
    """Split x by Dekker's method into two halves whose products are exact."""
    scaled = 134217729.0 * x
    high = scaled - (scaled - x)
    return high, x - high


@step
def _two_sum(a: float, b: float) -> tuple[float, float]:
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


@step
def _log_of_parts(mantissa: Any, exponent: Any) -> Any:
    """Return ln(mantissa * 2**exponent) for a mantissa in [0.75, 1.5]. The arguments may be numbers or arrays.

    The result is a tabled logarithm plus 2 atanh(s), for a tiny s.
    """
    nearest = np.int64(mantissa * _STEPS + 0.5)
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
    return head + (series + (tail + (head_error + 2 * s_error)))


@routine
def exact_log(x: float) -> float:
    """Return ln x for a positive finite x."""
    mantissa, exponent = math.frexp(x)
    if mantissa < 0.75:
        mantissa, exponent = 2 * mantissa, exponent - 1
    return float(_log_of_parts(mantissa, exponent))


@xlogx_table.twin
@kernel
def _xlogx_table(largest: int) -> Floats:
    table = np.zeros(largest + 1)
    exponent, scale = 0, 1.0
    for count in range(2, largest + 1):
        if count * scale >= 1.5:
            exponent, scale = exponent + 1, scale / 2
        table[count] = count * _log_of_parts(count * scale, exponent)
    return table


@step
def xlogx_of(count: float, table: Floats) -> float:
    whole = int(count)
    return float(table[whole]) if whole == count else count * exact_log(count)
