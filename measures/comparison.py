"""This module compares methods. Scores have a row for each data set and a column for each method; lower is better."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from fsparity.plumbing.arrays import Floats, Mask
from fsparity.plumbing.errors import InputError

ALPHA = 0.05
MOST_DOTS = 5
_TIE_DIGITS = 12


@dataclass(frozen=True, eq=False)
class Friedman:
    """This is the result of Friedman's test, with Nemenyi's follow-up.

    Attributes
    ----------
    statistic, p_value : float
    mean_ranks : float array
    critical_difference : float
        The gap in mean rank beyond which Nemenyi's test tells two methods apart.
    rejects : bool
        Whether the methods differ at all.
    """

    statistic: float
    p_value: float
    mean_ranks: Floats
    critical_difference: float
    rejects: bool

    def differ(self, first: int, second: int) -> bool:
        """Return whether two methods, given by their columns, differ significantly."""
        return self.rejects and bool(abs(self.mean_ranks[first] - self.mean_ranks[second]) > self.critical_difference)


def mean_ranks(scores: ArrayLike) -> Floats:
    """Return each method's mean rank over the data sets. The best has rank 1, and ties are averaged.

    Parameters
    ----------
    scores : array
        A row for each data set and a column for each method. Lower is better.

    Returns
    -------
    float array
    """
    return np.asarray(_ranks(scores).mean(axis=0))


def friedman(scores: ArrayLike, alpha: float = ALPHA) -> Friedman:
    """Run Friedman's test with the correction for ties. Methods that tie everywhere give p = 1.

    Parameters
    ----------
    scores : array
        A row for each data set and a column for each method. Lower is better.
    alpha : float

    Returns
    -------
    Friedman
    """
    ranks = _ranks(scores)
    n_datasets, n_methods = ranks.shape
    difference = nemenyi_difference(n_methods, n_datasets, alpha)
    centred = ranks - (n_methods + 1) / 2
    spread = np.sum(centred**2)
    statistic = float((n_methods - 1) * np.sum(centred.sum(axis=0) ** 2) / spread) if spread else 0.0
    p_value = float(stats.chi2.sf(statistic, n_methods - 1))
    return Friedman(statistic, p_value, ranks.mean(axis=0), difference, p_value < alpha)


@cache
def nemenyi_difference(n_methods: int, n_datasets: int, alpha: float = ALPHA) -> float:
    """Return how far apart two mean ranks must be for Nemenyi's test to tell the methods apart.

    Parameters
    ----------
    n_methods, n_datasets : int
    alpha : float

    Returns
    -------
    float
    """
    if n_methods < 2 or n_datasets < 1 or not 0 < alpha < 1:
        raise InputError("The test cannot be made. Give two methods or more, a data set, and an alpha between 0 and 1.")
    quantile = float(stats.studentized_range.ppf(1 - alpha, n_methods, np.inf)) / math.sqrt(2)
    return quantile * math.sqrt(n_methods * (n_methods + 1) / (6 * n_datasets))


def dots(*scalars: ArrayLike) -> list[int]:
    """Rate each method from 1 to 5 dots, given the scores of a group of scalars such as MinEr, Er5 and VuEr.

    A value earns 5 dots in the lowest fifth of the range from 0 to that scalar's largest value, and 1 in the highest.

    Parameters
    ----------
    *scalars : array
        A row for each data set and a column for each method. Lower is better.

    Returns
    -------
    list of int
        The mean over scalars and data sets, rounded half up.
    """
    earned = []
    for scores in map(_as_scores, scalars):
        fifths = np.floor(MOST_DOTS * scores / (scores.max() or 1))
        earned.append(MOST_DOTS - np.minimum(MOST_DOTS - 1, fifths))
    return [math.floor(mean + 0.5) for mean in np.concatenate(earned).mean(axis=0)]


def fused_scores(criteria: Sequence[ArrayLike], weights: Sequence[float]) -> Floats:
    """Return each method's weighted mean of its mean ranks under several criteria. The lowest is the best.

    Parameters
    ----------
    criteria : list of arrays
        A row for each data set and a column for each method. Lower is better.
    weights : list of float
        One for each criterion.

    Returns
    -------
    float array
    """
    if len(weights) != len(criteria) or not all(0 <= weight < math.inf for weight in weights) or not any(weights):
        raise InputError("The weights cannot be used. Give each criterion a finite one of 0 or more, and not all 0.")
    shares = np.divide(weights, max(weights))
    return np.asarray(np.average([mean_ranks(scores) for scores in criteria], axis=0, weights=shares))


def pareto_front(criteria: ArrayLike) -> Mask:
    """Return whether each method is unbeaten: no other is as good on every criterion and better on one.

    Parameters
    ----------
    criteria : array
        A row for each criterion and a column for each method. Lower is better.

    Returns
    -------
    bool array
    """
    points = _as_scores(criteria).T
    return np.array([not np.any((points <= point).all(axis=1) & (points < point).any(axis=1)) for point in points])


def _ranks(scores: ArrayLike) -> Floats:
    return np.asarray(stats.rankdata(_as_scores(scores), axis=1))


def _as_scores(scores: ArrayLike) -> Floats:
    values = np.asarray(scores, np.float64)
    if values.ndim != 2 or values.size == 0 or not np.isfinite(values).all():
        raise InputError("Scores must be a full table of numbers, a column for each method. Leave out what has holes.")
    # Equal volumes that were summed in another order must still tie.
    return np.array([[float(f"{value:.{_TIE_DIGITS}g}") for value in row] for row in values])
