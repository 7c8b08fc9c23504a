"""Every path through the three learners gives Weka's merits, and those of the plain twins, bit for bit."""

import numpy as np
import pytest
from learner_tables import KINDS, fit, make_table, merits, noise, random_subsets, random_table
from literal import select
from plain_learners import plain_knn, plain_merit, plain_nb
from plain_tree import plain_c45

from fsparity import read_table
from fsparity.native.learners import compiled
from fsparity.native.learners.c45 import learner as c45
from fsparity.native.learners.c45.compiled import memo
from fsparity.native.learners.knn import learner as knn
from fsparity.native.learners.knn.compiled import siblings
from fsparity.native.learners.nb import compiled_learner as nb
from fsparity.native.learners.nb import compiled_siblings
from fsparity.native.paths import taking

TWINS = {"wrapper-c45": plain_c45, "wrapper-knn": plain_knn, "wrapper-nb": plain_nb}
every_learner = pytest.mark.parametrize("method", TWINS)


def assert_as_in_weka(table, method, subsets, **params):
    assert merits(table, method, subsets, **params) == merits(table, method, subsets, "weka", **params)


@pytest.mark.parametrize(
    ("method", "expected"),
    [("wrapper-c45", 0.375), ("wrapper-knn", 0.025000000000000022), ("wrapper-nb", 0.17500000000000004)],
)
def test_known_merits_of_alternating_classes(method, expected):
    table = make_table(np.arange(8)[:, None], np.arange(8) % 2)
    assert merits(table, method, [np.arange(0), np.arange(1)]) == [0.375, expected]


@every_learner
@pytest.mark.parametrize("missing", [0, 0.25])
@pytest.mark.parametrize("kind", KINDS)
def test_merits_equal_those_of_the_plain_twin(method, kind, missing):
    for seed, n_samples in enumerate([3, 11, 30]):
        table, subsets = random_table(seed, kind, n_samples, 4, missing), random_subsets(seed, 4, 3)
        expected = [plain_merit(table, subset, TWINS[method], folds=3) for subset in subsets]
        assert merits(table, method, subsets, folds=3) == expected


@every_learner
def test_packed_patterns_equal_the_plain_twin(method):
    table, subsets = noise(120, 14), [np.arange(6), np.arange(14)]
    expected = [plain_merit(table, subset, TWINS[method], threshold=-1) for subset in subsets]
    assert merits(table, method, subsets, threshold=-1) == expected


@every_learner
@pytest.mark.parametrize("missing", [0, 0.05, 0.3])
@pytest.mark.parametrize("kind", KINDS)
def test_merits_equal_wekas(method, kind, missing):
    for seed, n_samples in enumerate([5, 9, 14, 25, 40, 70, 200], start=100 * KINDS.index(kind)):
        assert_as_in_weka(random_table(seed, kind, n_samples, 6, missing), method, random_subsets(seed, 6, 5))


@every_learner
@pytest.mark.parametrize(
    "params", [{"folds": 2}, {"folds": 37}, {"seed": -7}, {"threshold": -1.0}, {"threshold": 0.0}, {"threshold": 0.2}]
)
def test_options_of_the_cross_validation_act_as_in_weka(method, params):
    assert_as_in_weka(random_table(3, "mixed", 37, 6, 0.05), method, random_subsets(3, 6, 6), **params)


@every_learner
@pytest.mark.parametrize("n_classes", [2, 10])
def test_large_trees_and_sparse_patterns_equal_wekas(method, n_classes):
    subsets = [np.arange(size) for size in (3, 9, 12, 20, 62, 63, 70)]
    assert_as_in_weka(noise(600, 70, n_classes=n_classes), method, subsets, threshold=-1.0)


@every_learner
def test_two_values_at_any_distance_equal_wekas(method):
    bits = noise(80, 6)
    table = make_table(bits.values * [1e-7, 1e-5, 2e-3, 0.3, 7, 1e12] + [0, 0, 1, -5, 1e9, 0], bits.labels)
    assert_as_in_weka(table, method, random_subsets(0, 6, 16))


@every_learner
def test_one_class_present_and_an_empty_column_equal_wekas(method):
    table = random_table(1, "mixed", 20, 3)
    table.values[:, 1] = np.nan
    assert_as_in_weka(table, method, random_subsets(0, 3, 6))
    table.labels[:] = 1
    assert_as_in_weka(table, method, random_subsets(0, 3, 6))


def test_products_far_below_the_smallest_float_equal_wekas():
    rng = np.random.default_rng(0)
    for n_classes in (2, 3):
        table = make_table(rng.standard_cauchy((40, 300)) * 1e6, rng.integers(n_classes, size=40), n_classes)
        assert_as_in_weka(table, "wrapper-nb", random_subsets(0, 300, 4))


@every_learner
@pytest.mark.parametrize("kind", ["bits", "continuous"])
def test_short_slices_and_a_small_cache_change_nothing(method, kind, monkeypatch):
    table, subsets = random_table(5, kind, 150, 14), random_subsets(5, 14, 5)
    expected = merits(table, method, subsets)
    monkeypatch.setattr(compiled, "_EFFORT_A_SLICE", 1)
    monkeypatch.setattr(nb, "_CACHED_FACTORS", 1)
    assert merits(table, method, subsets) == expected


@pytest.mark.parametrize("n_members", [5, 9, 40])
def test_knn_for_all_siblings_at_once_equals_one_at_a_time(n_members, monkeypatch):
    rng = np.random.default_rng(n_members)
    X, y = rng.integers(2, size=(200, 50)) * (np.arange(50) != 45), rng.choice([0, 1, 2, np.nan], 200)
    options, batches = {"search": "greedy", "start": tuple(range(n_members)), "full_ranking": True}, []
    monkeypatch.setattr(
        siblings, "mean_errors", lambda *given, real=siblings.mean_errors: batches.append(1) or real(*given)
    )
    monkeypatch.setattr(siblings, "_CHILDREN_A_TWIN", 1)
    together = select(X, y, "wrapper-knn", **options).scores
    monkeypatch.setattr(siblings, "apply_to", lambda *_: False)
    np.testing.assert_array_equal(together, select(X, y, "wrapper-knn", **options).scores)
    assert batches


@pytest.mark.parametrize("scoring", ["accuracy", "rmse"])
@pytest.mark.parametrize("name", ["glass", "labor", "diabetes"])
def test_naive_bayes_gives_the_same_bits_on_both_paths(name, scoring, weka_samples):
    table, options = read_table(weka_samples / f"{name}.arff"), {"search": "greedy", "scoring": scoring}
    compiled_result = select(table, method="wrapper-nb", **options)
    with taking("numpy"):
        result = select(table, method="wrapper-nb", **options)
    assert (result.subset.tolist(), result.merit) == (compiled_result.subset.tolist(), compiled_result.merit)


def _with_outliers(rng):
    """Each column sends some class's factor to the floor, so that products underflow and are scaled up."""
    return rng.normal(size=(90, 10)) * np.where(rng.random((90, 10)) < 0.03, 1e3, 1)


@pytest.mark.parametrize("direction", ["forward", "backward"])
@pytest.mark.parametrize(
    ("make", "settles_most"),
    [
        (lambda rng: rng.normal(size=(90, 10)), True),
        (lambda rng: np.where(rng.random((90, 10)) < 0.1, np.nan, rng.normal(size=(90, 10)).round(1)), True),
        (lambda rng: rng.integers(2, size=(90, 10)) * (np.arange(10) > 1), False),
        (lambda rng: rng.normal(size=(90, 10)) * 1e-40, False),
        (_with_outliers, False),
    ],
)
def test_naive_bayes_for_all_siblings_equals_one_at_a_time(make, settles_most, direction, monkeypatch):
    rng, found = np.random.default_rng(0), []
    X, y = make(rng), rng.choice([0, 1, 2, np.nan], 90, p=[0.35, 0.3, 0.3, 0.05])

    def both_ways(learner, parent, flips, n_members, together=nb.NaiveBayes.mean_errors):
        means = together(learner, parent, flips, n_members)
        assert means.tolist() == compiled.CompiledLearner.mean_errors(learner, parent, flips, n_members).tolist()
        return means

    def spy(*given, real=compiled_siblings.Siblings.mean_errors):
        found.extend(means := real(*given))
        return means

    monkeypatch.setattr(nb.NaiveBayes, "mean_errors", both_ways)
    monkeypatch.setattr(compiled_siblings.Siblings, "mean_errors", spy)
    for name, value in (("_FEWEST_CHILDREN", 2), ("_FEWEST_FACTORS", 0), ("_FEWEST_VALUES", 0), ("_CACHED_LAGS", 9000)):
        monkeypatch.setattr(compiled_siblings, name, value)
    with taking("compiled"):
        select(X, y, "wrapper-nb", search="greedy", direction=direction, full_ranking=True, n_jobs=2)
    assert found
    assert np.isnan(found).mean() < 0.5 or not settles_most


def test_naive_bayes_for_all_siblings_selects_as_weka_does(monkeypatch):
    rng, batches = np.random.default_rng(0), []
    y = rng.integers(2, size=700)
    X, real = rng.normal(size=(700, 10)) + 0.8 * y[:, None] * (np.arange(10) < 3), compiled_siblings.Siblings
    monkeypatch.setattr(compiled_siblings, "Siblings", lambda *given: batches.append(1) or real(*given))
    with taking("compiled"):
        ours, wekas = (select(X, y, "wrapper-nb", search="greedy", backend=each) for each in ("native", "weka"))
    assert (ours.subset.tolist(), ours.merit) == (wekas.subset.tolist(), wekas.merit)
    assert batches


@pytest.mark.parametrize("n_records", [1, 64])
def test_a_memo_that_fills_up_changes_no_tree(n_records, monkeypatch):
    table, subsets = random_table(7, "mixed", 200, 6, 0.02), random_subsets(7, 6, 8)
    monkeypatch.setattr(memo, "_MOST_RECORDS", n_records)
    assert_as_in_weka(table, "wrapper-c45", subsets)


@pytest.mark.parametrize("method", ["wrapper-c45", "wrapper-knn"])
@pytest.mark.parametrize("search", ["best-first", "genetic"])
def test_subsets_side_by_side_in_small_groups_select_as_the_kernels_do(method, search, monkeypatch):
    table = random_table(4, "mixed", 50, 6, 0.1)
    expected = fit(table, method, search=search)
    monkeypatch.setattr(c45, "_CELLS_A_FOREST", 20_000)
    monkeypatch.setattr(knn, "_PAIRS_A_BLOCK", 150)
    with taking("numpy"):
        assert fit(table, method, search=search, n_jobs=2).path == expected.path
