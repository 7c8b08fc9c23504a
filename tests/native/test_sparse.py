"""Sparse tables give the results of their dense form, in time and memory that follow the non-zeros."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from literal import select
from scipy import sparse

from fsparity import InputError
from fsparity.catalogue import METHODS
from fsparity.native.counting import stored
from fsparity.native.paths import taking
from fsparity.parity.generate.tables import Shape, cell_tables, recipe_tables
from fsparity.tabular.counts import holds_counts

SETTINGS = [(method.id, {}) for method in METHODS.values() if method.evaluator.accepts.sparse] + [
    ("chi2", {"binarize": True}),
    ("mrmr", {"discretize": "mdl"}),
    ("mrmr", {"discretize": "sd"}),
    *(("feast", {"criterion": name, "discretize": "quantile"}) for name in ("cife", "cmi", "fcbf")),
]
tables = recipe_tables(Shape((1, 70), (1, 9))) | cell_tables(1)


def answer(*given, **params):
    found = select(*given, **params)
    return found.columns.tolist(), found.merit, None if found.scores is None else found.scores.tolist()


def mostly_zero(table):
    is_kept = np.random.default_rng(table.n_samples).random(table.values.shape) < 0.6
    table = replace(table, values=np.where(is_kept, table.values, 0))
    return table, replace(table, values=sparse.csc_array(table.values))


@pytest.mark.parametrize(("method", "params"), SETTINGS, ids=str)
@settings(max_examples=25)
@given(table=tables)
def test_counting_the_non_zeros_equals_the_kernels_on_the_dense_form(method, params, each_path, table):
    if not METHODS[method].evaluator.under(METHODS[method].resolve(params)).accepts.missing_values:
        table = replace(table, values=np.nan_to_num(table.values))
    dense, thin = mostly_zero(table)
    with taking("compiled"):
        expected = answer(dense, method=method, **params)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stored, "_CELLS_A_NON_ZERO", 0)
        assert answer(thin, method=method, **params) == expected


@given(recipe_tables(Shape((20, 90), (1, 3), mixes=(("nominal-ids", "integers", "continuous"),))))
def test_counts_are_known_in_either_form(table):
    dense, thin = mostly_zero(replace(table, levels={}))
    assert holds_counts(thin) == holds_counts(dense)


@pytest.mark.parametrize("categorical", ["auto", "all"])
@pytest.mark.parametrize("method", ["infogain", "mrmr", "consistency"])
def test_stored_zeros_duplicates_and_negative_codes_count_as_their_dense_form(method, categorical):
    rng = np.random.default_rng(0)
    rows, starts = rng.integers(200, size=240), np.arange(0, 241, 8)
    matrix, y = sparse.csc_array((rng.integers(3, size=240) * 1.0, rows, starts), (200, 30)), np.arange(200) % 2
    for signed in (matrix, sparse.csc_array((matrix.data - 1, rows, starts), (200, 30))):
        before = signed.data.copy()
        expected = answer(signed.toarray(), y, method, categorical=categorical)
        assert answer(signed, y, method, categorical=categorical) == expected
        assert (signed.data == before).all()


@pytest.fixture(scope="module")
def text():
    """Its dense form would take 16 GB."""
    rng = np.random.default_rng(0)
    rows, columns = (
        np.append(rng.integers(200_000, size=100_000), np.arange(0, 600, 2)),
        rng.integers(10_000, size=100_300),
    )
    columns[-300:] = 7
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), (200_000, 10_000)), np.arange(200_000) % 2


@pytest.mark.parametrize(("method", "params"), SETTINGS, ids=str)
def test_memory_follows_the_non_zeros(method, params, text):
    params = params | ({"n_features_to_select": 3} if method in ("mrmr", "jmi", "cmim", "feast") else {})
    tracemalloc.start()
    with taking("numpy"):
        found = select(*text, method, **params)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 7 in found.columns[:1] if found.subset is None else 7 in found.subset
    assert peak < 200e6


@pytest.mark.parametrize("method", [method.id for method in METHODS.values() if not method.evaluator.accepts.sparse])
def test_the_other_methods_refuse_with_the_size(method, text):
    with pytest.raises(InputError, match=r"dense copy.*14\.9 GiB"):
        select(*text, method)
