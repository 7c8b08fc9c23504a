"""Both paths of the discrete filters against its plain twin, bit for bit."""

from functools import cache

import numpy as np
import plain_filters as plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from learner_tables import fit, random_table
from literal import as_table, assert_parity, select

from fsparity.catalogue import METHODS
from fsparity.native.evaluators.cfs import evaluator as cfs
from fsparity.native.evaluators.cfs.evaluator import CorrelationMerit
from fsparity.native.evaluators.consistency import ConsistencyMerit
from fsparity.native.numerics.logarithm import xlogx_table
from fsparity.native.preparations.mdl.codes import discretise
from fsparity.native.preparations.mdl.compiled.screening import columns_worth_cutting
from fsparity.native.preparations.states import state_table
from fsparity.native.runtime.blocks import rows_by_class
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.subsets import SubsetEvaluator, children, flipped
from fsparity.parity.generate.tables import Shape, cell_tables, recipe_tables

pytestmark = pytest.mark.usefixtures("each_path")

tables = recipe_tables(Shape((1, 70), (1, 7))) | cell_tables(1)
directions = st.sampled_from(["forward", "backward", "bidirectional"])


@pytest.mark.parametrize("method", ["infogain", "chi2", "gainratio", "symuncert"])
@given(tables, st.booleans())
def test_ranker_equals_its_twin(method, table, separate):
    result, scores = select(table, method=method, missing_separate=separate), getattr(plain, method)(table, separate)
    assert result.scores.tolist() == scores
    assert result.ranking.tolist() == plain.quicksorted(scores)[::-1]


@settings(max_examples=40)
@given(tables, directions, st.integers(1, 6), st.booleans())
def test_cfs_equals_its_twin(table, direction, limit, separate):
    merit = cache(plain.cfs_merit(table, separate))
    options = {"direction": direction, "stale_limit": limit, "missing_separate": separate}
    result = select(table, method="cfs", locally_predictive=False, **options)
    assert result.subset.tolist() == plain.best_first(merit, table.n_features, direction, limit)
    assert result.merit == merit(tuple(result.subset))


@given(tables, directions, st.integers(1, 6))
def test_consistency_equals_its_twin(table, direction, limit):
    columns = plain.variables(table)
    merit = cache(lambda subset: 1 - plain.inconsistency(columns, subset))
    result = select(table, method="consistency", direction=direction, stale_limit=limit)
    assert result.subset.tolist() == plain.best_first(merit, table.n_features, direction, limit)


@given(tables)
def test_fcbf_equals_its_twin(table):
    assert select(table, method="fcbf").order.tolist() == plain.fcbf(table)


@given(tables, st.sampled_from([1e-4, 0.05]))
def test_interact_equals_its_twin(table, threshold):
    assert select(table, method="interact", threshold=threshold).subset.tolist() == plain.interact(table, threshold)


@given(tables, st.sampled_from(["mid", "miq"]))
def test_mrmr_equals_its_twin(table, scheme):
    columns = state_table(table, {"discretize": "sd"}, Workers()).values.T.tolist()
    assert select(table, method="mrmr", scheme=scheme).ranking.tolist() == plain.mrmr(columns, table.labels, scheme)


@pytest.mark.parametrize("n_levels", [3, 12, 90, 400], ids=["popcount", "table", "sorting", "wide codes"])
def test_every_way_of_counting_pairs(n_levels):
    rng = np.random.default_rng(n_levels)
    X = rng.integers(n_levels, size=(500, 3)).astype(float)
    y = (X[:, 0] + X[:, 1] > n_levels).astype(int)
    assert select(X, y, "mrmr").ranking.tolist() == plain.mrmr(X.T.tolist(), y, "mid")
    table = as_table(X, y, "all")
    result = select(table, method="cfs", direction="backward")
    assert result.merit == plain.cfs_merit(table, False)(result.subset)


def test_screening_drops_only_columns_that_collapse():
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(600, 20)).astype(float)
    y = (X[:, 0] * X[:, 1]).astype(int)
    X[:, 2], X[:40, 3], X[500, 4], X[40:, 5] = 7, 0, np.nan, 2 * y[40:]
    table = as_table(X, y, [6])
    kept = columns_worth_cutting(table, (0, 20), rows_by_class(table.labels, table.n_classes)[1], xlogx_table(600))
    assert kept.tolist() == [0, 1, 3, 4, 5, 6]
    assert select(table, method="infogain", missing_separate=True).scores.tolist() == plain.infogain(table, True)
    assert_parity(table, method="cfs")


def test_values_that_differ_only_in_their_last_bits_are_cut_apart():
    y = np.array([2, 0, 1] * 20)
    table = as_table((1.5 + np.array([4, 0, 2] * 20) * 2.0**-52)[:, None], y)
    assert select(table, method="infogain").scores.tolist() == plain.infogain(table, False) == [plain.entropy([20] * 3)]


@pytest.mark.parametrize("adding", [True, False])
def test_cfs_sums_in_order_once_they_are_no_longer_exact(adding):
    rng = np.random.default_rng(3)
    X = rng.integers(2, size=(600, 110)) * (np.arange(110) % 4 == 0)
    table = as_table(X, X[:, 0] | X[:, 4], "all")
    evaluator, merit = (
        CorrelationMerit(discretise(table, {}, Workers()), METHODS["cfs"].resolve({}), Workers()),
        plain.cfs_merit(table, False),
    )
    members = np.arange(100)
    columns, merits = children(evaluator, members, adding, 110)
    assert merits.tolist() == [merit(flipped(members, column).tolist()) for column in columns]


@pytest.mark.parametrize(
    ("column", "states"),
    [
        ([-3, 7, np.nan, 7], [0, 10, 11, 10]),
        ([5000, -1, np.nan, 80], [2, 0, 3, 1]),
        ([0.5, 1.0, 1.5, -9.0, 11.0, np.nan], [1, 1, 1, 0, 2, 3]),
        ([np.nan, np.nan], [0, 0]),
    ],
    ids=["whole numbers", "far apart", "fractions", "all missing"],
)
def test_mrmr_states(column, states):
    table = as_table(np.array(column)[:, None], np.arange(len(column)) % 2)
    assert state_table(table, {"discretize": "sd"}, Workers()).values[:, 0].tolist() == states


def test_mrmr_states_by_mdl_keep_the_rows_in_place():
    table = as_table(np.array([[0.5, 4], [9.5, 1], [np.nan, 2]] * 10), [1, 0, 1] * 10)
    assert state_table(table, {"discretize": "mdl"}, Workers()).values.tolist() == [[0, 3], [1, 0], [2, 1]] * 10


@pytest.mark.parametrize("search", ["best-first", "greedy"])
def test_columns_that_cannot_lead_are_left_out_and_change_nothing(search, monkeypatch):
    rng = np.random.default_rng(0)
    X, y = np.zeros((400, 6000)), np.arange(400) % 2
    X[:, ::60] = (rng.random((400, 100)) < 0.08) & (y[:, None] == np.arange(100) % 2)
    for method, start in (("cfs", tuple(range(0, 6000, 90))), ("cfs", None), ("consistency", None)):
        found = select(X, y, method, search=search, start=start)
        with monkeypatch.context() as patch:
            for evaluator in (CorrelationMerit, ConsistencyMerit):
                patch.setattr(evaluator, "leading_additions", SubsetEvaluator.leading_additions)
            expected = select(X, y, method, search=search, start=start)
        assert (found.subset.tolist(), found.merit) == (expected.subset.tolist(), expected.merit)


@pytest.mark.parametrize("scheme", ["mid", "miq"])
@pytest.mark.parametrize("n_rows", [9, 300], ids=["many ties", "few"])
@pytest.mark.parametrize("most_states", [3, 60])
def test_a_short_mrmr_ranking_starts_as_the_whole_one(most_states, n_rows, scheme):
    rng, y = np.random.default_rng(n_rows), np.arange(n_rows) % 3
    X = rng.integers(rng.integers(1, most_states, 70, endpoint=True), size=(n_rows, 70)) + y[:, None] * (
        np.arange(70) < 9
    )
    X[:, 60:] = X[:, 4:14]
    expected = plain.mrmr(X.T.tolist(), y, scheme)
    assert select(X, y, "mrmr", scheme=scheme).ranking.tolist() == expected
    assert select(X, y, "mrmr", scheme=scheme, n_features_to_select=16).ranking.tolist() == expected[:16]


@pytest.mark.parametrize("stale_limit", [1, 2, 5, 16])
@pytest.mark.parametrize("kind", ["bits", "nominal", "mixed"])
def test_the_search_of_a_narrow_table_in_one_kernel_takes_the_same_path(kind, stale_limit, each_path, monkeypatch):
    tables, at_once = [random_table(seed, kind, 60, 12, 0.1 * (seed % 2)) for seed in range(8)], []
    real = cfs.forward_improvements
    monkeypatch.setattr(cfs, "forward_improvements", lambda *given: at_once.append(real(*given)) or at_once[-1])
    found = [fit(table, "cfs", stale_limit=stale_limit).path for table in tables]
    monkeypatch.setattr(cfs, "_MOST_COLUMNS_AT_ONCE", 0)
    assert found == [fit(table, "cfs", stale_limit=stale_limit).path for table in tables]
    assert any(at_once)
