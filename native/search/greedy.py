"""Weka's GreedyStepwise: make the best single change until none helps."""

import numpy as np

from fsparity.core.arrays import Indices
from fsparity.native.search.evaluator import SubsetEvaluator, children, flipped, report_searching


def greedy_stepwise(evaluator: SubsetEvaluator, start: Indices, adding: bool, conservative: bool) -> Indices:
    members, merit = start, evaluator.merit(start)
    accepts_ties = conservative or not adding
    while True:
        columns, merits = children(evaluator, members, adding)
        passing = merits >= merit if accepts_ties else merits > merit
        if not passing.any():
            return members
        merit = merits[passing].max()
        leaders = np.flatnonzero(merits == merit)
        members = flipped(members, columns[leaders[-1 if accepts_ties else 0]])
        report_searching()
