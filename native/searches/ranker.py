"""This module turns scores into a ranking."""

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.numerics.quicksort import descending_order
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table


def rank(scores: Floats, table: Table, params: Params, workers: Workers) -> Selection:
    """Rank as Weka's Ranker does, whose sort is not stable."""
    if params["ignore"]:
        ranked = np.delete(np.arange(len(scores)), params["ignore"])
        ranking = ranked[descending_order(scores[ranked])]
    else:
        ranking = descending_order(scores)
    return cut_ranking(ranking, scores, params["n_features_to_select"], params.get("threshold"))


def cut_ranking(ranking: Indices, scores: Floats, count: int | None, threshold: float | None) -> Selection:
    """Cut the ranking. Given a threshold, Weka counts the scores above it and keeps that many from the top."""
    if threshold is not None:
        count = int(np.count_nonzero(scores[ranking] > threshold))
    return Selection(ranking=ranking[:count], scores=scores)


def rank_stably(scores: Floats, table: Table, params: Params, workers: Workers) -> Selection:
    """Rank with equal scores in column order."""
    return Selection(ranking=np.argsort(-scores, kind="stable")[: params["n_features_to_select"]], scores=scores)
