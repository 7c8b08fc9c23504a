"""These settings of ClassifierSubsetEval are not drawn by parity, or only seldom."""

import numpy as np
import pytest
from literal import assert_parity

from fsparity import read_table


@pytest.mark.parametrize("learner", ["c45", "knn", "nb"])
def test_a_greedy_ranking_on_held_out_rows(learner, weka_samples):
    table = read_table(weka_samples / "labor.arff")
    assert_parity(table, method=f"classifier-subset-{learner}", search="greedy", full_ranking=True, train_percent=66)


@pytest.mark.parametrize("scoring", ["accuracy", "rmse", "f-meas", "auc"])
@pytest.mark.parametrize("learner", ["c45", "knn", "nb"])
def test_a_split_that_leaves_no_row_to_train_on(learner, scoring):
    X, y = np.arange(18.0).reshape(9, 2) % 5, np.arange(9) % 3
    assert_parity(X, y, f"classifier-subset-{learner}", train_percent=10, scoring=scoring)
