"""From scores to a ranking."""

import numpy as np

from fsparity.core.arrays import Floats
from fsparity.core.model.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.numerics.quicksort import descending_order
from fsparity.native.runtime.workers import Workers


def rank(scores: Floats, table: Table, params: Params, workers: Workers) -> Selection:
    """Weka's Ranker, whose sort is not stable."""
    ranking = descending_order(scores)
    if params.get("threshold") is not None:
        ranking = ranking[scores[ranking] > params["threshold"]]
    return Selection(ranking=ranking[: params["n_features_to_select"]], scores=scores)


def rank_stably(scores: Floats, table: Table, params: Params, workers: Workers) -> Selection:
    """Equal scores stay in column order."""
    return Selection(ranking=np.argsort(-scores, kind="stable")[: params["n_features_to_select"]], scores=scores)
