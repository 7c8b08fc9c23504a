"""Each case once gave a score that was too high, too low, or of another thing than was asked."""

import itertools
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn import model_selection as splitters
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, make_scorer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fsparity
from fsparity import InputError, evaluate
from fsparity.catalogue.models import MODELS
from fsparity.evaluation.copies import copies_in
from fsparity.scikit.splits import folds_of
from fsparity.tabular.table import Table

pytestmark = pytest.mark.filterwarnings("ignore::fsparity.InputWarning")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def weak(rng, n_rows=200, share=0.5):
    y = (rng.random(n_rows) < share).astype(int)
    return rng.normal(size=(n_rows, 3)) + np.outer(y, [1.2, 0.5, 0]), y


def of_all(X, y, **options):
    return evaluate(X, y, "correlation", sizes=[X.shape[1]], **options)


def by_scikit_learn(X, y, model=None, **options):
    return splitters.cross_val_score(make_pipeline(StandardScaler(), model or LogisticRegression()), X, y, **options)


@pytest.mark.parametrize("cv", [5, splitters.KFold(5, shuffle=True, random_state=0)], ids=["folds", "splitter"])
@pytest.mark.parametrize("kind", ["numbers", "bits", "sparse"])
def test_copied_noise_scores_as_chance(rng, cv, kind):
    X = rng.normal(size=(100, 10)) if kind == "numbers" else rng.integers(2, size=(100, 10)) * 1.0
    X, y = np.tile(X, (3, 1)), np.tile(rng.integers(2, size=100), 3)
    result = of_all(sparse.csr_array(X) if kind == "sparse" else X, y, model="tree", cv=cv)
    assert result.score < 0.65
    assert result.n_copies >= 200


def test_rows_that_agree_by_chance_are_no_copies(rng):
    digits = rng.integers(2, size=(10, 7))[rng.integers(10, size=600)] ^ (rng.random((600, 7)) < 0.1)
    design = np.tile([*itertools.product((0, 1), repeat=4)], (5, 1))
    for X in (digits, design, rng.integers(300, size=(900, 1))):
        assert copies_in(Table(X * 1.0, np.zeros(len(X), int), ("a", "b"))) is None


def visits(rng, name="patient", alike=False):
    subject = np.repeat(np.arange(40), 5)
    X = pd.DataFrame(rng.normal(size=(200, 3)) + alike * 5 * rng.normal(size=(40, 3))[subject], columns=[*"abc"])
    return X.assign(**{name: [f"p{each}" for each in subject]}), subject % 2


@pytest.mark.parametrize("name", ["patient", "Subject ID", "mouse"])
def test_a_column_of_subjects_groups_the_folds_and_is_no_feature(rng, name):
    result = evaluate(*visits(rng, name), "infogain", cv=4)
    assert (name in result.selected, result.n_groups, result.score < 0.65) == (False, 40, True)
    assert [mend.columns for mend in result.selection.mended] == [(name,)]


def test_a_column_that_may_hold_subjects_stops_the_evaluation(rng):
    with pytest.raises(InputError, match="--groups 'who'"):
        evaluate(*visits(rng, "who", alike=True), "infogain")
    with pytest.raises(InputError, match="--groups 'patient'"):
        evaluate(*visits(rng), "infogain", cv=splitters.KFold(4))
    assert evaluate(*visits(rng), "infogain", cv=4, sizes=[1], use=["patient"]).selected == ["patient"]


@pytest.mark.parametrize(
    "cv",
    [
        splitters.RepeatedStratifiedKFold(n_splits=5, n_repeats=10, random_state=0),
        splitters.ShuffleSplit(40, test_size=0.25, random_state=0),
    ],
    ids=["repeated", "shuffled"],
)
def test_more_splits_of_the_same_rows_do_not_shrink_the_error(rng, cv):
    X, y = weak(rng)
    result = of_all(X, y, cv=cv, scoring="accuracy", model=LogisticRegression())
    assert result.score == pytest.approx(by_scikit_learn(X, y, cv=cv).mean())
    assert result.standard_error == pytest.approx(np.sqrt(result.score * (1 - result.score) / 200), rel=0.35)


@pytest.mark.parametrize("n_groups", [60, 3000])
def test_grouped_folds_are_stratified_and_follow_the_seed(n_groups):
    groups = np.repeat(np.arange(n_groups), 2)
    table = Table(np.zeros((len(groups), 1)), (groups < n_groups // 6) * 1, ("a", "b"), groups=groups)
    folds = [folds_of(table, 5, seed) for seed in range(2)]
    assert [table.labels[test].mean() for _, test in folds[0]] == pytest.approx([1 / 6] * 5, abs=0.01)
    assert not any(np.isin(groups[test], groups[train]).any() for train, test in folds[0])
    assert folds[0][0].test.tolist() != folds[1][0].test.tolist()


@pytest.mark.parametrize("model", ["logistic", "nb", "knn"])
def test_a_class_that_follows_from_one_of_many_levels_is_found(rng, model):
    level = rng.permutation(np.repeat(np.arange(300), 8))
    X = pd.DataFrame({"product": [f"c{each}" for each in level], "noise": rng.normal(size=len(level))})
    assert evaluate(X, rng.integers(2, size=300)[level], "infogain", sizes=[1], cv=4, model=model).score > 0.99


@pytest.mark.parametrize("n_levels", [60, 1000])
def test_a_noise_column_of_many_levels_does_not_ruin_naive_bayes(rng, n_levels):
    X, y = weak(rng, 2 * n_levels + 400)
    noisy = pd.DataFrame(X).assign(code=[f"c{each}" for each in rng.integers(n_levels, size=len(y))])
    assert of_all(noisy, y, model="nb", cv=4).score == pytest.approx(of_all(X, y, model="nb", cv=4).score, abs=0.03)


@pytest.mark.parametrize(("labels", "positive"), [((1, 2), 1), ((1, 2), 2), (("yes", "no"), "yes"), (("1", "2"), "1")])
def test_scorers_and_models_get_the_users_labels(rng, labels, positive):
    X, y = weak(rng, share=0.3)
    y, split = np.array(labels)[y], [(np.arange(120), np.arange(120, 200))]
    weights = None if positive == "1" else {positive: 4}  # scikit-learn itself reads such a key as a number
    model, scoring = LogisticRegression(class_weight=weights), make_scorer(f1_score, pos_label=positive)
    (expected,) = by_scikit_learn(X, y, model, cv=split, scoring=scoring)
    assert of_all(X, y, model=model, scoring=scoring, cv=split).score == pytest.approx(expected)


@pytest.mark.parametrize("model", MODELS)
def test_every_named_model_classifies_uneven_classes(rng, model):
    X, y = weak(rng, share=0.3)
    assert of_all(X + 3 * y[:, None], np.where(y, "ill", "well"), model=model, cv=2).score > 0.9


def test_f1_counts_the_class_1_as_in_scikit_learn(rng):
    X, y = weak(rng, share=0.3)
    split = [(np.arange(120), np.arange(120, 200))]
    (expected,) = by_scikit_learn(X, y + 1, cv=split, scoring="f1")
    assert of_all(X, y + 1, model=LogisticRegression(), scoring="f1", cv=split).score == pytest.approx(expected)


def test_pandas_output_and_threads_change_nothing(rng):
    X, y = weak(rng)
    expected, filters = of_all(X, X[:, 0] + y, cv=3, model="svm").score, list(warnings.filters)
    with config_context(transform_output="pandas"):
        assert of_all(X, X[:, 0] + y, cv=3, model="svm", n_jobs=2).score == expected
    assert warnings.filters == filters


@pytest.mark.parametrize("as_frame", [False, True])
def test_test_rows_give_the_score_and_change_no_choice(rng, as_frame):
    X, y = weak(rng, 300)
    X = pd.DataFrame(X, columns=[*"abc"]) if as_frame else X
    options = {"sizes": [1, 2], "cv": 3, "model": LogisticRegression(), "scoring": "roc_auc"}
    test = X[200:][[*"cba"]] if as_frame else X[200:]
    alone, result = (evaluate(X[:200], y[:200], "correlation", test=t, **options) for t in (None, (test, y[200:])))
    kept, split = np.asarray(X)[:, result.selection.columns], [(np.arange(200), np.arange(200, 300))]
    assert result.score == pytest.approx(by_scikit_learn(kept, y, cv=split, scoring="roc_auc")[0])
    assert (result.selected, result.cv_score, result.test.n_rows) == (alone.selected, alone.score, 100)
    assert 0.02 < result.standard_error < 0.1


def test_test_rows_that_were_trained_on_are_not_scored(rng):
    X, y = weak(rng)
    assert of_all(X[:150], y[:150], cv=3, test=(X[100:], y[100:])).test[-2:] == (50, 50)
    with pytest.raises(InputError, match="Every test row is a copy"):
        of_all(X, y, test=(X, y))


def test_folds_in_time_order_train_only_on_the_past(rng):
    X, y = weak(rng, 240)
    options = {"model": LogisticRegression(), "scoring": "accuracy"}
    expected = by_scikit_learn(X, y, cv=splitters.TimeSeriesSplit(5)).mean()
    order = rng.permutation(240)
    dated = pd.DataFrame(X).assign(day=pd.date_range("2020-01-01", periods=240)).iloc[order]
    by_column = evaluate(dated, y[order], "correlation", sizes=[3], time_order="day", **options)
    assert (by_column.score, "day" in by_column.selected) == (pytest.approx(expected), False)
    assert of_all(X, y, time_order=True, **options).score == pytest.approx(expected)


def test_selector_objects_enter_beside_methods(rng):
    X, y = weak(rng)
    cv, options = splitters.StratifiedKFold(4), {"model": LogisticRegression(), "scoring": "accuracy"}
    result = evaluate(X, y, [SelectKBest(k=1), fsparity.ReliefF(2, n_neighbors=3), fsparity.CFS()], cv=cv, **options)
    pipeline = make_pipeline(SelectKBest(k=1), StandardScaler(), LogisticRegression())
    assert [method.name for method in result.methods] == ["SelectKBest", "relieff", "cfs"]
    assert result.methods[0].score == pytest.approx(splitters.cross_val_score(pipeline, X, y, cv=cv).mean())
    named = evaluate(X, y, "relieff", n_features_to_select=2, n_neighbors=3, cv=cv, **options)
    assert result.methods[1].score == named.score


def test_the_range_of_sizes_holds_all_that_the_curve_cannot_tell_apart(rng):
    result = evaluate(*weak(rng, 80), "correlation", cv=4)
    assert (len(result.selected), result.best.size_range) == (2, (2, 3))
    assert repr(result).splitlines()[1:3] == [
        "The data cannot tell counts from 2 to 3 apart.",
        f"Score to report: balanced_accuracy {result.score:.3f} ± {result.standard_error:.3f} on new rows.",
    ]
