"""This module sums up a surface in a few numbers.

A surface has a row for each number of features m, a column for each number of rows n, and NaN for a hole.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from fsparity.plumbing.arrays import Floats, Mask
from fsparity.plumbing.errors import InputError

UPPER_QUANTILE = 0.975
SCALARS_2018 = ("MinEr", "Er5", "VuEr", "MinDi", "Di5", "VuDi", "MaxTt", "VuTt")
SCALARS_2012 = ("Fscore", "Fs95", "VuFs", "Jaccard", "Ji95", "VuJi", "Time", "VuTt")
_ROUNDING = 1e-12


class Estimate(NamedTuple):
    """An estimate is a value with its 95% interval.

    Attributes
    ----------
    value, low, high : float
    """

    value: float
    low: float
    high: float


def volume(surface: ArrayLike) -> float:
    """Return the volume by the trapezoid rule, with unit steps between grid points, or NaN if there is a hole.

    An axis with a single point counts as one step wide, so that the volume is then the area under the curve.

    Parameters
    ----------
    surface : array
        A row for each number of features and a column for each number of rows. NaN is a hole.

    Returns
    -------
    float
    """
    values = _as_surface(surface)
    return float(np.sum(values * _weights(values)))


def volume_interval(surface: ArrayLike, standard_errors: ArrayLike, repetitions: int) -> Estimate:
    """Return the volume with its Welch interval, given the standard error of each cell. Cells are independent.

    Parameters
    ----------
    surface, standard_errors : array
        A row for each number of features and a column for each number of rows. NaN is a hole.
    repetitions : int
        The number of repetitions behind each cell.

    Returns
    -------
    Estimate
    """
    values = _as_surface(surface)
    variances = (_as_surface(standard_errors) * _weights(values)) ** 2
    centre, variance = volume(values), float(variances.sum())
    if variance == 0:
        return Estimate(centre, centre, centre)
    freedom = (repetitions - 1) / np.sum((variances / variance) ** 2)
    margin = float(stdtrit(freedom, UPPER_QUANTILE)) * math.sqrt(variance)
    return Estimate(centre, centre - margin, centre + margin)


def five_percent_amount(
    surface: ArrayLike, n_features: Sequence[int], n_samples: Sequence[int], *, higher_is_better: bool = False
) -> float:
    """Return the least amount of data, m x n, among the cells within 5% of the best cell.

    Parameters
    ----------
    surface : array
        A row for each number of features and a column for each number of rows. NaN is a hole.
    n_features, n_samples : list of int
        The grid.
    higher_is_better : bool

    Returns
    -------
    float
    """
    values = _on_grid(surface, n_features, n_samples)
    if higher_is_better:
        near = values >= 0.95 * _highest(values) - _ROUNDING
    else:
        near = values <= 1.05 * _lowest(values) + _ROUNDING
    return float(np.outer(n_features, n_samples)[near].min()) if near.any() else math.nan


def scalars_2018(
    error: ArrayLike, distance: ArrayLike, time: ArrayLike, n_features: Sequence[int], n_samples: Sequence[int]
) -> dict[str, float]:
    """Return MinEr, Er5, VuEr, MinDi, Di5, VuDi, MaxTt and VuTt. Lower is better.

    Parameters
    ----------
    error, distance, time : array
        A row for each number of features and a column for each number of rows. NaN is a hole.
    n_features, n_samples : list of int
        The grid.

    Returns
    -------
    dict
    """
    values: list[float] = []
    for surface in (error, distance):
        values += [_lowest(surface), five_percent_amount(surface, n_features, n_samples), volume(surface)]
    return dict(zip(SCALARS_2018, [*values, *_time_scalars(time, n_features, n_samples)], strict=True))


def scalars_2012(
    fscore: ArrayLike, jaccard: ArrayLike, time: ArrayLike, n_features: Sequence[int], n_samples: Sequence[int]
) -> dict[str, float]:
    """Return Fscore, Fs95, VuFs, Jaccard, Ji95, VuJi, Time and VuTt, from surfaces of F-score and Jaccard index.

    Parameters
    ----------
    fscore, jaccard, time : array
        A row for each number of features and a column for each number of rows. NaN is a hole.
    n_features, n_samples : list of int
        The grid.

    Returns
    -------
    dict
    """
    values: list[float] = []
    for surface in (fscore, jaccard):
        amount = five_percent_amount(surface, n_features, n_samples, higher_is_better=True)
        values += [_highest(surface), amount, volume(surface)]
    return dict(zip(SCALARS_2012, [*values, *_time_scalars(time, n_features, n_samples)], strict=True))


def time_exponents(time: ArrayLike, n_features: Sequence[int], n_samples: Sequence[int]) -> tuple[float, float]:
    """Fit a and b in time = c * n^a * m^b by least squares on logarithms. An axis that does not vary gives NaN.

    Only the upper half of each axis's measured sizes is used, since fixed costs hide the growth in small cells.

    Parameters
    ----------
    time : array
        A row for each number of features and a column for each number of rows. NaN is a hole.
    n_features, n_samples : list of int
        The grid.

    Returns
    -------
    a, b : float
        The exponents of the number of rows and of the number of features.
    """
    seconds = _on_grid(time, n_features, n_samples)
    timed = seconds > 0
    sizes = [axis[timed] for axis in np.meshgrid(np.log(n_samples), np.log(n_features))]
    large = _upper_half(sizes[0]) & _upper_half(sizes[1])
    varying = [index for index, axis in enumerate(sizes) if len(set(axis[large])) > 1]
    design = np.column_stack([np.ones(large.sum()), *(sizes[index][large] for index in varying)])
    exponents = np.full(2, np.nan)
    if varying and np.linalg.matrix_rank(design) == design.shape[1]:
        exponents[varying] = np.linalg.lstsq(design, np.log(seconds[timed][large]))[0][1:]
    return float(exponents[0]), float(exponents[1])


def _upper_half(sizes: Floats) -> Mask:
    distinct = np.unique(sizes)
    return np.isin(sizes, distinct[(len(distinct) - 1) // 2 :])


def _time_scalars(time: ArrayLike, n_features: Sequence[int], n_samples: Sequence[int]) -> tuple[float, float]:
    return float(_on_grid(time, n_features, n_samples)[np.argmax(n_features), np.argmax(n_samples)]), volume(time)


def _lowest(surface: ArrayLike) -> float:
    return float(np.fmin.reduce(_as_surface(surface), axis=None))


def _highest(surface: ArrayLike) -> float:
    return float(np.fmax.reduce(_as_surface(surface), axis=None))


def _weights(values: Floats) -> Floats:
    axes = [np.ones(size) for size in values.shape]
    for axis in axes:
        if len(axis) > 1:
            axis[[0, -1]] = 0.5
    return np.outer(axes[0], axes[1])


def _as_surface(surface: ArrayLike) -> Floats:
    values = np.asarray(surface, np.float64)
    if values.ndim != 2 or values.size == 0:
        raise InputError(f"A surface of shape {values.shape} is no grid. Give a row for each m, a column for each n.")
    return values


def _on_grid(surface: ArrayLike, n_features: Sequence[int], n_samples: Sequence[int]) -> Floats:
    values, grid = _as_surface(surface), (len(n_features), len(n_samples))
    if values.shape != grid:
        raise InputError(f"The surface has shape {values.shape} and the grid {grid}. Give a row for each m.")
    return values
