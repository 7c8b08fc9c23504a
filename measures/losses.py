"""A loss says how far a selection is from the relevant features. The plural forms score many at once, unchecked."""

from collections.abc import Sequence

import numpy as np

from fsparity.measures.selections import (
    Features,
    Relevant,
    as_features,
    as_groups,
    as_rankings,
    features_spanned,
    membership,
    positions,
)
from fsparity.plumbing.arrays import Floats, Indices, Mask


def ranking_loss(ranking: Features, relevant: Relevant) -> float:
    """Return the share of irrelevant features that come before the last relevant one.

    Parameters
    ----------
    ranking : list of int
        All features, best first.
    relevant : list
        Features, or groups of interchangeable ones, of which the best placed counts and the others are irrelevant.

    Returns
    -------
    float
        (max p - r) / (m - r), for r relevant features of m at the places p, from 1.

    Examples
    --------
    >>> ranking_loss([5, 0, 1, 6, 2, 3, 4, 7], [0, 1, 2, 3])
    0.5
    """
    return float(ranking_losses(as_rankings(ranking), as_groups(relevant, len(ranking)))[0][0])


def average_error(ranking: Features, relevant: Relevant) -> float:
    """Return the share of (relevant, irrelevant) pairs in the wrong order, which is 1 - AUC.

    Parameters
    ----------
    ranking : list of int
        All features, best first.
    relevant : list
        Features, or groups of interchangeable ones, of which the best placed counts and the others are irrelevant.

    Returns
    -------
    float
        (sum p - r(r + 1) / 2) / (r(m - r)), for r relevant features of m at the places p, from 1.

    Examples
    --------
    >>> average_error([5, 0, 1, 6, 2, 3, 4, 7], [0, 1, 2, 3])
    0.375
    """
    return float(ranking_losses(as_rankings(ranking), as_groups(relevant, len(ranking)))[1][0])


def hamming_loss(subset: Features, relevant: Relevant, n_features: int) -> float:
    """Return the wrongly kept plus the wrongly dropped features, as a share of all features.

    Parameters
    ----------
    subset : collection of int
    relevant : list
        Features, or groups of interchangeable ones, of which the best placed counts and the others are irrelevant.
    n_features : int

    Returns
    -------
    float

    Examples
    --------
    >>> hamming_loss([0, 1, 2, 3, 5], [0, 1, 2, 3], 8)
    0.125
    """
    chosen = membership([as_features(subset, n_features)], n_features)
    return float(hamming_losses(chosen, as_groups(relevant, n_features))[0])


def f1_loss(subset: Features, relevant: Relevant) -> float:
    """Return one minus the harmonic mean of precision and recall, which is 1 for an empty subset.

    Parameters
    ----------
    subset : collection of int
    relevant : list
        Features, or groups of interchangeable ones, of which the best placed counts and the others are irrelevant.

    Returns
    -------
    float
    """
    return 1 - float(f1_scores(*_one_subset(subset, relevant))[0])


def overlap_score(subset: Features, relevant: Relevant) -> float:
    """Return the lower of precision and recall, which the 2012 paper's table seems to call F-score. Higher is better.

    Parameters
    ----------
    subset : collection of int
    relevant : list
        Features, or groups of interchangeable ones, of which the best placed counts and the others are irrelevant.

    Returns
    -------
    float
        True positives over the larger of the two sets.
    """
    return float(overlap_scores(*_one_subset(subset, relevant))[0])


def ranking_losses(rankings: Indices, groups: Sequence[Indices]) -> tuple[Floats, Floats]:
    """Return the ranking losses and the average errors. Only the best-placed feature of a group counts as relevant."""
    n_relevant = len(groups)
    n_irrelevant = max(rankings.shape[1] - n_relevant, 1)
    all_places = positions(rankings)
    places = np.array([all_places[:, group].min(axis=1) + 1 for group in groups])
    misordered_pairs = places.sum(axis=0) - n_relevant * (n_relevant + 1) / 2
    return (places.max(axis=0) - n_relevant) / n_irrelevant, misordered_pairs / (n_relevant * n_irrelevant)


def hamming_losses(chosen: Mask, groups: Sequence[Indices]) -> Floats:
    return np.asarray((chosen.sum(axis=1) + len(groups) - 2 * _groups_hit(chosen, groups)) / chosen.shape[1])


def f1_scores(chosen: Mask, groups: Sequence[Indices]) -> Floats:
    return np.asarray(2 * _groups_hit(chosen, groups) / (chosen.sum(axis=1) + len(groups)))


def overlap_scores(chosen: Mask, groups: Sequence[Indices]) -> Floats:
    return np.asarray(_groups_hit(chosen, groups) / np.maximum(chosen.sum(axis=1), len(groups)))


def _groups_hit(chosen: Mask, groups: Sequence[Indices]) -> Indices:
    return np.asarray(np.sum([chosen[:, group].any(axis=1) for group in groups], axis=0))


def _one_subset(subset: Features, relevant: Relevant) -> tuple[Mask, list[Indices]]:
    columns, groups = as_features(subset), as_groups(relevant)
    return membership([columns], features_spanned(columns, *groups)), groups
