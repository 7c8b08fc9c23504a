import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from literal import as_table
from scipy import sparse
from sklearn.datasets import load_iris
from sklearn.feature_selection import SelectKBest

import fsparity
from fsparity import InputError, select
from fsparity.api.uncut import collapsed_columns
from fsparity.catalogue import METHODS

X, Y = load_iris(return_X_y=True)


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_each_method_gives_a_subset_or_a_ranking_and_the_same_for_sparse_input(method):
    result = select(X, Y, method.id)
    assert (result.method, result.backend) == (method.id, "native")
    assert result.seconds > 0
    if method.output({}) == "ranking":
        assert result.subset is None
        assert sorted(result.ranking) == [0, 1, 2, 3]
        assert select(X, Y, method.id, n_features_to_select=2).ranking.tolist() == result.ranking[:2].tolist()
    else:
        assert result.ranking is None
        assert result.subset.tolist() == sorted(set(result.subset))
    assert select(sparse.csr_matrix(X), Y, method.id).columns.tolist() == result.columns.tolist()


def test_sparse_input_is_not_made_dense_all_at_once():
    matrix = sparse.random_array((2000, 20_000), density=1e-3, format="csc", random_state=0)
    select(matrix[:, :50], np.arange(2000) % 2, "infogain")
    tracemalloc.start()
    select(matrix, np.arange(2000) % 2, "infogain")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2000 * 20_000 * 8 / 5


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("csf", {}, "Unknown method 'csf'. Did you mean 'cfs'"),
        (None, {}, "No method was named"),
        ("cfs", {"backend": "java"}, "Unknown backend 'java'"),
        ("cfs", {"backend": "octave"}, "cfs does not run on octave"),
        ("cfs", {"direktion": "backward"}, "Did you mean 'direction'"),
        ("cfs", {"direction": "up"}, "one of forward, backward, bidirectional"),
        ("cfs", {"search": "greedy", "direction": "bidirectional"}, "not bidirectional"),
        ("cfs", {"conservative": True}, "forward greedy search only"),
        ("cfs", {"n_jobs": 0}, "n_jobs=0"),
        ("cfs", {"time_limit": -1}, "positive number of seconds"),
        ("relieff", {"n_neighbors": 0}, "whole number from 1"),
        ("relieff", {"n_neighbors": True}, "whole number from 1"),
        ("chi2", {"n_features_to_select": 5}, "at most 4"),
        ("chi2", {"n_features_to_select": 2, "threshold": 0}, "only one of them"),
        ("svm-rfe", {"solver": "fast", "backend": "weka"}, "native only"),
    ],
)
def test_bad_arguments_are_named(method, options, message):
    with pytest.raises(InputError, match=message):
        select(X, Y, method, **options)


@pytest.mark.parametrize("method", ["chi2", "infogain", "relieff", "mrmr", "svm-rfe", "fsp"])
def test_score_functions_work_in_select_k_best(method):
    best = SelectKBest(getattr(fsparity, f"{method.replace('-', '_')}_scores"), k=2).fit(X, Y)
    assert best.get_support(indices=True).tolist() == sorted(select(X, Y, method).ranking[:2])


def test_xor_inputs_are_found_to_collapse():
    rng = np.random.default_rng(0)
    bits = rng.integers(2, size=(200, 2))
    y = bits[:, 0] ^ bits[:, 1]
    table = as_table(np.column_stack((bits, y, rng.normal(size=200), np.ones(200))), y)
    assert collapsed_columns(table, METHODS["cfs"]).tolist() == [0, 1]


def test_every_public_name_exists():
    assert all(getattr(fsparity, name) for name in fsparity.__all__)
    assert all(getattr(fsparity.parity, name) for name in fsparity.parity.__all__)


def test_importing_the_package_and_the_commands_loads_nothing_heavy():
    script = "import sys, fsparity.cli.main; print({'numpy', 'numba', 'sklearn', 'jpype', 'oct2py'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
