"""Information gain (Quinlan 1986) is the number of bits that a feature reveals about the class.

It is H(class) - H(class | feature), from the table of the feature's levels by the classes.
"""

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.class_table import ClassCounts, Counted, class_tables, scores_of
from fsparity.native.numerics.logarithm import LN2, xlogx_of_all
from fsparity.native.numerics.sums import ordered_sums, sums_by
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Floats


def information_gain(table: Counted, params: Params, workers: Workers) -> Floats:
    return scores_of(table, lambda counted: gains(counted, params["missing_separate"], table.xlogx))


@with_twin
def gains(counted: ClassCounts, missing_separate: bool, xlogx: Floats) -> Floats:
    counts, features, level_totals, class_totals = class_tables(counted, missing_separate)
    total, summed = ordered_sums(class_totals, axis=1), ordered_sums(xlogx_of_all(class_totals, xlogx), axis=1)
    class_entropy = (xlogx_of_all(total, xlogx) - summed) / (total * LN2)
    terms = np.column_stack((xlogx_of_all(counts, xlogx), -xlogx_of_all(level_totals, xlogx)))
    summed, total = sums_by(features, terms, len(total)), sums_by(features, level_totals, len(total))
    conditional_entropy = -summed / (total * LN2)
    return np.asarray(class_entropy - conditional_entropy)
