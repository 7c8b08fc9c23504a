"""CFS's last step adds features that predict a part of the rows that the chosen features do not."""

from collections.abc import Callable

import numpy as np

from fsparity.native.searches.subsets import absent_from
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Array, Floats, Indices


def with_locally_predictive(
    members: Indices, relevance: Floats, correlations: Callable[[int, Indices], Array]
) -> Indices:
    """Add, best first, each feature that correlates with the target at least as much as with any chosen one.

    `relevance` has each column's correlation with the target, and `correlations` gives one column's with others.
    """

    def undominated(column: int, candidates: Indices) -> Indices:
        return candidates[correlations(column, candidates) <= relevance[candidates]] if len(candidates) else candidates

    candidates = absent_from(members, len(relevance))
    chosen = members.tolist()
    for column in chosen:
        candidates = undominated(column, candidates)
    while len(candidates):
        chosen.append(candidates[relevance[candidates].argmax()])
        candidates = undominated(chosen[-1], candidates[candidates != chosen[-1]])
        progress.advance("Adding locally predictive features", len(chosen))
    return np.array(sorted(chosen), np.int64)
