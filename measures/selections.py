"""This module checks rankings and subsets, and stacks them into the matrices that the measures work on."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from fsparity.plumbing.arrays import Indices, Mask
from fsparity.plumbing.errors import InputError

Features = Collection[int] | Indices
Relevant = Iterable[int | Features]
"""Each entry is a relevant feature, or a group of interchangeable ones."""


def as_features(features: Features, n_features: int | None = None) -> Indices:
    """Return the features as an array, or raise unless they are distinct column numbers."""
    columns = np.asarray(features if isinstance(features, np.ndarray) else list(features))
    if columns.ndim != 1 or (columns.size and (columns.dtype.kind not in "iu" or columns.min() < 0)):
        raise InputError("Features must be a flat list of column numbers from 0. For a mask, use numpy.flatnonzero.")
    if n_features is not None and columns.size and columns.max() >= n_features:
        raise InputError(f"Feature {columns.max()} does not exist among {n_features}. Count features from 0.")
    if len(set(columns.tolist())) < len(columns):
        raise InputError("A feature is listed twice. List each one once.")
    return columns.astype(np.int64)


def as_groups(relevant: Relevant, n_features: int | None = None) -> list[Indices]:
    groups = [as_features(group if isinstance(group, Collection) else [group], n_features) for group in relevant]
    if not groups or not all(len(group) for group in groups):
        raise InputError("No relevant features were given. List at least one, and one in every group.")
    as_features(np.concatenate(groups))
    return groups


def as_rankings(*rankings: Features) -> Indices:
    """Stack whole rankings of the same features, one in each row."""
    if len({len(ranking) for ranking in rankings}) > 1:
        raise InputError("The rankings differ in length. Give whole rankings of the same features.")
    return np.array([as_features(ranking, len(ranking)) for ranking in rankings])


def positions(rankings: Indices) -> Indices:
    """Return each feature's place, from 0, in each ranking."""
    places = np.empty_like(rankings)
    np.put_along_axis(places, rankings, np.arange(rankings.shape[1]), axis=1)
    return places


def membership(subsets: Sequence[Indices], n_features: int) -> Mask:
    """Return whether each subset (a row) holds each feature (a column)."""
    chosen = np.zeros((len(subsets), n_features), bool)
    for row, subset in zip(chosen, subsets, strict=True):
        row[subset] = True
    return chosen


def features_spanned(*columns: Indices) -> int:
    """Return the fewest features that a table with all these columns can have."""
    return int(np.concatenate(columns).max(initial=0)) + 1
