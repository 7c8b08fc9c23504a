"""FCBF (Yu and Liu 2003): keep a feature unless a more relevant one predicts it as well as it predicts the class."""

import numpy as np

from fsparity.core import progress
from fsparity.core.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.discrete.codes import discretise
from fsparity.native.discrete.uncertainty import Uncertainty
from fsparity.native.numerics.quicksort import descending_order
from fsparity.native.runtime.workers import Workers

_TOLERANCE = 1e-8


def fit(table: Table, params: Params, workers: Workers) -> Selection:
    codes = discretise(table, workers)
    uncertainty = Uncertainty(codes, workers)
    relevance = uncertainty.with_class()
    remaining, selected = descending_order(relevance), []
    while len(remaining):
        leader, remaining = remaining[0], remaining[1:]
        selected.append(leader)
        slots, overlap = codes.slots[remaining], np.zeros(len(remaining))
        if codes.slots[leader] >= 0:
            varying = slots >= 0
            overlap[varying] = uncertainty.between(codes.slots[leader], slots[varying], split=table.n_features)
        own = relevance[remaining]
        remaining = remaining[(overlap <= own) & (np.abs(overlap - own) >= _TOLERANCE)]
        progress.advance("Removing redundant features", table.n_features - len(remaining), table.n_features)
    order = np.array(selected)
    if params["threshold"] is not None:
        order = order[relevance[order] > params["threshold"]]
    return Selection(subset=np.sort(order), order=order, scores=relevance)
