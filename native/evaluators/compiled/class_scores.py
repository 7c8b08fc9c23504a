"""These kernels compute information gain and chi-squared, one table at a time."""

import numpy as np

from fsparity.native.counting.class_table import ClassCounts
from fsparity.native.counting.compiled.class_table import class_table, margins
from fsparity.native.evaluators import chi2, infogain
from fsparity.native.evaluators.chi2 import SMALLEST_EXPECTED
from fsparity.native.numerics.logarithm import LN2, xlogx_of
from fsparity.native.runtime.jit import kernel, routine
from fsparity.plumbing.arrays import Floats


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


@infogain.gains.twin
@kernel
def gains(counted: ClassCounts, missing_separate: bool, xlogx: Floats) -> Floats:
    scores = np.empty(len(counted.starts) - 1)
    for feature in range(len(scores)):
        scores[feature] = _gain(class_table(counted, feature, missing_separate), xlogx)
    return scores


@routine
def _statistic(table: Floats) -> float:
    level_totals, class_totals = margins(table)
    total = statistic = 0.0
    for count in table.ravel():
        total += count
    for level in range(len(level_totals)):
        for label in range(len(class_totals)):
            expected = (class_totals[label] * level_totals[level]) / total
            if expected >= SMALLEST_EXPECTED:
                excess = table[level, label] - expected
                statistic += (excess * excess) / expected
    return statistic


@chi2.statistics.twin
@kernel
def statistics(counted: ClassCounts, missing_separate: bool) -> Floats:
    scores = np.empty(len(counted.starts) - 1)
    for feature in range(len(scores)):
        scores[feature] = _statistic(class_table(counted, feature, missing_separate))
    return scores
