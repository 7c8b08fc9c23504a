"""Each feature is scored by its chi-squared statistic against the class (Liu and Setiono 1995).

In the table of the feature's levels by the classes, sum (observed - expected)² / expected, where a cell expects its
row's total times its column's, over all rows. Weka leaves out cells that expect less than 1e-6.
"""

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.class_table import ClassCounts, Counted, class_tables, scores_of
from fsparity.native.numerics.sums import sums_by
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Floats

SMALLEST_EXPECTED = 1e-6


def chi_squared(table: Counted, params: Params, workers: Workers) -> Floats:
    return scores_of(table, lambda counted: statistics(counted, params["missing_separate"]))


@with_twin
def statistics(counted: ClassCounts, missing_separate: bool) -> Floats:
    observed, features, level_totals, class_totals = class_tables(counted, missing_separate)
    totals = sums_by(features, observed, len(class_totals))
    expected = (class_totals[features] * level_totals[:, None]) / totals[features, None]
    terms = np.where(expected >= SMALLEST_EXPECTED, np.square(observed - expected) / expected, 0.0)
    return sums_by(features, terms, len(class_totals))
