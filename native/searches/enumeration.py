"""These searches try subsets regardless of the merits so far: either all subsets or a random share."""

from fractions import Fraction

import numpy as np

from fsparity.model.parameters import LARGEST_INT, Params
from fsparity.native.numerics.java_random import draw_real, draw_reals, seeded
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.course import subset_search
from fsparity.native.searches.subsets import (
    Improvements,
    SubsetEvaluator,
    start_of,
)
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Indices, Mask
from fsparity.tabular.table import Table

_SUBSETS_PER_BATCH = 1 << 12


@subset_search
def exhaustive(evaluator: SubsetEvaluator, table: Table, params: Params, workers: Workers) -> Improvements:
    """Try every subset in binary order, with the first feature lowest. Of equal merits, the first smallest wins."""
    best, count = np.empty(0, np.int64), 2**evaluator.n_features
    best_merit = evaluator.merit(best)
    yield best, best_merit
    places = np.arange(evaluator.n_features)
    lowest_bits = (np.arange(min(_SUBSETS_PER_BATCH, count))[:, None] >> places & 1).astype(bool, order="F")
    for start in range(0, count, _SUBSETS_PER_BATCH):
        subsets = lowest_bits | (start >> places & 1).astype(bool)
        merits = evaluator.merits_of(subsets)
        leaders = np.flatnonzero(merits == np.fmax.reduce(merits))
        for leader in leaders[subsets[leaders].sum(axis=1).argsort(kind="stable")[:1]]:
            if merits[leader] > best_merit or (merits[leader] == best_merit and subsets[leader].sum() < len(best)):
                best, best_merit = np.flatnonzero(subsets[leader]), merits[leader]
                yield best, best_merit
        workers.checkpoint()
        progress.advance("Searching subsets", start + len(subsets), count)


@subset_search
def random_subsets(evaluator: SubsetEvaluator, table: Table, params: Params, workers: Workers) -> Improvements:
    """Try random subsets, of which one with a greater merit wins.

    With a start set, a subset wins if it is no larger and no worse (Liu and Setiono 1996).
    """
    state, shrinks, n_features = seeded(params["search_seed"]), params["start"] is not None, evaluator.n_features
    count = n_random_subsets(n_features, params["search_percent"])
    best = (
        start_of(evaluator, params) if shrinks else np.flatnonzero(_draw(state, 1, n_features, table.target_attribute))
    )
    best_merit = evaluator.merit(best)
    yield best, best_merit
    for start in range(0, count, _SUBSETS_PER_BATCH):
        subsets = _draw(state, min(_SUBSETS_PER_BATCH, count - start), n_features, table.target_attribute)
        subsets = subsets[subsets.sum(axis=1) <= len(best)] if shrinks else subsets
        merits = evaluator.merits_of(subsets) if len(subsets) else np.empty(0)
        for at in np.flatnonzero(merits >= best_merit if shrinks else merits > best_merit):
            if (merits[at] >= best_merit and subsets[at].sum() <= len(best)) if shrinks else merits[at] > best_merit:
                best, best_merit = np.flatnonzero(subsets[at]), merits[at]
                yield best, best_merit
        workers.checkpoint()
        progress.advance("Searching subsets", min(start + _SUBSETS_PER_BATCH, count), count)


def n_random_subsets(n_features: int, percent: float) -> int:
    return min(int(Fraction(percent / 100) * 2**n_features), LARGEST_INT)


@with_twin
def _draw(state: Indices, count: int, n_features: int, target_attribute: int) -> Mask:
    """Draw a mask of subsets by columns. Weka draws for the class too, so the class's place changes the result."""
    taken = draw_reals(state, count * (n_features + 1)).reshape(count, -1) <= 0.5
    return np.delete(taken, target_attribute, axis=1)


@_draw.twin
@kernel
def _draw_one_by_one(state: Indices, count: int, n_features: int, target_attribute: int) -> Mask:
    subsets = np.empty((n_features, count), np.bool_).T
    for subset in range(count):
        for attribute in range(n_features + 1):
            taken = draw_real(state) <= 0.5
            if attribute != target_attribute:
                subsets[subset, attribute - int(attribute > target_attribute)] = taken
    return subsets
