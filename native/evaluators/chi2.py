"""The chi-squared statistic of each feature against the class (Liu and Setiono 1995).

In the table of the feature's levels by the classes, sum (observed - expected)² / expected, where a cell expects its
row's total times its column's, over all rows. Weka leaves out cells that expect less than 1e-6.
"""

import numpy as np

from fsparity.core.arrays import Floats
from fsparity.core.model.parameters import Params
from fsparity.native.counting.class_table import ClassCounts, Counted, class_table, margins, scores_of
from fsparity.native.runtime.jit import kernel, routine
from fsparity.native.runtime.workers import Workers

_SMALLEST_EXPECTED = 1e-6


def chi_squared(table: Counted, params: Params, workers: Workers) -> Floats:
    return scores_of(table, lambda counted: _statistics(counted, params["missing_separate"]))


@routine
def _statistic(table: Floats) -> float:
    level_totals, class_totals = margins(table)
    total = statistic = 0.0
    for count in table.ravel():
        total += count
    for level in range(len(level_totals)):
        for label in range(len(class_totals)):
            expected = (class_totals[label] * level_totals[level]) / total
            if expected >= _SMALLEST_EXPECTED:
                excess = table[level, label] - expected
                statistic += (excess * excess) / expected
    return statistic


@kernel
def _statistics(counted: ClassCounts, missing_separate: bool) -> Floats:
    scores = np.empty(len(counted.starts) - 1)
    for feature in range(len(scores)):
        scores[feature] = _statistic(class_table(counted, feature, missing_separate))
    return scores
