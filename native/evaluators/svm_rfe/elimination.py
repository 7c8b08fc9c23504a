"""SVM-RFE repeatedly drops the feature with the smallest weight in a linear SVM (Guyon et al., 2002).

A feature's score is its place, counted from the first one dropped. With more than two classes, Weka ranks for each
class against the rest and interleaves the rankings.
"""

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.evaluators.linear.scaling import unit_scaled
from fsparity.native.evaluators.svm_rfe import descent, smo
from fsparity.native.numerics.java_random import seeded, shuffle
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Floats, Indices, Mask
from fsparity.tabular.table import Table


def svm_rfe(table: Table, params: Params, workers: Workers) -> Floats:
    rows = unit_scaled(table, nominal_modes=True)
    eliminate = smo.eliminate
    if params["solver"] == "fast":
        eliminate, rows = descent.eliminate, descent.on_grid(rows)
    n_features, labels = table.n_features, range(1 if table.n_classes == 2 else table.n_classes)
    removed = [0] * len(labels)

    def rank(label: int) -> Indices:
        positive = table.labels == label
        ranking = np.arange(n_features, dtype=np.int64)[::-1].copy()  # all weights are 0 if one side has no rows
        if positive.any() and not positive.all():
            order = _training_order(positive)
            for count in eliminate(rows[order], np.where(positive[order], 1.0, -1.0), ranking, params):
                workers.checkpoint()
                removed[label] = count
                progress.advance("Eliminating features", sum(removed), len(labels) * n_features)
        removed[label] = n_features
        return ranking

    ranking = _interleave(workers.map(rank, labels))
    scores = np.empty(n_features)
    scores[ranking] = np.arange(n_features, 0, -1)
    return scores


def _training_order(positive: Mask) -> Indices:
    order = np.argsort(positive, kind="stable").astype(np.int64)
    shuffle(seeded(1), order)
    return order


def _interleave(rankings: list[Indices]) -> Indices:
    """Return each class's best feature, then each one's second best, and so on, without repeats."""
    merged = np.array(rankings).T.ravel()
    return merged[np.sort(np.unique(merged, return_index=True)[1])]
