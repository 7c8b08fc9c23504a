import numpy as np
import pytest
from sklearn.feature_selection import f_classif
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from fsparity import Table
from fsparity.measures.svm_error import _encode, count_mistakes, stratified_folds
from fsparity.study.measures import kept_by_ranker, svm_error

pytestmark = pytest.mark.filterwarnings("error")


def table(values, labels, **fields):
    return Table(np.asarray(values, float), np.asarray(labels, np.int64), ("a", "b", "c"), **fields)


def everything(train):
    return np.arange(train.n_features)


def test_a_ranker_keeps_a_tenth_and_at_least_two():
    assert [kept_by_ranker(m) for m in (1, 8, 20, 41, 2000)] == [1, 2, 2, 5, 200]


@pytest.mark.parametrize("n_classes", [2, 3])
def test_agrees_with_a_plain_pipeline_despite_merged_rows(n_classes):
    rng = np.random.default_rng(0)
    labels = rng.integers(n_classes, size=400)
    values = np.round(labels[:, None] + rng.normal(size=(400, 2))) * [1, 1000]
    folds = [(np.flatnonzero(~held), np.flatnonzero(held)) for held in stratified_folds(labels, 7)]
    plain = cross_val_predict(make_pipeline(MinMaxScaler(), SVC(kernel="linear")), values, labels, cv=folds)
    assert svm_error(table(values, labels), everything, 7) == pytest.approx(np.mean(plain != labels), abs=0.01)


def test_selecting_first_finds_signal_in_pure_noise():
    noise = table(np.random.default_rng(0).normal(size=(20, 2000)), np.arange(20) % 2)

    def top_tenth(train):
        return np.argsort(-f_classif(train.values, train.labels)[0])[:200]

    assert svm_error(noise, top_tenth, 0, select_first=True) == 0
    assert svm_error(noise, top_tenth, 0) >= 0.3


def test_with_nothing_to_go_by_the_majority_wins():
    lopsided = table(np.arange(20)[:, None], [0] * 15 + [1] * 5)
    assert svm_error(lopsided, lambda _: np.array([], np.int64), 0) == 0.25
    assert svm_error(table(np.ones((20, 1)), lopsided.labels), everything, 0) == 0.25
    assert svm_error(table([[0], [1]], [0, 1]), everything, 0) == 1


def test_nominal_and_missing_values():
    codes = np.arange(90) % 3
    values = np.column_stack([codes, np.where(np.arange(90) % 7, np.arange(90), np.nan), np.full(90, np.nan)])
    assert svm_error(table(values, codes == 1, levels={0: ("x", "y", "z")}), everything, 0) == 0
    assert svm_error(table(values, codes == 1), everything, 0) > 0.3


def test_folds_are_stratified():
    labels = np.array([0] * 40 + [1] * 10 + [2])
    folds = stratified_folds(labels, 0)
    assert (np.sum(folds, axis=0) == 1).all()
    assert all(np.bincount(labels[fold])[:2].tolist() == [8, 2] for fold in folds)


def test_a_fold_on_which_merged_rows_never_converge(shared_data):
    with np.load(shared_data / "kdd-svm-fold.npz") as saved:
        X, y, held_out = saved["X"], saved["y"], saved["held_out"]
    table = Table(X.astype(float), y.astype(np.int64), tuple(map(str, range(y.max() + 1))))
    inputs = _encode(table, np.arange(10), ~held_out)
    plain = SVC(kernel="linear").fit(inputs[~held_out], y[~held_out]).predict(inputs[held_out])
    assert count_mistakes(table, np.arange(10), held_out) == np.count_nonzero(plain != y[held_out])
