"""INTERACT (Zhao and Liu 2007) drops features that add too little consistency, from the least relevant up."""

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.elimination import elimination
from fsparity.native.evaluators.cfs.evaluator import CorrelationMerit
from fsparity.native.evaluators.uncertainty import Uncertainty
from fsparity.native.numerics.quicksort import ascending_order, descending_order
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing import progress
from fsparity.selections.fields import Step
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

_DEFAULT_THRESHOLD = 1e-4


def interact(uncertainty: Uncertainty, table: Table, params: Params, workers: Workers) -> Selection:
    threshold = params["threshold"] if params["threshold"] > 0 else _DEFAULT_THRESHOLD
    codes = uncertainty.codes
    variables = codes.variable_of[ascending_order(uncertainty.with_class())]
    variables = variables[variables >= 0]  # a constant feature contributes nothing
    groups, contributions = elimination(codes, variables, workers), dict.fromkeys(params["keep"] or (), 0.0)
    columns = codes.columns[variables].tolist()
    start = tuple(sorted({*columns, *contributions}))
    path = [Step(1 - groups.n_inconsistent / table.n_samples, len(start), start, ())]
    for place, column in enumerate(columns):
        inconsistency = groups.inconsistent_without(place) / table.n_samples
        contribution = inconsistency - groups.n_inconsistent / table.n_samples
        if contribution < threshold and column not in contributions:
            groups.drop(place)
            path.append(Step(1 - inconsistency, path[-1].size - 1, (), (column,)))
        else:
            contributions[column] = contribution
            groups.keep(place)
        workers.checkpoint()
        progress.advance("Removing features", place + 1, len(variables))
    subset = np.array(sorted(contributions), np.int64)
    if params["locally_predictive"]:
        subset = CorrelationMerit(codes, params, workers).finished(subset)
        return Selection(subset=subset, order=subset, path=tuple(path))
    order = subset[descending_order(np.array([contributions[kept] for kept in subset]))]
    return Selection(subset=subset, order=order, path=tuple(path))
