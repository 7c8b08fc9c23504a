"""The chi-squared statistic of each feature against the class (Liu and Setiono 1995)."""

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.core.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.discrete.class_table import class_table, margins
from fsparity.native.discrete.codes import discretise
from fsparity.native.ranker import ranked
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers

_SMALLEST_EXPECTED = 1e-6


@kernel
def _statistics(codes: Array, n_levels: Indices, labels: Indices, n_classes: int, missing_separate: bool) -> Floats:
    statistics = np.zeros(len(codes))
    for slot in range(len(codes)):
        table = class_table(codes[slot], n_levels[slot], labels, n_classes, missing_separate)
        level_totals, class_totals = margins(table)
        total = 0.0
        for count in table.ravel():
            total += count
        for level in range(len(table)):
            for label in range(n_classes):
                expected = (class_totals[label] * level_totals[level]) / total
                if expected >= _SMALLEST_EXPECTED:
                    excess = table[level, label] - expected
                    statistics[slot] += (excess * excess) / expected
    return statistics


def fit(table: Table, params: Params, workers: Workers) -> Selection:
    codes = discretise(table, workers)
    statistics = _statistics(codes.values, codes.n_levels, codes.labels, codes.n_classes, params["missing_separate"])
    return ranked(codes.by_column(statistics), params)
