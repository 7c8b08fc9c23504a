"""Information gain (Quinlan 1986): how many bits a feature reveals about the class.

It is H(class) - H(class | feature), from the table of the feature's levels by the classes.
"""

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.core.model.parameters import Params
from fsparity.native.counting.class_table import class_table, margins
from fsparity.native.numerics.logarithm import LN2, xlogx_of
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.jit import kernel, routine
from fsparity.native.runtime.workers import Workers


def information_gain(codes: Codes, params: Params, workers: Workers) -> Floats:
    return codes.by_column(
        _gains(codes.values, codes.n_levels, codes.labels, codes.n_classes, params["missing_separate"], codes.xlogx)
    )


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
def _gains(
    codes: Array, n_levels: Indices, labels: Indices, n_classes: int, missing_separate: bool, xlogx: Floats
) -> Floats:
    """For each variable of `codes`, which is variables by rows."""
    gains = np.empty(len(codes))
    for variable in range(len(codes)):
        table = class_table(codes[variable], n_levels[variable], labels, n_classes, missing_separate)
        gains[variable] = _gain(table, xlogx)
    return gains
