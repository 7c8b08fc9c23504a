"""A wrapper that is asked in scikit-learn's words must score as `cross_val_score` does."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import StratifiedKFold, TimeSeriesSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC

from fsparity import InputError, Wrapper, read_table, select

RNG = np.random.default_rng(0)
Y = (RNG.random(120) < 0.35) + 1
X = RNG.normal(size=(120, 3)) + np.outer(Y, [1.5, 0.7, 0])


@pytest.mark.parametrize(
    ("learner", "scoring", "cv"),
    [
        (LogisticRegression(), "f1", StratifiedKFold(3)),
        (LogisticRegression(), "f1_weighted", StratifiedKFold(3)),
        (LogisticRegression(), "average_precision", StratifiedKFold(3)),
        (LogisticRegression(), "neg_log_loss", TimeSeriesSplit(3)),
        (LogisticRegression(class_weight={2: 5}), make_scorer(f1_score, pos_label=2), TimeSeriesSplit(3)),
        (LinearSVC(), "roc_auc", StratifiedKFold(3)),
    ],
)
def test_the_merit_is_scikit_learns_score(learner, scoring, cv):
    found = Wrapper(learner, scoring=scoring, cv=cv, search="greedy").fit(X, Y).selection_
    expected = cross_val_score(learner, X[:, found.subset], Y, scoring=scoring, cv=cv).mean()
    assert (0 in found.subset, found.merit) == (True, pytest.approx(expected))


@pytest.mark.parametrize("scoring", ["f1", "f1_weighted", "average_precision"])
def test_a_built_in_learner_scores_the_same_class_whichever_comes_first_in_the_file(tmp_path, scoring):
    frame, merits = pd.DataFrame(X, columns=[*"abc"]).assign(ill=np.where(Y == 2, "yes", "no")), []
    for first in (np.argmax(Y == 1), np.argmax(Y == 2)):
        order = np.append(first, np.delete(np.arange(120), first))
        frame.iloc[order].to_csv(tmp_path / "table.csv", index=False)
        split = [(np.flatnonzero(order % 2 == 0), np.flatnonzero(order % 2))]
        found = select(read_table(tmp_path / "table.csv"), method="wrapper-nb", scoring=scoring, cv=split)
        assert "a" in found.names
        merits.append(found.merit)
    assert merits[0] == pytest.approx(merits[1])


@pytest.mark.parametrize("kind", [object, "category"])
def test_a_frame_reaches_the_learner_with_its_names_and_types(kind):
    frame = pd.DataFrame({"size": X[:, 2], "colour": np.where(X[:, 0] > 2.2, "red", "blue")}).astype({"colour": kind})
    words = make_column_selector("colour", dtype_include=kind)
    learner = make_pipeline(make_column_transformer((OneHotEncoder(), words), remainder="passthrough"), LinearSVC())
    found = Wrapper(learner, cv=3, search="greedy").fit(frame, Y).selection_
    assert found.merit == pytest.approx(cross_val_score(learner, frame[found.names], Y, cv=3).mean())
    assert "colour" in found.names


def test_threads_leave_the_warning_filters_as_they_were():
    before = list(warnings.filters), warnings.showwarning
    Wrapper(LogisticRegression(), scoring="precision", cv=3, n_jobs=3).fit(X, Y)
    assert (warnings.filters, warnings.showwarning) == before


@pytest.mark.parametrize("learner", ["logistic", "forest"])
def test_a_named_learner_takes_words_and_gaps(learner):
    frame = pd.DataFrame({"noise": np.where(X[:, 2] > 1, np.nan, X[:, 2]), "colour": np.where(Y == 2, "red", "blue")})
    assert select(frame, Y, "wrapper", learner=learner, cv=2, search="greedy").names == ["colour"]
    with pytest.raises(InputError, match="Use wrapper-nb"):
        select(frame, Y, "wrapper", learner="nb")
