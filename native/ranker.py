"""Weka's Ranker: from scores to a ranking."""

from fsparity.core.arrays import Floats
from fsparity.core.parameters import Params
from fsparity.core.selection import Selection
from fsparity.native.numerics.quicksort import descending_order


def ranked(scores: Floats, params: Params) -> Selection:
    ranking = descending_order(scores)
    if params["threshold"] is not None:
        ranking = ranking[scores[ranking] > params["threshold"]]
    return Selection(ranking=ranking[: params["n_features_to_select"]], scores=scores)
