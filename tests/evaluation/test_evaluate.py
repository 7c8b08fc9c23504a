import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fsparity
from fsparity import InputError, InputWarning, evaluate
from fsparity.api import dispatch
from fsparity.study.measures import nogueira_index

ignoring_cautions = pytest.mark.filterwarnings("ignore::fsparity.InputWarning")


def planted(n_samples=90, n_features=8, seed=0):
    """The first two columns each tell some of the class."""
    rng = np.random.default_rng(seed)
    y = np.arange(n_samples) % 2
    X = rng.normal(size=(n_samples, n_features))
    X[:, :2] += 2.0 * y[:, None]
    return X, y


@ignoring_cautions
def test_pure_noise_scores_as_chance_though_its_curve_does_not():
    results = [
        evaluate(np.random.default_rng(seed).normal(size=(60, 3000)), np.arange(60) % 2, "correlation", cv=4)
        for seed in range(6)
    ]
    score = np.mean([result.score for result in results])
    assert {result.chance for result in results} == {0.5}
    assert score == pytest.approx(0.5, abs=0.06)
    assert np.mean([result.best.curve.max() for result in results]) > score + 0.04


def test_a_score_near_chance_is_doubted():
    with pytest.warns(InputWarning, match="chance"):
        evaluate(np.random.default_rng(1).normal(size=(60, 30)), np.arange(60) % 2, "correlation", cv=3, sizes=[5])


@pytest.mark.parametrize(
    ("scoring", "response"), [("accuracy", "predict"), ("neg_log_loss", "predict_proba"), ("roc_auc", "predict_proba")]
)
def test_one_size_scores_as_a_scikit_learn_pipeline_does(scoring, response):
    X, y = planted(n_features=30)
    folds = StratifiedKFold(4)
    pipeline = make_pipeline(fsparity.ReliefF(n_features_to_select=3), StandardScaler(), LogisticRegression())
    predicted = cross_val_predict(pipeline, X, y, cv=folds, method=response)
    scorer = get_scorer(scoring)
    expected = scorer._sign * scorer._score_func(y, predicted if predicted.ndim == 1 else predicted[:, 1])
    result = evaluate(X, y, "relieff", sizes=[3], cv=folds, model=LogisticRegression(), scoring=scoring)
    assert result.score == pytest.approx(expected, abs=1e-6)


def test_it_recommends_the_fewest_within_one_standard_error():
    result = evaluate(*planted(200), "correlation", cv=5)
    best, top = result.best, result.best.curve.argmax()
    assert best.sizes.tolist() == [*range(1, 9)]
    assert len(result.selected) == best.sizes[best.curve >= best.curve[top] - best.curve_error[top]][0]
    assert sorted(result.selected) == sorted(best.consensus) == ["x0", "x1"]
    assert best.curve[-1] == result.all_features
    assert result.score > 0.85


def test_frequency_rank_and_stability_are_those_of_the_folds():
    X, y = planted()
    splits = list(KFold(4).split(X))
    rankings = [fsparity.select(X[train], y[train], "relieff").ranking for train, _ in splits]
    best = evaluate(X, y, "relieff", cv=splits, sizes=[4]).best
    ranks = np.argsort(rankings) + 1
    assert best.mean_rank.tolist() == ranks.mean(axis=0).tolist()
    assert best.frequency.tolist() == (ranks <= 4).mean(axis=0).tolist()
    assert best.stability == nogueira_index([ranking[:4] for ranking in rankings], 8)


def test_a_fold_is_ranked_once_for_all_sizes(monkeypatch):
    rows, run = [], dispatch.run
    monkeypatch.setattr(dispatch, "run", lambda table, *a, **k: rows.append(table.n_samples) or run(table, *a, **k))
    evaluate(*planted(100), "infogain", cv=2)
    assert sorted(rows) == [40] * 10 + [50] * 2 + [100]


@ignoring_cautions
def test_groups_stop_a_model_from_recognising_patients():
    rng = np.random.default_rng(0)
    patient = np.repeat(np.arange(40), 4)
    X, y = rng.normal(size=(40, 10))[patient] + 0.01 * rng.normal(size=(160, 10)), patient % 2
    options = {"model": "tree", "cv": 5, "sizes": [5]}
    assert evaluate(X, y, "relieff", **options).score > 0.85
    grouped = evaluate(X, y, "relieff", groups=patient, **options)
    assert (grouped.score < 0.7, grouped.n_groups) == (True, 40)


def test_a_rare_class_counts_as_much_as_the_common_one():
    rng = np.random.default_rng(0)
    y = np.where(np.arange(200) < 6, "ill", "well")
    X = rng.normal(size=(200, 4)) + np.outer(y == "ill", [3, 0, 0, 0])
    result = evaluate(X, y, "correlation", sizes=[1])
    assert (result.scoring, result.chance, result.folds, result.selected) == ("balanced_accuracy", 0.5, 10, ["x0"])
    assert result.score > 0.8
    assert evaluate(X, y, "correlation", sizes=[1], scoring="recall").positive_class == "ill"


def test_a_numeric_target_gets_a_regressor():
    X, _ = planted(120)
    result = evaluate(X, 3 * X[:, 4] - 2 * X[:, 6] + 0.1 * X[:, 0], "correlation", cv=4, sizes=[1, 2])
    assert (result.scoring, result.model, result.selected) == ("r2", "ridge", ["x4", "x6"])
    assert (result.score > 0.95, result.chance) == (True, pytest.approx(0))


def test_several_methods_meet_on_the_same_folds():
    X, y = planted()
    result = evaluate(X, y, ["infogain", "cfs", ("relieff", {"n_features_to_select": 5})], cv=3, sizes=[1, 2, 8])
    assert result.methods[1].score == evaluate(X, y, "cfs", cv=3).score
    kept = [{*method.selection.names} for method in result.methods]
    assert result.overlap.tolist() == [[len(one & other) for other in kept] for one in kept]
    assert len(kept[2]) == 5
    assert {*result.fused_ranking[:2]} == {"x0", "x1"}
    assert result.to_frame().shape[0] == 8


def test_neither_jobs_nor_storage_nor_unlabelled_rows_change_the_result():
    def outcome(X, y, **options):
        result = evaluate(X, y, "infogain", cv=3, repeats=2, sizes=[1, 2, 4], model="tree", **options)
        return result.score, result.standard_error, result.selected, result.best.curve.tolist()

    X, y = planted()
    X[X < 0.5] = 0
    expected = outcome(X, y)
    assert outcome(X, y, n_jobs=2) == outcome(sparse.csr_array(X), y) == expected
    assert outcome(np.vstack([X[:3], X]), [None] * 3 + y.tolist()) == expected


def test_words_and_gaps_reach_the_model():
    X, y = planted()
    frame = pd.DataFrame({"noise": X[:, 3], "colour": np.where(y, "red", "blue")}).mask(X[:, 4:6] > 1.5)
    result = evaluate(frame, y, "infogain", cv=3)
    assert (result.selected, result.score > 0.9) == (["colour"], True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": None}, "No method was named"),
        ({"model": "forrest"}, "Did you mean 'forest'"),
        ({"model": StandardScaler()}, "needs a scikit-learn classifier"),
        ({"scoring": "auc"}, "Did you mean 'roc_auc'"),
        ({"scoring": "neg_log_loss", "model": "ridge"}, "needs probabilities"),
        ({"sizes": [9]}, "from 1 to 8"),
        ({"method": "cfs", "sizes": [2]}, "whole ranking"),
        ({"cv": 200}, "200 folds need as many rows"),
        ({"cv": KFold(3), "repeats": 2}, "only one of them"),
        ({"cv": KFold(3), "groups": np.arange(90) % 9}, "both sides"),
        ({"groups": [1] * 90}, "one group"),
        ({"positive_class": 7}, "unknown"),
        ({"neighbors": 3}, "neighbors"),
    ],
)
def test_bad_requests_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        evaluate(*planted(), **{"method": "infogain"} | options)
