"""This module prints numbers as Weka does."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

from fsparity.model.weka import Line

_EXACT = Context(prec=1200, rounding=ROUND_HALF_UP)


def padded(value: float, width: int, decimals: int, line: Line = "weka39") -> str:
    """Round the value, drop trailing zeros, and pad to put the point `decimals` + 1 from the right, if it fits."""
    text = rounded(float(value), decimals, line)
    whole = len(text.partition(".")[0])
    before = width - decimals - whole - (decimals > 0)
    return text if decimals >= width or before < 0 else (" " * before + text).ljust(width)


def rounded(value: float, decimals: int, line: Line = "weka39") -> str:
    """Round half up, and drop trailing zeros."""
    if not math.isfinite(value):
        return as_java_double(value)
    if line == "weka36":
        return _rounded_in_weka_36(value, decimals)
    if 2**53 <= abs(value) < 2**63:
        return _as_long(value)
    shortest = repr(value)
    if "e" not in shortest and len(shortest) - shortest.index(".") <= decimals + 1:
        return shortest.removesuffix(".0")
    if "e" not in shortest and decimals and not shortest.endswith("5"):  # no tie, which Python would round to even
        return f"{value:.{decimals}f}".rstrip("0").removesuffix(".")
    if -int((number := Decimal(shortest)).as_tuple().exponent) > decimals:
        # Java looks at the exact value, except where it holds a lone digit with a zero after it, as in 5.0E-7.
        is_lone_digit = abs(value) < 1e-3 and len(number.as_tuple().digits) == 1
        number = (number if is_lone_digit else Decimal(value)).quantize(Decimal(1).scaleb(-decimals), context=_EXACT)
    return f"{number.normalize(_EXACT):f}"


def _as_long(value: float) -> str:
    """Java prints more digits of such a whole number than are needed, and rounds only those that cannot matter."""
    n_spare_bits = max(0, int(abs(value)).bit_length() - 55)
    unit = Decimal(1).scaleb(len(str(2**n_spare_bits)) - 1)
    return f"{Decimal(value).quantize(unit, context=_EXACT):f}"


def _rounded_in_weka_36(value: float, decimals: int) -> str:
    """Weka 3.6 scales the value to a long first, and so can round differently."""
    scaled = value * 10.0**decimals
    if abs(scaled) >= 2**63:
        return as_java_double(value)
    number = Decimal(int(math.copysign(abs(scaled) + 0.5, value))).scaleb(-decimals, _EXACT)
    return f"{number.normalize(_EXACT):f}"


def as_java_double(value: float) -> str:
    """Spell a number as Java does, which uses an exponent below 0.001 and from ten million."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(value)
    digits, _, exponent = f"{Decimal(repr(value)).normalize(_EXACT):E}".partition("E")
    return f"{digits}{'' if '.' in digits else '.0'}E{int(exponent)}"


def log10(value: float) -> float:
    """Return the logarithm as Weka computes it, which is not always exact at a power of ten."""
    return math.log(value) / math.log(10)
