"""Information gain (Quinlan 1986): how many bits a feature reveals about the class."""

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.core.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.discrete.class_table import class_table, margins
from fsparity.native.discrete.codes import discretise
from fsparity.native.numerics.logarithm import LN2, xlogx_of
from fsparity.native.ranker import ranked
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers


@kernel
def _gains(
    codes: Array, n_levels: Indices, labels: Indices, n_classes: int, missing_separate: bool, xlogx: Floats
) -> Floats:
    gains = np.empty(len(codes))
    for slot in range(len(codes)):
        table = class_table(codes[slot], n_levels[slot], labels, n_classes, missing_separate)
        level_totals, class_totals = margins(table)
        summed, total = 0.0, 0.0
        for count in class_totals:
            summed += xlogx_of(count, xlogx)
            total += count
        class_entropy = (xlogx_of(total, xlogx) - summed) / (total * LN2)
        summed, total = 0.0, 0.0
        for level in range(len(table)):
            for label in range(n_classes):
                summed += xlogx_of(table[level, label], xlogx)
            summed -= xlogx_of(level_totals[level], xlogx)
            total += level_totals[level]
        gains[slot] = class_entropy - -summed / (total * LN2)
    return gains


def fit(table: Table, params: Params, workers: Workers) -> Selection:
    codes = discretise(table, workers)
    gains = _gains(codes.values, codes.n_levels, codes.labels, codes.n_classes, params["missing_separate"], codes.xlogx)
    return ranked(codes.by_column(gains), params)
