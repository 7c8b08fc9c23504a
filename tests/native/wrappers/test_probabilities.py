"""The learners' class probabilities, and the measures that are taken of them."""

from dataclasses import replace

import numpy as np
import pytest
from learner_tables import KINDS, merits, random_subsets, random_table
from sklearn.datasets import load_diabetes, load_iris
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression
from sklearn.metrics import accuracy_score, make_scorer
from sklearn.naive_bayes import GaussianNB

from fsparity import InputError, Wrapper
from fsparity.native.metrics import errors

LEARNERS = ["wrapper-c45", "wrapper-knn", "wrapper-nb"]


@pytest.mark.parametrize("method", LEARNERS)
@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize("kind", KINDS)
def test_probabilities_are_wekas(method, kind, missing):
    for seed, n_samples in enumerate([9, 40, 90]):
        setting = random_table(seed, kind, n_samples, 5, missing), method, random_subsets(seed, 5, 4)
        np.testing.assert_allclose(merits(*setting, scoring="mae"), merits(*setting, "weka", scoring="mae"), rtol=1e-13)


@pytest.mark.parametrize("method", LEARNERS)
@pytest.mark.parametrize("kind", KINDS)
def test_the_fast_way_to_accuracy_equals_the_general_one(method, kind, monkeypatch):
    setting = random_table(2, kind, 60, 5, 0.1 * (kind == "mixed")), method, random_subsets(2, 5, 6)
    fast, made = merits(*setting), errors.Metric
    monkeypatch.setattr(errors, "Metric", lambda *given, **named: replace(made(*given, **named), is_error_rate=False))
    assert merits(*setting) == fast


def test_a_scikit_learn_learner_gives_probabilities_too():
    setting = random_table(1, "continuous", 60, 2), "wrapper", random_subsets(0, 2, 2)
    without, with_features = merits(*setting, learner=DummyClassifier(), scoring="mae")
    assert -1 < without == with_features < 0


def test_a_scikit_learn_regressor_finds_the_planted_columns():
    X = np.random.default_rng(0).normal(size=(60, 5))
    selection = Wrapper(LinearRegression()).fit(X, 2 * X[:, 1] - X[:, 3]).selection_
    assert (selection.subset.tolist(), round(selection.merit, 9)) == ([1, 3], 0)


@pytest.mark.parametrize("learner", ["nb", GaussianNB()])
def test_a_scorer_measures_what_the_built_in_measure_does(learner):
    X, y = load_iris(return_X_y=True)
    own, given = (
        Wrapper(learner, scoring=each, threshold=-1).fit(X, y) for each in (None, make_scorer(accuracy_score))
    )
    assert given.subset_.tolist() == own.subset_.tolist()
    assert given.selection_.merit == pytest.approx(own.selection_.merit)


def test_scikit_learns_names_for_wekas_measures_keep_the_parity_claim():
    X, y = load_iris(return_X_y=True)
    weka = Wrapper("nb", scoring="roc_auc", backend="weka").fit(X[50:], y[50:]).selection_
    assert Wrapper("nb", scoring="auc").fit(X[50:], y[50:]).selection_.merit == weka.merit
    with pytest.raises(InputError, match="scoring='balanced_accuracy' is native only"):
        Wrapper("nb", scoring="balanced_accuracy", backend="weka").fit(X, y)


@pytest.mark.parametrize(
    ("wrapper", "message"),
    [
        (Wrapper("nb"), "wrapper-nb needs classes"),
        (Wrapper("knn", scoring="auc"), "wrapper-knn with scoring='auc' needs classes"),
        (Wrapper("knn", scoring="acuracy"), "Unknown scoring 'acuracy'. Did you mean 'accuracy'"),
        (Wrapper("c45", confidence=1e-9, target_type="classes"), "rounds to 0"),
        (Wrapper("knn", confidence=0.1), "wrapper-knn has no parameter 'confidence'"),
    ],
)
def test_a_setting_that_does_not_suit_is_named(wrapper, message):
    with pytest.raises(InputError, match=message):
        wrapper.fit(*load_diabetes(return_X_y=True))
