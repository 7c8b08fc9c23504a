"""JMI and CMIM, against their formulas and their witnesses."""

import json
from pathlib import Path

import numpy as np
import pytest
from bits import entropy
from literal import as_table, select
from scipy import sparse

import fsparity
from fsparity.native.counting.pair_rows import ALONE
from fsparity.native.evaluators.pairs.tribuo import TribuoInformation
from fsparity.native.runtime.workers import Workers

WITNESSED = json.loads((Path(__file__).parents[1] / "recorded" / "witnesses.json").read_text())["tables"]
both = pytest.mark.parametrize("method", ["jmi", "cmim"])


def worth(method, x, chosen, y):
    relevance = entropy(x) + entropy(y) - entropy(x, y)
    if method == "jmi" and chosen:
        return np.mean([entropy(x, s) + entropy(y) - entropy(x, s, y) for s in chosen])
    return min([relevance, *(entropy(x, s) + entropy(y, s) - entropy(x, y, s) - entropy(s) for s in chosen)])


def codes(seed, n_samples, n_features, n_states, n_classes=3):
    rng = np.random.default_rng(seed)
    return rng.integers(n_states, size=(n_samples, n_features)), rng.integers(n_classes, size=n_samples)


@both
@pytest.mark.parametrize("shape", [(20, 9, 2), (100, 8, 3), (300, 6, 9)])
def test_each_step_takes_the_best_by_the_formula(method, shape, each_path):
    X, y = codes(0, *shape)
    result = select(X, y, method)
    for step in range(X.shape[1]):
        chosen = [X[:, column] for column in result.ranking[:step]]
        worths = [worth(method, X[:, column], chosen, y) for column in result.ranking[step:]]
        assert (worths[0], max(worths)) == pytest.approx((result.criterion[step],) * 2, abs=1e-11)


@pytest.mark.parametrize("method", ["mrmr", "jmi", "cmim"])
def test_praznik_and_tribuo_ranked_alike(method, each_path):
    assert WITNESSED
    for table in WITNESSED:
        X, y = np.array([[*map(int, column)] for column in table["columns"]]).T, [*table["y"]]
        assert select(X, y, method).ranking.tolist() == table[method]["praznik"] == table[method]["tribuo"]


@both
def test_sparse_input_gives_the_result_of_its_dense_form(method, each_path):
    X, y = codes(1, 200, 60, 100)
    X = np.where(X < 3, X - 1.0, 0)
    thin, dense = (select(each, y, method) for each in (sparse.csr_array(X), X))
    assert (thin.ranking.tolist(), thin.criterion.tolist()) == (dense.ranking.tolist(), dense.criterion.tolist())


def test_once_nothing_is_worth_anything_cmim_goes_on_in_column_order(each_path):
    y = np.arange(8) % 2
    assert select(np.column_stack((0 * y, 0 * y, y, y)), y, "cmim").ranking.tolist() == [2, 0, 1, 3]


@pytest.mark.parametrize("selector", [fsparity.JMI, fsparity.CMIM])
def test_a_short_ranking_begins_the_whole_one(selector, each_path):
    X, y = codes(2, 40, 70, 2)
    whole, short = selector().fit(X, y), selector(n_features_to_select=5).fit(X, y)
    assert short.selection_.ranking.tolist() == whole.selection_.ranking[:5].tolist()
    assert short.transform(X).shape == (40, 5)


@pytest.mark.parametrize("n_classes", [2, 7])
@pytest.mark.parametrize("measure", ["joint", "conditional"])
def test_exact_sums_over_the_non_zeros_equal_those_over_all_rows(measure, n_classes):
    X, y = codes(3, 60, 12, 5, n_classes)
    X = np.where(np.random.default_rng(0).random(X.shape) < np.linspace(0, 1, 12), X - 1, 0)
    X[:, -1] += 2  # no zero, and no state of zero either
    columns, selected = np.mgrid[:12, ALONE:12].reshape(2, -1)
    thin, dense = (TribuoInformation(as_table(X, y), {}, Workers()) for _ in range(2))
    dense.codes = thin.codes.dense(np.uint8)
    assert np.array_equal(*(each.of_pairs((measure,), selected, columns) for each in (thin, dense)))
