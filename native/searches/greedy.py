"""Weka's GreedyStepwise: make the best single change until none helps."""

import numpy as np

from fsparity.core.model.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.subsets import (
    SubsetEvaluator,
    children,
    flipped,
    report_searching,
    selection_of,
    start_of,
)


def greedy_stepwise(evaluator: SubsetEvaluator, table: Table, params: Params, workers: Workers) -> Selection:
    members, adding = start_of(evaluator, params), params["direction"] == "forward"
    merit = evaluator.merit(members)
    accepts_ties = params["conservative"] or not adding
    while True:
        columns, merits = children(evaluator, members, adding)
        passing = merits >= merit if accepts_ties else merits > merit
        if not passing.any():
            return selection_of(evaluator, members)
        merit = merits[passing].max()
        leaders = np.flatnonzero(merits == merit)
        members = flipped(members, columns[leaders[-1 if accepts_ties else 0]])
        report_searching()
