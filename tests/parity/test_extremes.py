"""Extreme inputs on which native code and Weka once differed."""

import sys

import numpy as np
import pytest
from literal import assert_parity, select
from scipy import sparse

from fsparity import InputError
from fsparity.catalogue import METHODS
from fsparity.parity.case import Case
from fsparity.parity.compare import compare
from fsparity.tabular.table import ArffTraits, Table

pytestmark = pytest.mark.filterwarnings("ignore::fsparity.InputWarning")

LARGEST, INF, NAN = sys.float_info.max, np.inf, np.nan
COMPARING = ["infogain", "chi2", "gainratio", "fcbf", "cfs", "consistency", "interact", "oner", "wrapper-c45"]


def in_sparse_rows(X, y, classes, **more):
    return Table(X, np.array(y), tuple(classes), arff=ArffTraits(sparse_rows=np.ones(len(y), bool)), **more)


def test_naive_bayes_whose_product_overflows_gives_no_class():
    X, y = np.random.default_rng(0).random((20, 120)) * 1e-3, np.arange(20) % 2
    selection = select(X, y, "wrapper-nb", search="greedy", direction="backward")
    assert (len(selection.subset), selection.merit) == (111, 1.0)
    for scoring in ("accuracy", "mae", "f-meas", "auc", "auprc"):
        assert_parity(X[:, :4] * 1e-100, y, "wrapper-nb", scoring=scoring, search="exhaustive")


@pytest.mark.parametrize(("n_classes", "gain"), [(641, 9.324), (646, 9.335), (647, 0)])
def test_mdl_cuts_up_to_646_classes(n_classes, gain):
    y = np.repeat(np.arange(n_classes), 4)
    assert round(select(y[:, None], y, "infogain", target_type="classes").scores[0], 3) == gain
    assert_parity(y[:, None], y, "infogain", target_type="classes")


def test_the_largest_float_ties_with_a_missing_value():
    X, y = [[0], [NAN], [LARGEST]], [0, 0, 1]
    assert select(X, y, "infogain").scores.tolist() == [0]
    assert_parity(X, y, "infogain")


@pytest.mark.parametrize("method", COMPARING)
@pytest.mark.parametrize("end", [LARGEST, INF, -INF])
def test_the_ends_of_the_numbers_beside_missing_values(method, end):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=80)
    X = np.where((y[:, None] == 1) & (rng.random((80, 4)) < 0.7), end, rng.integers(4, size=(80, 4)) + y[:, None])
    assert_parity(np.where(rng.random(X.shape) < 0.1, NAN, X), y, method)


def test_a_variance_that_underflows_counts_as_constant():
    assert_parity([[5e-301], [7e-301]], [0, 1], "correlation")


def test_sparse_rows_of_float32_are_scaled_in_float64():
    values = np.array([[0.1], [0], [0.7], [-0.3]], np.float32)
    assert_parity(in_sparse_rows(values, np.arange(4) % 2, "ab"), method="relieff")


@pytest.mark.parametrize("missing", [1, 100])
def test_id_columns_with_gaps_are_spread_in_slices(missing):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.permutation(2300), rng.permutation(2300)]).astype(float)
    X[:missing, 0] = X[-missing * 22 :, 1] = NAN
    assert_parity(X, np.arange(2300) % 2, "cfs", categorical="all")


@pytest.mark.parametrize("method", ["relieff", "correlation", "mrmr", "svm-rfe", "fsp", "wrapper-knn", "wrapper-nb"])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_methods_that_do_arithmetic_refuse_infinity_by_name(method, form):
    with pytest.raises(InputError, match=f"'x1' holds an infinite value in data row 2, with which {method} cannot"):
        select(form([[1, 2], [3, -INF], [1, 1]]), [0, 1, 0], method)


@pytest.mark.parametrize(
    ("method", "column", "y"),
    [
        ("relieff", [LARGEST, -LARGEST] * 3, [0, 1] * 3),
        ("wrapper-knn", [LARGEST, -LARGEST] * 3, [0, 1] * 3),
        ("svm-rfe", [LARGEST, NAN] * 3, [0, 1] * 3),
        ("wrapper-nb", [LARGEST] * 6, [0, 1] * 3),
        ("cfs", [1e200, 0] * 3, np.arange(6) / 4),
    ],
)
def test_values_whose_sums_overflow_are_refused(method, column, y):
    with pytest.raises(InputError, match="too large"):
        select(np.array(column)[:, None], y, method)


def test_naive_bayes_does_not_trust_its_bounds_in_a_tangled_column():
    X, y = np.array([[1, 1, 0, NAN, 0, 0, 0, 1, LARGEST]]).T, [1, 1, 2, 2, 2, 2, 0, 1, 2]
    assert_parity(X, y, "wrapper-nb", folds=2, threshold=0.0, seed=-(2**31))


@pytest.mark.parametrize("n_features", [1, 2])
def test_knn_on_sparse_rows_leaves_the_target_in_its_place_among_all_features(n_features):
    X, y = np.tile([[0], [1e6], [1e6], [1e6], [0]], n_features), np.array([0, 1, 3, 3, 0])
    table = in_sparse_rows(X, y, "abcd", target_position=0)
    assert_parity(table, method="wrapper-knn", threshold=-1.0)


@pytest.mark.parametrize("n_neighbors", [1, 2, 3, 5])
@pytest.mark.parametrize(
    ("column", "y"),
    [([0, NAN, NAN, NAN, NAN], [0, 0, 0, 1, 1]), ([NAN, NAN, 0, 0, NAN, NAN, 0], [2, 2, 0, 0, 2, 2, 0])],
)
def test_knn_on_sparse_rows_of_only_zeros_and_gaps_has_wekas_nan_distances(column, y, n_neighbors):
    options = {"n_neighbors": n_neighbors, "folds": 4, "seed": -1505168, "search": "greedy", "full_ranking": True}
    assert_parity(in_sparse_rows(np.array(column)[:, None], y, "abc"), method="wrapper-knn", **options)


def test_a_greedy_ranking_with_a_count_ignores_its_threshold():
    """Only Weka's own strings may hold both, so the case is built without the check of its parameters."""
    options = {"search": "greedy", "full_ranking": True, "n_features_to_select": 1, "least_merit": 0.7, "start": (0,)}
    table, method = Table(np.full((1, 2), NAN), np.zeros(1, np.int64), ("a", "b")), METHODS["cfs"]
    assert compare("native", "weka", Case(table, method, method.defaults | options)).outcome == "match"
