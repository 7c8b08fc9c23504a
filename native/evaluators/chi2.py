"""The chi-squared statistic of each feature against the class (Liu and Setiono 1995).

In the table of the feature's levels by the classes, sum (observed - expected)² / expected, where a cell expects its
row's total times its column's, over all rows. Weka leaves out cells that expect less than 1e-6.
"""

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.core.model.parameters import Params
from fsparity.native.counting.class_table import class_table, margins
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.jit import kernel, routine
from fsparity.native.runtime.workers import Workers

_SMALLEST_EXPECTED = 1e-6


def chi_squared(codes: Codes, params: Params, workers: Workers) -> Floats:
    return codes.by_column(
        _statistics(codes.values, codes.n_levels, codes.labels, codes.n_classes, params["missing_separate"])
    )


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
def _statistics(codes: Array, n_levels: Indices, labels: Indices, n_classes: int, missing_separate: bool) -> Floats:
    """For each variable of `codes`, which is variables by rows."""
    statistics = np.empty(len(codes))
    for variable in range(len(codes)):
        table = class_table(codes[variable], n_levels[variable], labels, n_classes, missing_separate)
        statistics[variable] = _statistic(table)
    return statistics
