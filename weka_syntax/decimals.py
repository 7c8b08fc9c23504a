"""This module prints numbers as Weka does."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

from fsparity.model.weka import Line

_EXACT = Context(prec=1200, rounding=ROUND_HALF_UP)


def padded(value: float, width: int, decimals: int, line: Line = "weka39") -> str:
    """Round the value, drop trailing zeros, and pad to put the point `decimals` + 1 from the right, if it fits."""
    text = _rounded(float(value), decimals, line)
    whole = len(text.partition(".")[0])
    before = width - decimals - whole - (decimals > 0)
    return text if decimals >= width or before < 0 else (" " * before + text).ljust(width)


def _rounded(value: float, decimals: int, line: Line) -> str:
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "∞" if value > 0 else "-∞"
    if line == "weka36":  # Weka 3.6 scales the value first, and so can round differently
        number = Decimal(int(math.copysign(abs(value * 10.0**decimals) + 0.5, value))).scaleb(-decimals, _EXACT)
    elif -int((number := Decimal(repr(value))).as_tuple().exponent) > decimals:
        number = Decimal(value).quantize(Decimal(1).scaleb(-decimals), context=_EXACT)
    return f"{number.normalize(_EXACT):f}"


def log10(value: float) -> float:
    """Return the logarithm as Weka computes it, which is not always exact at a power of ten."""
    return math.log(value) / math.log(10)
