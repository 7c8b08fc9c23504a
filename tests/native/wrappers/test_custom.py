import numpy as np
import pytest
from learner_tables import corral, make_table, merits, random_subsets, random_table
from plain_learners import plain_merit
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from fsparity.api import dispatch
from fsparity.catalogue.wrappers import CUSTOM_WRAPPER
from fsparity.plumbing.errors import InputError


def select(table, learner, n_jobs=1, **params):
    params = CUSTOM_WRAPPER.resolve({"learner": learner, **params})
    return dispatch.run(table, CUSTOM_WRAPPER, "native", params, n_jobs=n_jobs)


def custom_merits(table, learner, subsets):
    return dispatch.merits(
        table, CUSTOM_WRAPPER, "native", CUSTOM_WRAPPER.resolve({"learner": learner}), subsets
    ).tolist()


def test_merits_come_from_the_same_folds_and_repeats():
    def gaussian(table, train, test):
        return GaussianNB().fit(table.values[train], table.labels[train]).predict(table.values[test])

    table, subsets = random_table(1, "continuous", 60, 4), random_subsets(1, 4, 2)
    assert custom_merits(table, GaussianNB(), subsets) == [
        *merits(table, "wrapper-nb", subsets[:1]),
        plain_merit(table, subsets[1], gaussian),
    ]


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_tree_finds_the_relevant_columns_and_stays_unfitted(n_jobs):
    tree = DecisionTreeClassifier(random_state=0)
    selection = select(corral(200, 6), tree, n_jobs, search="greedy", direction="backward", threshold=-1.0)
    assert (selection.subset.tolist(), selection.merit) == ([0, 1, 2, 3], 1.0)
    assert not hasattr(tree, "tree_")


def test_a_fold_with_one_class_predicts_it():
    table = make_table(np.arange(6)[:, None], [1] * 6)
    assert custom_merits(table, LogisticRegression(), [np.arange(1)]) == [1.0]


@pytest.mark.parametrize("learner", [42, StandardScaler(), LogisticRegression])
def test_anything_but_a_predictor_is_refused(learner):
    with pytest.raises(InputError, match="cannot be the learner"):
        select(corral(20, 6), learner)


def test_a_learner_that_fails_is_named_in_one_line():
    with pytest.raises(InputError, match=r"\AThe learner GaussianNB failed .*NaN.*Pipeline.*\Z"):
        select(random_table(1, "continuous", 60, 3, missing=0.2), GaussianNB())
