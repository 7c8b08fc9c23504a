"""Row weights reach the methods that use them, and everything else refuses them with the reason."""

import numpy as np
import pandas as pd
import pytest
from literal import assert_parity
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import fsparity
from fsparity.catalogue import METHODS
from fsparity.plumbing.errors import InputError

HEADER = "@relation r\n@attribute x numeric\n@attribute z {u,v}\n@attribute class {a,b}\n@data\n"
X, Y = np.arange(24.0).reshape(12, 2) % 5, np.arange(12) % 2
WEIGHTS = np.arange(12) / 4


@pytest.mark.parametrize(
    "rows",
    [
        "1,u,a,{2.5}\n2,v,b\n3,v,?,{7}\n0,u,a {0}\n",
        "{0 1},{2.5}\n{0 2,1 v,2 b}\n{0 3,1 v,2 ?}, {7}\n{} {0}\n",
        "1,u,a,{25e-1}\n{0 2,1 v,2 b},{1.0}\n3,v,?,{7}\n{},{0}\n",
    ],
)
def test_arff_weights_follow_their_rows_and_are_written_back(tmp_path, rows):
    (path := tmp_path / "in.arff").write_text(HEADER + rows)
    table = fsparity.read_table(path)
    assert table.weights.tolist() == [2.5, 1, 0]
    assert table.take_rows(np.array([1])).weights is None
    fsparity.write_table(table.take_columns([1]), tmp_path / "out.arff")
    fsparity.apply({"selected": ["x"], "features": ["x", "z"]}, path, tmp_path / "applied.arff")
    for name in ("out.arff", "applied.arff"):
        assert fsparity.read_table(tmp_path / name).with_unlabelled.weights.tolist() == [2.5, 1, 7, 0]
    with pytest.warns(UserWarning, match="lacks the rows' weights"):
        fsparity.write_table(table, tmp_path / "out.csv")


@pytest.mark.parametrize("last", ["1,u,a,{3}", "1,u,a {3}"])
def test_one_weight_at_the_end_of_a_long_file_is_read(tmp_path, last):
    (path := tmp_path / "long.arff").write_text(HEADER + "1.0000000001,u,a\n2.0000000001,v,b\n" * 150_000 + last)
    assert fsparity.read_table(path).weights.sum() == 300_003


@pytest.mark.parametrize("method", [each.id for each in METHODS.values() if not each.evaluator.accepts.weights])
def test_a_method_that_cannot_use_weights_says_so(method):
    with pytest.raises(InputError, match=f"have weights, which {method}"):
        fsparity.select(X, Y, method, sample_weight=WEIGHTS)


def test_selectors_functions_and_evaluations_refuse_with_the_reason():
    for call in (
        lambda: fsparity.CFS().fit(X, Y, sample_weight=WEIGHTS),
        lambda: fsparity.CFS().fit_transform(X, Y, sample_weight=WEIGHTS),
        lambda: fsparity.Discretizer().fit(X, Y, sample_weight=WEIGHTS),
        lambda: fsparity.infogain_scores(X, Y, sample_weight=WEIGHTS),
        lambda: fsparity.select_in_folds(X, Y, "cfs", cv=2, sample_weight=WEIGHTS),
        lambda: fsparity.evaluate(X, Y, "wrapper-nb", sample_weight=WEIGHTS),
        lambda: fsparity.compare(X, Y, sample_weight=WEIGHTS),
    ):
        with pytest.raises(InputError, match="The rows have weights"):
            call()


def test_weights_of_one_are_no_weights():
    weighted = fsparity.select(X, Y, "relieff", sample_weight=[1] * 12)
    assert np.array_equal(weighted.scores, fsparity.select(X, Y, "relieff").scores)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        (WEIGHTS[1:], "each of the 12 rows"),
        (-WEIGHTS, r"sample_weight\[1\] is -0.25"),
        ([None] * 12, r"sample_weight\[0\] is nan"),
        (["heavy"] * 12, "must hold numbers"),
        (pd.Series(WEIGHTS)[::-1], "same index in another order"),
    ],
)
def test_bad_weights_are_named(weights, message):
    with pytest.raises(InputError, match=message):
        fsparity.select(pd.DataFrame(X), Y, "wrapper-nb", sample_weight=weights)


def telling_rows():
    """Return rows of which 100 follow column 0 and 40 follow column 1, with weights that favour the 40."""
    X, is_heavy = np.random.default_rng(0).integers(2, size=(140, 3)), np.arange(140) >= 100
    return X, np.where(is_heavy, X[:, 1], X[:, 0]), np.where(is_heavy, 8.0, 0.5)


@pytest.mark.parametrize("learner", ["c45", "knn", "nb", "tree", make_pipeline(GaussianNB())], ids=str)
def test_weights_decide_a_wrappers_choice_on_any_scale(learner):
    X, y, weights = telling_rows()
    selector = fsparity.Wrapper(learner, search="greedy", full_ranking=True, threshold=-1)
    assert selector.fit(X, y).selection_.columns[0] == 0
    for scaled in (weights, weights / weights.sum()):
        assert selector.fit(X, y, sample_weight=scaled).selection_.columns[0] == 1


def test_scikit_learns_learner_and_scorer_both_get_the_weights():
    (X, y, weights), scores = telling_rows(), []
    folds = KFold(3, shuffle=True, random_state=0)
    found = fsparity.select(
        X, y, "wrapper", learner=GaussianNB(), scoring="balanced_accuracy", cv=folds, sample_weight=weights
    )
    for train, test in folds.split(X := X[:, found.subset]):
        predicted = GaussianNB().fit(X[train], y[train], weights[train]).predict(X[test])
        scores.append(balanced_accuracy_score(y[test], predicted, sample_weight=weights[test]))
    assert found.merit == pytest.approx(np.mean(scores))


@pytest.mark.parametrize(
    ("method", "params", "user"),
    [
        ("wrapper", {"learner": KNeighborsClassifier()}, "the learner KNeighborsClassifier"),
        ("wrapper-nb", {"scoring": lambda model, X, y: 0.0}, "the scoring <lambda>"),
        ("wrapper-nb", {"search": "rank"}, "the ranking of the rank search"),
        ("correlation", {}, "correlation, whose original"),
    ],
)
def test_a_part_that_would_ignore_weights_is_named(method, params, user):
    with pytest.raises(InputError, match=f"which {user}"):
        fsparity.select(X, Y, method, sample_weight=WEIGHTS, **params)


@pytest.mark.parametrize("method", ["wrapper-knn", "relieff"])
def test_a_row_of_weight_zero_is_as_good_as_absent(method):
    X, y, weights = telling_rows()
    weighted = fsparity.select(X, y, method, sample_weight=weights > 1)
    absent = fsparity.select(X[100:], y[100:], method)
    assert (weighted.columns.tolist(), weighted.merit) == (absent.columns.tolist(), absent.merit)


def test_a_class_that_is_rare_by_weight_is_not_ignored():
    x, y = np.tile([0, 0, 0, 0, 1, 1, 1, 1, 1, 0], 10), np.tile([0] * 5 + [1] * 5, 10)
    assert fsparity.select(x[:, None], y, "wrapper-c45", sample_weight=np.where(y, 1, 30)).subset.tolist() == [0]


def test_a_rank_search_takes_weights_if_its_ranker_does(tmp_path):
    X, y, weights = telling_rows()
    rows = (f"{x},{'uv'[z]},{'ab'[label]},{{{w}}}\n" for (x, z, _), label, w in zip(X, y, weights, strict=True))
    (path := tmp_path / "in.arff").write_text(HEADER + "".join(rows))
    table = fsparity.read_table(path)
    assert_parity(table, method="wrapper-c45", search="rank", rank_by="correlation")
    typed = fsparity.select(
        table, method="weka", backend="weka", evaluator="WrapperSubsetEval -B weka.classifiers.bayes.NaiveBayes"
    )
    assert typed.merit == fsparity.select(table, method="wrapper-nb").merit
    with pytest.raises(InputError, match="an evaluation"):
        fsparity.evaluate(table, method="wrapper-nb")
