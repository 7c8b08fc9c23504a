"""FCBF (Yu and Liu 2003) keeps a feature unless a more relevant one predicts it as well as it predicts the class."""

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.evaluators.uncertainty import Uncertainty
from fsparity.native.numerics.quicksort import descending_order
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.trace import Redundancy, record
from fsparity.plumbing import progress
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

_TOLERANCE = 1e-8


def fcbf(uncertainty: Uncertainty, table: Table, params: Params, workers: Workers) -> Selection:
    codes, relevance = uncertainty.codes, uncertainty.with_class()
    remaining, selected = descending_order(relevance), []
    is_kept = np.zeros(table.n_features, bool)
    is_kept[list(params["keep"] or ())] = True
    while len(remaining):
        leader, remaining = remaining[0], remaining[1:]
        selected.append(leader)
        variables, overlap = codes.variable_of[remaining], np.zeros(len(remaining))
        if codes.variable_of[leader] >= 0:
            varying = variables >= 0
            overlap[varying] = uncertainty.between(
                codes.variable_of[leader], variables[varying], split=table.n_features
            )
        own = relevance[remaining]
        stays = ((overlap <= own) & (np.abs(overlap - own) >= _TOLERANCE)) | is_kept[remaining]
        record(Redundancy(int(leader), remaining[~stays], overlap[~stays]))
        remaining = remaining[stays]
        progress.advance("Removing redundant features", table.n_features - len(remaining), table.n_features)
    order = np.array(selected)
    if params["threshold"] is not None:
        order = order[(relevance[order] > params["threshold"]) | is_kept[order]]
    return Selection(subset=np.sort(order), order=order, scores=relevance)
