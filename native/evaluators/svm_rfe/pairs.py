"""SMO moves the multipliers of two rows at a time. Both paths do that with this arithmetic, which is Weka's."""

from fsparity.native.runtime.jit import step

_LEAST_STEP = 1e-25
_SNAP = 1000 * 2.0**-1074
_TINY = 1e-290  # tested first, as arithmetic on a number as small as `_SNAP` is slow

Pair = tuple[float, float, float, float, float]
"""A pair holds the targets of rows i and j, then their multipliers, and last the most that a multiplier may be."""


@step
def can_rise(target: float, alpha: float, cost: float) -> bool:
    return alpha < cost if target > 0 else alpha > 0


@step
def can_fall(target: float, alpha: float, cost: float) -> bool:
    return alpha > 0 if target > 0 else alpha < cost


@step
def ends_of(pair: Pair) -> tuple[float, float]:
    """Return the least and the most that j's multiplier may become."""
    t_i, t_j, alpha_i, alpha_j, cost = pair
    if t_i != t_j:
        low, high = alpha_j - alpha_i, cost + alpha_j - alpha_i
    else:
        low, high = alpha_i + alpha_j - cost, alpha_i + alpha_j
    return low if low > 0 else 0.0, high if high < cost else cost


@step
def better_end(pair: Pair, k: tuple[float, float, float], output_i: float, output_j: float) -> float:
    """Return the end with the higher objective along a flat direction, such as that between duplicate rows.

    `k` holds the dot products of i with i, i with j, and j with j.
    """
    (t_i, t_j, alpha_i, alpha_j, _), (k_ii, k_ij, k_jj) = pair, k
    sign = t_i * t_j
    v_i = output_i - t_i * alpha_i * k_ii - t_j * alpha_j * k_ij
    v_j = output_j - t_i * alpha_i * k_ij - t_j * alpha_j * k_jj
    at_low = at_high = 0.0
    low, high = ends_of(pair)
    for a in low, high:
        u = (alpha_i + sign * alpha_j) - sign * a
        objective = (
            u + a - 0.5 * k_ii * u * u - 0.5 * k_jj * a * a - sign * k_ij * u * a - t_i * u * v_i - t_j * a * v_j
        )
        at_low, at_high = at_high, objective
    if at_low > at_high + _LEAST_STEP:
        return low
    return high if at_low < at_high - _LEAST_STEP else alpha_j


@step
def is_no_step(old: float, new: float) -> bool:
    return abs(new - old) < _LEAST_STEP * (new + old + _LEAST_STEP)


@step
def multipliers_after(pair: Pair, new_j: float) -> tuple[float, float]:
    """Return both multipliers once j's has moved, so that their weighted sum stays the same."""
    t_i, t_j, alpha_i, alpha_j, cost = pair
    new_j = _snapped(new_j, cost)
    return _snapped(alpha_i + t_i * t_j * (alpha_j - new_j), cost), new_j


@step
def _snapped(alpha: float, cost: float) -> float:
    return cost if alpha > cost else 0.0 if alpha <= _TINY and alpha <= _SNAP * cost else alpha
