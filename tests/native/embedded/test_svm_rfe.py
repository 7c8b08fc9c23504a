from dataclasses import replace

import numpy as np
import pytest
from learner_tables import corral, fit, make_table, random_table
from plain_embedded import plain_svm_rfe
from sklearn.feature_selection import RFE
from sklearn.svm import SVC

from fsparity.native.evaluators.svm_rfe import descent
from fsparity.native.evaluators.svm_rfe.compiled import free_rows, smo
from fsparity.native.paths import taking
from fsparity.plumbing.errors import InputError, TimeLimitError

KINDS = ["bits", "few", "nominal", "continuous"]
both_solvers = pytest.mark.parametrize("solver", ["exact", "fast"])


def ranking(table, backend="native", **options):
    return fit(table, "svm-rfe", backend, **options).ranking.tolist()


def accepted_by_weka(table):
    return replace(table, levels={column: levels for column, levels in table.levels.items() if len(levels) <= 2})


@pytest.mark.parametrize("missing", [0, 0.1])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.usefixtures("each_path")
def test_rankings_and_scores_equal_wekas(kind, missing):
    for seed, n_samples in enumerate([2, 6, 15, 40, 90], start=10 * KINDS.index(kind)):
        table = accepted_by_weka(random_table(seed, kind, n_samples, 8, missing))
        native, weka = fit(table, "svm-rfe"), fit(table, "svm-rfe", "weka")
        assert (native.ranking.tolist(), native.scores.tolist()) == (weka.ranking.tolist(), weka.scores.tolist())


@pytest.mark.parametrize("kind", KINDS)
def test_rankings_equal_those_of_the_plain_twin(kind):
    for seed in range(3):
        table = random_table(seed, kind, 16, 5, missing=0.05 * seed)
        assert ranking(table) == plain_svm_rfe(table)


def test_many_free_rows_in_short_slices_and_a_small_cache_equal_weka(monkeypatch):
    table = corral(150, 40)
    expected = ranking(table, "weka")
    assert ranking(table) == expected
    monkeypatch.setattr(smo, "_EFFORT_A_CALL", 20_000)
    monkeypatch.setattr(free_rows, "_CACHED_PRODUCTS", 10 * 150)
    assert ranking(table) == expected


@both_solvers
def test_many_levels_count_as_numbers(solver):
    table = random_table(3, "nominal", 50, 6)
    assert max(table.n_levels) > 2
    assert ranking(table, solver=solver) == ranking(replace(table, levels={}), solver=solver)


@both_solvers
def test_a_cut_ranking_keeps_every_score(solver):
    whole, cut = (fit(corral(200, 12), "svm-rfe", solver=solver, n_features_to_select=count) for count in (None, 4))
    assert sorted(cut.ranking) == [0, 1, 2, 3]
    assert cut.scores[whole.ranking].tolist() == list(range(12, 0, -1))


@both_solvers
def test_ties_rank_the_higher_column_first(solver):
    assert ranking(make_table(np.ones((4, 3)), [0, 1, 0, 1]), solver=solver) == [2, 1, 0]
    assert ranking(make_table(np.eye(3), [1, 1, 1]), solver=solver) == [2, 1, 0]


@both_solvers
def test_threads_change_nothing(solver):
    table = random_table(0, "continuous", 80, 10)
    assert table.n_classes > 2
    assert ranking(table, solver=solver, n_jobs=3) == ranking(table, solver=solver)


@both_solvers
def test_a_long_fit_stops_at_its_time_limit(solver):
    with pytest.raises(TimeLimitError):
        ranking(corral(4000, 1000), solver=solver, time_limit=0.05)


def test_the_fast_solver_agrees_with_a_converged_svm_on_clear_effects():
    rng = np.random.default_rng(0)
    values = rng.random((600, 30))
    values[:2] = [[0], [1]]
    labels = (values[:, [7, 20, 3, 11]] - 0.5) @ [8, 4, 2, 1] > 0
    converged = RFE(SVC(kernel="linear"), n_features_to_select=1).fit(values, labels).ranking_.argsort()
    assert ranking(make_table(values, labels), solver="fast")[:4] == converged[:4].tolist() == [7, 20, 3, 11]


def test_the_fast_solver_depends_on_neither_its_path_nor_its_slices(monkeypatch):
    table = corral(300, 40)
    with taking("numpy"):
        expected = ranking(table, solver="fast")
    assert ranking(table, solver="fast") == expected
    monkeypatch.setattr(descent, "_CELLS_A_CALL", 1)
    assert ranking(table, solver="fast") == expected


def test_a_range_that_overflows_is_refused():
    with pytest.raises(InputError, match="'x1' are too large"):
        ranking(make_table([[0, -1e308], [1, 1e308]], [0, 1]))
