"""Measures how far the folds' selections agree, and how far those of different methods do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fsparity.measures.scalars import Estimate
from fsparity.measures.selections import membership
from fsparity.measures.stability import nogueira_index
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.selections.selection import Selection


class Agreement(NamedTuple):
    """This sums up one method's selections over the folds. Its arrays are in column order."""

    frequency: Floats
    ranks: Floats
    """Each fold has a row of ranks from 1. Columns that a selection does not order share their places."""
    mean_size: float
    stability: Estimate

    @property
    def consensus(self) -> Indices:
        """Return the columns that most folds chose, the commonest first."""
        order = np.lexsort((self.ranks.mean(axis=0), -self.frequency))
        return order[self.frequency[order] > 0.5]


def agreement(selections: Sequence[Selection], size: int | None, n_features: int) -> Agreement:
    """Compare the first `size` columns of each selection."""
    subsets = [selection.columns[:size] for selection in selections]
    chosen, ranks = membership(subsets, n_features), np.empty((len(subsets), n_features))
    for own, selection in zip(ranks, selections, strict=True):
        count = len(selection.columns)
        own[:] = (count + 1 + n_features) / 2
        own[selection.columns] = np.arange(1, count + 1) if selection.subset is None else (1 + count) / 2
    stability = nogueira_index(subsets, n_features) if len(subsets) > 1 else Estimate(np.nan, np.nan, np.nan)
    return Agreement(chosen.mean(axis=0), ranks, float(chosen.sum(axis=1).mean()), stability)


def fused_ranks(agreements: Sequence[Agreement]) -> Floats:
    """Return each column's geometric mean rank over methods and folds, in which one far place counts for little."""
    return np.asarray(np.exp(np.mean([np.log(each.ranks).mean(axis=0) for each in agreements], axis=0)))


def overlap(selections: Sequence[Selection], n_features: int) -> Indices:
    """Return how many features each pair of selections has in common."""
    chosen = membership([selection.columns for selection in selections], n_features).astype(np.int64)
    return np.asarray(chosen @ chosen.T)
