"""With row weights, every learner and measure gives Weka's merit to the last bit, as that bit decides ties."""

from dataclasses import replace

import numpy as np
import pytest
from learner_tables import merits

from fsparity import read_table

SUBSETS = [np.array(columns, np.int64) for columns in ([], [0], [1, 4], [2, 6, 11], range(16))]


@pytest.mark.parametrize("scoring", ["accuracy", "rmse", "mae", "f-meas", "auc", "auprc"])
@pytest.mark.parametrize("learner", ["c45", "knn", "nb"])
def test_merits_are_wekas(learner, scoring, weka_samples):
    table, method = read_table(weka_samples / "labor.arff"), f"wrapper-{learner}"
    table = replace(table, weights=np.random.default_rng(0).choice([0, 0.1, 0.7, 1, 2.3], table.n_samples))
    ours, theirs = (merits(table, method, SUBSETS, backend, scoring=scoring) for backend in ("native", "weka"))
    np.testing.assert_array_equal(ours, theirs)
