import numpy as np
import pytest
from sklearn.datasets import load_iris

from fsparity import InputError, select_in_folds

X, Y = load_iris(return_X_y=True)


def test_a_ranker_has_mean_ranks_of_the_whole_ranking_on_either_backend():
    native, weka = (
        select_in_folds(X, Y, "infogain", cv=5, cv_seed=3, n_features_to_select=1, backend=backend)
        for backend in ("native", "weka")
    )
    assert (native.counts, len(native.selections), native.mean_rank.sum()) == (None, 5, 10)
    assert np.array_equal(native.mean_rank, weka.mean_rank)
    np.testing.assert_allclose(native.mean_score, np.mean([each.scores for each in weka.selections], axis=0))


def test_a_subset_method_has_counts():
    folds = select_in_folds(X, Y, "cfs")
    assert (folds.counts.tolist(), folds.mean_rank) == ([0, 0, 10, 10], None)


def test_a_ranker_without_scores_has_ranks_alone():
    folds = select_in_folds(X, Y, "mrmr", cv=3)
    assert (folds.mean_rank.sum(), folds.mean_score) == (pytest.approx(10), None)


@pytest.mark.parametrize(("cv", "message"), [(1, "cv=1 is not valid"), (151, "151 folds need as many")])
def test_an_impossible_number_of_folds_is_refused(cv, message):
    with pytest.raises(InputError, match=message):
        select_in_folds(X, Y, "cfs", cv=cv)
