"""Starts the search that a method's parameters ask for."""

import numpy as np

from fsparity.core.arrays import Indices
from fsparity.core.parameters import Params
from fsparity.native.search.best_first import best_first
from fsparity.native.search.evaluator import SubsetEvaluator
from fsparity.native.search.greedy import greedy_stepwise


def search(evaluator: SubsetEvaluator, params: Params) -> Indices:
    """The best subset found, ascending."""
    direction = params["direction"]
    start = np.arange(evaluator.n_features if direction == "backward" else 0, dtype=np.int64)
    if params["search"] == "greedy":
        return greedy_stepwise(evaluator, start, direction == "forward", params["conservative"])
    return best_first(evaluator, start, direction, params["stale_limit"])
