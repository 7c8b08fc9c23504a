"""These stability indices correct for chance, which the papers' distances do not. Higher is better."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from fsparity.measures.scalars import UPPER_QUANTILE, Estimate
from fsparity.measures.selections import Features, as_features, membership
from fsparity.plumbing.arrays import Mask
from fsparity.plumbing.errors import InputError


def empty_share(subsets: Sequence[Features]) -> float:
    """Return the share of empty subsets. Selecting nothing is perfectly stable, so read distances beside this share.

    Parameters
    ----------
    subsets : list of collections of int

    Returns
    -------
    float
    """
    return sum(len(subset) == 0 for subset in subsets) / len(subsets) if len(subsets) else math.nan


def nogueira_index(subsets: Sequence[Features], n_features: int) -> Estimate:
    """Return the stability of Nogueira, Sechidis and Brown (2018): 1 for equal subsets, and 0 for random ones.

    Parameters
    ----------
    subsets : list of collections of int
        At least two.
    n_features : int

    Returns
    -------
    Estimate
        NaN where the subsets are all empty or all full. The interval is asymptotic, so it is rough for ten subsets.
    """
    chosen = _chosen(subsets, n_features)
    count = len(chosen)
    frequency, shares = chosen.mean(axis=0), chosen.mean(axis=1)
    share = float(shares.mean())
    chance = share * (1 - share)
    if chance == 0:
        return Estimate(math.nan, math.nan, math.nan)
    index = 1 - float(chosen.var(axis=0, ddof=1).mean()) / chance
    size_terms = index / 2 * (2 * shares * share - shares - share + 1) - shares * share
    influence = (chosen @ frequency / n_features + size_terms) / chance
    margin = float(ndtri(UPPER_QUANTILE)) * math.sqrt(4 * influence.var() / count)
    return Estimate(index, index - margin, min(index + margin, 1.0))


def kuncheva_index(subsets: Sequence[Features], n_features: int) -> float:
    """Return Kuncheva's (2007) index, averaged over all pairs of subsets.

    Parameters
    ----------
    subsets : list of collections of int
        At least two.
    n_features : int

    Returns
    -------
    float
        NaN unless all subsets have one size, neither 0 nor all.
    """
    chosen = _chosen(subsets, n_features)
    sizes = chosen.sum(axis=1)
    size = int(sizes[0])
    if np.any(sizes != size) or size in (0, n_features):
        return math.nan
    holders = chosen.sum(axis=0)
    shared = float(holders @ (holders - 1)) / (len(chosen) * (len(chosen) - 1))
    return (shared * n_features - size**2) / (size * (n_features - size))


def _chosen(subsets: Sequence[Features], n_features: int) -> Mask:
    if len(subsets) < 2:
        raise InputError("Stability compares selections with each other. Give at least two subsets.")
    return membership([as_features(subset, n_features) for subset in subsets], n_features)
