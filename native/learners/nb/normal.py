"""The normal integral is computed by the rational approximations that Weka and SciPy share (Moshier, 1989).

The C library's erfc differs from them in the last bits, and those settle ties between classes.
"""

import math
from typing import Any

import numpy as np

from fsparity.native.runtime.jit import routine, step
from fsparity.plumbing.arrays import Floats

_ROOT_HALF = math.sqrt(0.5)
_LARGEST_EXPONENT = 7.09782712893383996732e2
_NUMERATOR, _DENOMINATOR = range(2)

# Numerators and denominators, the highest power first.
# fmt: off
_CENTRE = np.array([
    [0.0, 9.60497373987051638749e0, 9.00260197203842689217e1, 2.23200534594684319226e3, 7.00332514112805075473e3,
     5.55923013010394962768e4],
    [1.0, 3.35617141647503099647e1, 5.21357949780152682795e2, 4.59432382970980127987e3, 2.2629000061389095e4,
     4.92673942608635921086e4],
])
_TAIL = np.array([
    [2.46196981473530512524e-10, 5.64189564831068821977e-1, 7.46321056442269912687e0, 4.86371970985681366614e1,
     1.96520832956077098242e2, 5.26445194995477358631e2, 9.34528527171957607540e2, 1.02755188689515710272e3,
     5.57535335369399327526e2],
    [1.0, 1.32281951154744992508e1, 8.67072140885989742329e1, 3.54937778887819891062e2, 9.75708501743205489753e2,
     1.82390916687909736289e3, 2.24633760818710981792e3, 1.65666309194161350182e3, 5.57535340817727675546e2],
])
_FAR_TAIL = np.array([
    [0.0, 5.64189583547755073984e-1, 1.27536670759978104416e0, 5.01905042251180477414e0, 6.16021097993053585195e0,
     7.40974269950448939160e0, 2.97886665372100240670e0],
    [1.0, 2.26052863220117276590e0, 9.39603524938001434673e0, 1.20489539808096656605e1, 1.70814450747565897222e1,
     9.60896809063285878198e0, 3.36907645100081516050e0],
])
# fmt: on


@step
def _scaled_ratio(scale: Any, x: Any, coefficients: Floats) -> Any:
    """Return `scale` times the ratio of two polynomials in `x`. Both arguments may be numbers or arrays."""
    numerator = denominator = 0.0
    for power in range(coefficients.shape[1]):
        numerator = numerator * x + coefficients[_NUMERATOR, power]
        denominator = denominator * x + coefficients[_DENOMINATOR, power]
    return scale * numerator / denominator


def normal_integrals(z: Floats) -> Floats:
    x = z * _ROOT_HALF
    size, tail = np.abs(x), np.zeros(x.shape)
    for own, coefficients in (
        ((size >= 1) & (size < 8), _TAIL),
        ((size >= 8) & (x * x <= _LARGEST_EXPONENT), _FAR_TAIL),
    ):
        exponentials = np.fromiter(map(math.exp, (-size[own] * size[own]).tolist()), np.float64)  # np.exp would differ
        tail[own] = _scaled_ratio(exponentials, size[own], coefficients)
    central = _scaled_ratio(x, x * x, _CENTRE)
    tail = np.where(size >= 1, tail, 1 - np.abs(central))
    return np.where(size < _ROOT_HALF, 0.5 + 0.5 * central, np.where(x > 0, 1 - 0.5 * tail, 0.5 * tail))


@routine
def normal_integral(z: float) -> float:
    """Compute `normal_integrals` for one number, from within a kernel."""
    x = z * _ROOT_HALF
    size = abs(x)
    if size < _ROOT_HALF:
        return float(0.5 + 0.5 * _scaled_ratio(x, x * x, _CENTRE))
    if size < 1:
        tail = 1 - _scaled_ratio(size, x * x, _CENTRE)
    elif size < 8:
        tail = _scaled_ratio(math.exp(-x * x), size, _TAIL)
    elif x * x > _LARGEST_EXPONENT:
        tail = 0.0
    else:
        tail = _scaled_ratio(math.exp(-x * x), size, _FAR_TAIL)
    return float(1 - 0.5 * tail if x > 0 else 0.5 * tail)
