"""The model "knn" finds the very rows that scikit-learn's own search does, and so gives the same scores."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors

import fsparity
from fsparity.scikit import neighbours
from fsparity.scikit.models import make_model

TABLES = {
    "continuous": lambda rng, shape: rng.normal(size=shape),
    "some ties": lambda rng, shape: rng.normal(size=shape).round(1),
    "bits": lambda rng, shape: rng.integers(2, size=shape) * 0.7,
    "nearly tied": lambda rng, shape: rng.integers(2, size=shape) + rng.normal(0, 1e-7, size=shape),
    "far from 0": lambda rng, shape: rng.normal(300, size=shape),
    "heavy tails": lambda rng, shape: rng.standard_cauchy(shape) ** 3,
    "tiny": lambda rng, shape: rng.normal(0, 1e-22, size=shape),
    "huge": lambda rng, shape: rng.normal(0, 1e30, size=shape),
}


@pytest.mark.parametrize("n_columns", [1, 4, 15, 16])
@pytest.mark.parametrize("kind", TABLES)
def test_the_rows_are_those_of_scikit_learn(kind, n_columns):
    seen, queries = np.split(TABLES[kind](np.random.default_rng(0), (2400, n_columns)), [2100])
    expected = NearestNeighbors().fit(seen).kneighbors(queries, return_distance=False)
    assert neighbours.nearest_rows(seen, queries, 5).tolist() == expected.tolist()


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_predictions_are_the_same_and_dense_numbers_need_no_other_search(form, monkeypatch):
    rng = np.random.default_rng(0)
    seen, unseen, y = form(rng.normal(size=(2100, 10))), form(rng.normal(size=(300, 10))), rng.normal(size=2100)
    if form is np.asarray:
        monkeypatch.delattr(neighbours, "_own_search")
    for_classes, for_numbers = (make_model("knn", n_classes, False, 0)[1] for n_classes in (2, 0))
    shares = KNeighborsClassifier().fit(seen, y > 0).predict_proba(unseen)
    assert for_classes.fit(seen, y > 0).predict_proba(unseen).tolist() == shares.tolist()
    means = KNeighborsRegressor().fit(seen, y).predict(unseen)
    assert for_numbers.fit(seen, y).predict(unseen).tolist() == means.tolist()


def test_an_evaluation_is_the_same(monkeypatch):
    monkeypatch.setattr(neighbours, "_FEWEST_ROWS", 256)
    rng = np.random.default_rng(0)
    X = np.column_stack((rng.integers(2, size=1200), rng.normal(size=(1200, 4)).round(1)))
    y = X.sum(axis=1) + rng.normal(size=1200) > 0
    ours, theirs = (fsparity.evaluate(X, y, "infogain", model=each, cv=2) for each in ("knn", KNeighborsClassifier()))
    assert (ours.score, ours.standard_error) == (theirs.score, theirs.standard_error)
