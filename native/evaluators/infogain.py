"""Information gain (Quinlan 1986): how many bits a feature reveals about the class.

It is H(class) - H(class | feature), from the table of the feature's levels by the classes.
"""

import numpy as np

from fsparity.core.arrays import Floats
from fsparity.core.model.parameters import Params
from fsparity.native.counting.class_table import ClassCounts, Counted, class_table, margins, scores_of
from fsparity.native.numerics.logarithm import LN2, xlogx_of
from fsparity.native.runtime.jit import kernel, routine
from fsparity.native.runtime.workers import Workers


def information_gain(table: Counted, params: Params, workers: Workers) -> Floats:
    return scores_of(table, lambda counted: _gains(counted, params["missing_separate"], table.xlogx))


@routine
def _gain(table: Floats, xlogx: Floats) -> float:
    level_totals, class_totals = margins(table)
    summed, total = 0.0, 0.0
    for count in class_totals:
        summed += xlogx_of(count, xlogx)
        total += count
    class_entropy = (xlogx_of(total, xlogx) - summed) / (total * LN2)
    summed, total = 0.0, 0.0
    for level in range(len(level_totals)):
        for label in range(len(class_totals)):
            summed += xlogx_of(table[level, label], xlogx)
        summed -= xlogx_of(level_totals[level], xlogx)
        total += level_totals[level]
    conditional_entropy = -summed / (total * LN2)
    return class_entropy - conditional_entropy


@kernel
def _gains(counted: ClassCounts, missing_separate: bool, xlogx: Floats) -> Floats:
    scores = np.empty(len(counted.starts) - 1)
    for feature in range(len(scores)):
        scores[feature] = _gain(class_table(counted, feature, missing_separate), xlogx)
    return scores
