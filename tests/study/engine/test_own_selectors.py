"""A user's own selector: its edits are noticed, and its ranking is read as it was meant."""

from types import SimpleNamespace

import numpy as np
import pytest
from bridge_kit import planted
from sklearn.datasets import make_classification
from sklearn.feature_selection import RFE, f_classif
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.tree import DecisionTreeClassifier
from studies import all_fits, run

import fsparity
from fsparity.study.jobs.selector import fit_selector

SELECTOR = """
import numpy as np
import edited_helper

class First:
    def fit(self, X, y):
        self.support = np.arange(X.shape[1]) < {} + edited_helper.MORE
    def get_support(self):
        return self.support
"""
STUDY = """
methods = ["edited_selector.First"]
datasets = ["corral"]
n_features = [8]
n_samples = [32]
repetitions = 2
"""


def test_an_edit_to_it_or_to_its_helper_runs_it_again(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    (tmp_path / "study.toml").write_text(STUDY)

    def outcome(kept, more):
        (tmp_path / "edited_selector.py").write_text(SELECTOR.format(kept))
        (tmp_path / "edited_helper.py").write_text(f"MORE = {more}")
        new_fits = run(tmp_path / "out", tmp_path / "study.toml").new_fits
        return new_fits, {len(fit.selection) for fit in all_fits(tmp_path / "out").values()}

    edits = (1, 0), (1, 0), (2, 0), (2, 1), (1, 0)
    assert [outcome(*edit) for edit in edits] == [(2, {1}), (0, {1}), (2, {2}), (2, {3}), (0, {1})]


@pytest.mark.parametrize(
    "fitted",
    [
        {"ranking_": [2, 0, 3, 1]},
        {"ranking_": [2, 0, 3, 1], "get_support": lambda: [0, 0, 1, 0]},
        {"ranking_": [2, 0, 3, 1], "scores_": [1, 0, 5, 0]},
        {"ranking_": [2, 4, 1, 3]},
        {"ranking_": [1, 3, 0, 2], "get_support": lambda: [0, 0, 1, 0]},
        {"ranking_": [1, 3, 0, 2], "scores_": [3, 1, 4, 2]},
    ],
    ids=["columns", "columns kept", "columns tied", "ranks", "ranks from 0 kept", "ranks from 0 scored"],
)
def test_a_ranking_is_read_in_its_own_sense(fitted):
    selector = SimpleNamespace(fit=lambda X, y: None, **fitted)
    assert fit_selector(selector, planted(0), "ranking").ranking.tolist() == [2, 0, 3, 1]


def test_ours_keep_their_ties_and_scikit_learns_their_ranks():
    table = planted(2)
    expected = fsparity.select(table, method="infogain").ranking
    assert np.array_equal(fit_selector(fsparity.InfoGain(), table, "ranking").ranking, expected)
    assert fit_selector(RFE(LinearRegression(), n_features_to_select=1), table, "ranking").ranking[0] == 2


def test_functions_and_models_rank_on_a_generator_from_elsewhere(tmp_path):
    params = {"n_informative": 1, "n_redundant": 0, "n_clusters_per_class": 1, "class_sep": 3, "shuffle": False}
    study = {
        "methods": [f_classif, LogisticRegression(), DecisionTreeClassifier()],
        "datasets": [{"source": make_classification, "params": params, "relevant": [0]}],
        "n_features": [8],
        "n_samples": [64],
        "repetitions": 2,
    }
    assert run(tmp_path, study).fits == {"ok": 6}
    assert {(fit.selection[0], len(fit.selection)) for fit in all_fits(tmp_path).values()} == {(0, 8)}


def test_all_is_a_tables_full_size(tmp_path):
    fsparity.write_table(table := planted(0), tmp_path / "own.csv")
    sizes = {"n_features": [2, "all"], "n_samples": ["all"], "repetitions": 1}
    run(tmp_path, {"methods": ["infogain"], "datasets": [{"file": str(tmp_path / "own.csv")}], **sizes})
    assert [key[3:5] for key in all_fits(tmp_path)] == [(2, table.n_samples), (table.n_features, table.n_samples)]
