"""These distances say how far apart two selections are. The plural forms give all pairs at once, without checks."""

import numpy as np

from fsparity.measures.selections import (
    Features,
    as_features,
    as_rankings,
    features_spanned,
    membership,
    positions,
)
from fsparity.native.runtime.jit import compiling, kernel, numba_works
from fsparity.plumbing.arrays import Floats, Indices, Mask

_MOST_UNCOMPILED = 1000


def spearman_distance(first: Features, second: Features) -> float:
    """Return (1 - rho) / 2 of the features' places: 0 for equal rankings, 0.5 for unrelated and 1 for reversed ones.

    Parameters
    ----------
    first, second : list of int
        Whole rankings of the same features.

    Returns
    -------
    float
    """
    return float(spearman_distances(positions(as_rankings(first, second)))[0, 1])


def kendall_distance(first: Features, second: Features) -> float:
    """Return the share of pairs of features that two rankings put in opposite order.

    Parameters
    ----------
    first, second : list of int
        Whole rankings of the same features.

    Returns
    -------
    float
    """
    return float(kendall_distances(positions(as_rankings(first, second)))[0, 1])


def jaccard_distance(first: Features, second: Features) -> float:
    """Return 1 - intersection / union of two subsets, or 0 if both are empty.

    Parameters
    ----------
    first, second : collection of int

    Returns
    -------
    float
    """
    subsets = [as_features(first), as_features(second)]
    return float(jaccard_distances(membership(subsets, features_spanned(*subsets)))[0, 1])


tanimoto_distance = jaccard_distance
"""The 2018 paper lists both distances, but on sets they are one formula."""


def spearman_distances(permutations: Indices) -> Floats:
    length = permutations.shape[1]
    squares = np.array([np.square(permutations - row, dtype=np.float64).sum(axis=1) for row in permutations])
    return np.asarray(3 * squares / max(length * (length**2 - 1), 1))


def kendall_distances(permutations: Indices) -> Floats:
    length = permutations.shape[1]
    with compiling(permutations.size * len(permutations) > _MOST_UNCOMPILED and numba_works()):
        discordant = _discordant_pairs(permutations, positions(permutations))
    return np.asarray(discordant / max(length * (length - 1) // 2, 1))


def jaccard_distances(chosen: Mask, both_empty: float = 0.0) -> Floats:
    shared = chosen.astype(np.float64) @ chosen.T
    sizes = chosen.sum(axis=1)
    union = sizes[:, None] + sizes - shared
    return np.where(union == 0, both_empty, 1 - shared / np.maximum(union, 1))


@kernel
def _discordant_pairs(permutations: Indices, inverses: Indices) -> Indices:
    """Count the inversions of each permutation when taken in the order of each other one, with a Fenwick tree."""
    count, length = permutations.shape
    discordant = np.zeros((count, count), np.int64)
    for first in range(count):
        for second in range(first):
            tree = np.zeros(length + 1, np.int64)
            inversions = 0
            for seen in range(length):
                value = permutations[second, inverses[first, seen]] + 1
                inversions += seen
                node = value
                while node > 0:
                    inversions -= tree[node]
                    node &= node - 1
                while value <= length:
                    tree[value] += 1
                    value += value & -value
            discordant[first, second] = discordant[second, first] = inversions
    return discordant
