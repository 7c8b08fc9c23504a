"""These sums keep the order of their terms. `np.sum` regroups terms, but `cumsum` and `bincount` do not."""

import numpy as np

from fsparity.native.runtime.twins import with_twin
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask


def ordered_sums(terms: Array, axis: int = 0) -> Floats:
    """Sum in order along the axis. Adding 0 at the end turns -0 into 0, as starting from 0 would."""
    return np.asarray(terms.cumsum(axis).take(-1, axis) + 0.0 if terms.shape[axis] else terms.sum(axis))


def sums_by(groups: Indices, terms: Array, n_groups: int) -> Floats:
    """Return the sum of each group's terms. If `terms` is a matrix, `groups` gives the group of each row."""
    members = groups if terms.ndim == 1 else groups.repeat(terms.shape[1])
    return np.bincount(members, terms.ravel(), n_groups).astype(np.float64, copy=False)


@with_twin
def known_means(values: Floats) -> tuple[Floats, Mask]:
    """Return each column's mean over its known values (0 if it has none), and whether it has missing values."""
    is_known = ~np.isnan(values)
    n_known = is_known.sum(axis=0)
    return ordered_sums(np.where(is_known, values, 0.0)) / np.maximum(n_known, 1), n_known < len(values)


@with_twin
def products_alone(values: Floats, means: Floats, others: Floats) -> Floats:
    """Return the sums of the products of `values - means` with each column of `others`.

    The result is the columns of `others` by the columns of `values`.
    """
    deviations = values - means
    return np.array([ordered_sums(deviations * other[:, None]) for other in others.T]).reshape(-1, len(means))


@with_twin
def product_sums(values: Floats, means: Floats, others: Floats) -> tuple[Floats, Floats]:
    """Return each column's sum of squared deviations, and the result of `products_alone`."""
    return ordered_sums(np.square(values - means)), products_alone(values, means, others)
