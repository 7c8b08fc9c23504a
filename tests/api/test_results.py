"""Results by name, and what a search or mRMR tells of its steps."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import mutual_info_score
from sklearn.model_selection import GroupKFold, ShuffleSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import fsparity
from fsparity import InputError, select

SEARCHES = ["best-first", "greedy", "genetic", "linear-forward", "rank", "exhaustive", "random"]


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=120)
    values = rng.normal(size=(120, 5)) + np.outer(y, [0, 2, 0, 1.5, 0])
    return pd.DataFrame(values, columns=["a", "<b>", "c", "$d_", "e"]), y


def test_names_frame_and_views_agree(table):
    ranked = select(*table, "infogain", n_features_to_select=2)
    assert ranked.names == ranked.to_frame()["feature"].tolist() == ["<b>", "$d_"]
    assert ranked.to_frame()["score"].tolist() == ranked.scores[[1, 3]].tolist()
    assert "<b>" in repr(ranked)
    assert ("&lt;b&gt;" in ranked._repr_html_(), "<b>" in ranked._repr_html_()) == (True, False)
    assert [bar.get_width() for bar in ranked.plot(2, Figure().subplots()).patches] == ranked.scores[[1, 3]].tolist()


def test_mrmr_reports_its_criterion(each_path):
    rng = np.random.default_rng(0)
    X = rng.integers(3, size=(200, 6))
    y = (X[:, 0] + X[:, 1] + rng.integers(2, size=200)) // 2
    result = select(X, y, "mrmr")
    order = X[:, result.ranking].T
    relevance = np.array([mutual_info_score(column, y) for column in order]) / np.log(2)
    shared = [np.mean([mutual_info_score(order[at], earlier) for earlier in order[:at]] or 0) for at in range(6)]
    assert result.relevance == pytest.approx(relevance, abs=1e-12)
    assert result.redundancy == pytest.approx(shared / np.log(2), abs=1e-12)
    assert result.criterion == pytest.approx(relevance - shared / np.log(2), abs=1e-12)


@pytest.mark.parametrize("search", SEARCHES)
def test_a_path_leads_to_the_subset(table, search, each_path):
    result = select(*table, "cfs", search=search)
    members = set()
    for step in result.path:
        members = members - {*step.removed} | {*step.added}
        assert step.size == len(members)
    assert (sorted(members), result.path[-1].merit) == (result.subset.tolist(), pytest.approx(result.merit))


@pytest.mark.parametrize(
    ("method", "params"),
    [
        *(("cfs", {"search": search}) for search in SEARCHES),
        ("cfs", {"direction": "backward"}),
        *((method, {}) for method in ("consistency", "fcbf", "interact", "wrapper-nb")),
    ],
    ids=str,
)
def test_a_subset_holds_what_it_must_keep(table, method, params):
    left_out = [name for name in table[0] if name not in select(*table, method, **params).names][:1]
    assert left_out
    assert {*left_out, "<b>"} <= {*select(*table, method, keep=left_out, **params).names}


def test_a_kept_feature_makes_its_copy_redundant(table):
    X, y = table
    X = X.assign(copy=X["<b>"])
    assert select(X, y, "cfs", keep=["copy"]).names == ["$d_", "copy"]
    with pytest.raises(InputError, match="Did you mean 'copy'"):
        select(X, y, "cfs", keep=["cpy"])


@pytest.mark.parametrize("cv", [ShuffleSplit(3, test_size=0.2, train_size=0.5, random_state=0), GroupKFold(4)], ids=str)
@pytest.mark.parametrize("is_ours", [True, False])
def test_a_wrapper_scores_on_the_callers_splits(table, cv, is_ours, each_path):
    X, y = table
    X = X[["<b>"]] if is_ours else X  # on one column, scaling changes no neighbour
    groups = np.arange(120) // 7 if isinstance(cv, GroupKFold) else None
    model = KNeighborsClassifier(1) if is_ours else LogisticRegression()
    wrapper = fsparity.Wrapper("knn" if is_ours else model, cv=cv).fit(X, y, groups)
    expected = cross_val_score(model, wrapper.transform(X), y, cv=cv, groups=groups).mean()
    assert wrapper.selection_.merit == pytest.approx(expected)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("relief", "relieff"), ("information_gain", "infogain"), ("rfe", "svm-rfe"), ("CfsSubsetEval", "cfs")],
)
def test_other_names_of_a_method_lead_to_it(table, typed, meant):
    with pytest.raises(InputError, match=f"Did you mean '{meant}'"):
        select(*table, typed)
