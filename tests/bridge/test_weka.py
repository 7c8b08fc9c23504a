"""What real Weka returns, and that each parameter reaches it."""

from dataclasses import replace

import numpy as np
import pytest
from bridge_kit import fit, make_table, merits, planted, worker_processes

from fsparity.api import dispatch
from fsparity.catalogue import METHODS
from fsparity.plumbing.errors import RefusedError

ON_WEKA = [method for method in METHODS.values() if method.original == "weka"]


def muddled(seed):
    """Nominal columns with gaps, a class that follows three of them loosely, and a copy of the first."""
    random = np.random.default_rng(seed)
    X = random.integers(0, 2, (40, 7)).astype(float)
    y = (X[:, 0] + X[:, 1] + X[:, 2] + random.normal(0, 0.6, 40)) > 1.5
    X[random.random(X.shape) < 0.1] = np.nan
    X[:, 6] = X[:, 0]
    return make_table(X, y, nominal=range(7))


def outcome(selection):
    scores = None if selection.scores is None else selection.scores.tolist()
    return selection.columns.tolist(), scores, selection.merit


@pytest.mark.parametrize("method", ON_WEKA, ids=lambda method: method.id)
def test_each_method_finds_the_planted_column_and_fills_its_own_fields(method):
    selection = fit(planted(2), method.id)
    if method.output({}) == "ranking":
        assert (selection.ranking[0], sorted(selection.ranking), selection.subset) == (2, [0, 1, 2, 3], None)
    else:
        assert (selection.subset.tolist(), selection.ranking) == ([2], None)
    assert (selection.scores is not None) == (method.output({}) == "ranking" or method.id == "fcbf")
    assert (selection.order is not None) == (method.id in ("fcbf", "interact"))
    assert selection.merit == (1.0 if method.evaluator.gives == "merits" else None)
    assert selection.seconds > 0
    assert selection.transfer_seconds > 0


@pytest.mark.parametrize("method", ON_WEKA, ids=lambda method: method.id)
def test_provenance_names_the_weka_that_runs(method):
    found = dispatch.provenance(method, "weka", {})
    assert found.version == ("Weka 3.6.14" if method.id in ("consistency", "svm-rfe") else "Weka 3.9.7")
    assert found.evidence == ("recorded" if method.id == "interact" else "original")


@pytest.mark.parametrize(
    ("method_id", "base", "change"),
    [
        ("chi2", {}, {"missing_separate": True}),
        ("infogain", {}, {"missing_separate": True}),
        ("relieff", {}, {"n_neighbors": 2}),
        ("relieff", {}, {"sample_size": 9}),
        ("relieff", {"sample_size": 9}, {"seed": -7}),
        ("cfs", {}, {"missing_separate": True}),
        ("cfs", {}, {"locally_predictive": False}),
        ("fcbf", {}, {"threshold": 0.1}),
        ("interact", {}, {"threshold": 0.08}),
        ("consistency", {}, {"search": "greedy"}),
        ("consistency", {}, {"direction": "backward"}),
        ("consistency", {}, {"stale_limit": 1}),
        ("consistency", {"search": "greedy"}, {"direction": "backward"}),
        ("consistency", {"search": "greedy"}, {"conservative": True}),
        ("wrapper-nb", {}, {"direction": "bidirectional"}),
        ("wrapper-nb", {}, {"folds": 3}),
        ("wrapper-nb", {}, {"seed": -(2**31)}),
        ("wrapper-nb", {}, {"threshold": -1e-9}),
    ],
    ids=str,
)
def test_a_parameter_changes_wekas_answer(method_id, base, change):
    assert any(
        outcome(fit(table, method_id, **base)) != outcome(fit(table, method_id, **base, **change))
        for table in map(muddled, range(40))
    )


@pytest.mark.parametrize("method_id", ["chi2", "infogain", "relieff", "svm-rfe"])
def test_a_count_cuts_the_ranking_and_leaves_the_scores_whole(method_id):
    whole, cut = fit(muddled(0), method_id), fit(muddled(0), method_id, n_features_to_select=3)
    assert cut.ranking.tolist() == whole.ranking[:3].tolist()
    assert cut.scores.tolist() == whole.scores.tolist()


def test_a_threshold_keeps_scores_strictly_above_it_to_the_last_bit():
    whole = fit(muddled(0), "relieff")
    last = float(whole.scores[whole.ranking[-1]])
    assert len(fit(muddled(0), "relieff", threshold=last).ranking) == np.sum(whole.scores > last)
    assert len(fit(muddled(0), "relieff", threshold=float(np.nextafter(last, -1))).ranking) == 7
    assert fit(muddled(0), "relieff", threshold=2).ranking.tolist() == []


def test_ties_come_in_wekas_order():
    y = np.arange(8) % 2
    assert fit(make_table(np.tile(y[:, None], 5), y), "infogain").ranking.tolist() == [4, 1, 2, 3, 0]


@pytest.mark.parametrize(
    ("method_id", "merit"),
    [("wrapper-c45", 0.375), ("wrapper-knn", 0.025000000000000022), ("wrapper-nb", 0.17500000000000004)],
)
def test_merits_come_from_the_named_learner(method_id, merit):
    table = make_table(np.arange(8)[:, None], np.arange(8) % 2)
    assert merits(table, method_id, [[], [0]]).tolist() == [0.375, merit]


def test_the_merit_of_cfs_is_that_of_the_subset_after_the_locally_predictive_step():
    for table in map(muddled, range(8)):
        selection = fit(table, "cfs")
        assert selection.merit == merits(table, "cfs", [selection.subset])[0]


def test_any_layout_of_the_values_and_any_names_give_the_same_answer():
    table = muddled(1)
    read_only = np.repeat(table.values, 2, axis=1)[:, ::2]
    read_only.flags.writeable = False
    odd = replace(table, names=("it's", "a,b", "{", "%", "\n", "", "it's"), classes=("?", "'"))
    for values in (np.asfortranarray(table.values), table.values.astype(np.float32), read_only):
        assert outcome(fit(replace(odd, values=values), "relieff")) == outcome(fit(table, "relieff"))


def test_a_table_of_several_blocks_arrives_whole():
    y = np.arange(300_000) >= 290_000
    table = make_table(np.column_stack([y * 0, y, y * 0]), y, nominal=range(3))
    assert fit(table, "chi2").scores == pytest.approx([0, 300_000, 0])


STEPS = np.arange(40) // 10
CLOSE_CUTS = make_table(STEPS[:, None] * 1e-8, STEPS % 2)


@pytest.mark.parametrize(
    ("method_id", "table", "reason"),
    [
        ("svm-rfe", make_table(STEPS[:, None], STEPS % 2, nominal=[0]), "more than two values"),
        ("wrapper-c45", make_table([[0], [1], [1]], [0, 1, 1]), "fewer rows than folds"),
        ("infogain", CLOSE_CUTS, "closer than 1e-6"),
        ("consistency", CLOSE_CUTS, "closer than 1e-6"),
        ("interact", CLOSE_CUTS, "closer than 1e-6"),
    ],
)
def test_a_refusal_is_in_plain_words_and_costs_no_restart(method_id, table, reason):
    fit(planted(0), method_id)
    before = worker_processes()
    with pytest.raises(RefusedError, match=f"{reason}.*backend 'native'"):
        fit(table, method_id)
    assert fit(planted(1), method_id).columns[0] == 1
    assert worker_processes() == before
