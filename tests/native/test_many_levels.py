"""CFS on a numeric target: correlations from counts, against those that are summed row by row, and real Weka."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from literal import assert_parity, select, table_as_given

from fsparity.native.evaluators.cfs import many_levels, regression
from fsparity.native.evaluators.cfs.pearson import Columns, Correlations
from fsparity.native.runtime.workers import Workers


def assert_same_correlations(columns, target):
    with np.errstate(all="ignore"):
        counted, summed = (kind(columns, target, Workers()) for kind in (many_levels.CountedCorrelations, Correlations))
        assert counted.scales.tolist() == summed.scales.tolist()
        assert counted.relevance.tolist() == summed.relevance.tolist()
        for column in range(len(columns.n_levels)):
            assert counted.row(column).tolist() == summed.row(column).tolist()


@given(
    st.integers(0, 2**32),
    st.integers(1, 90),
    st.lists(st.sampled_from([0, 0, 1, 2, 3, 40]), min_size=1, max_size=6).filter(any),
    st.sampled_from([0, 0.2, 0.97]),
    st.sampled_from([1, 0.1, 1e-160, 1e149]),
    st.booleans(),
)
def test_counted_correlations_equal_the_summed(each_path, seed, n_rows, n_levels, missing, unit, separate):
    rng, n_levels = np.random.default_rng(seed), np.array(n_levels)
    values = rng.integers(np.where(n_levels, n_levels, 3), size=(n_rows, len(n_levels))) * np.where(n_levels, 1.0, unit)
    values[rng.random(values.shape) < missing] = np.nan
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(many_levels, "_CELLS_AT_ONCE", 128)
        assert_same_correlations(Columns(values, n_levels, separate), rng.integers(1 + seed % 4, size=n_rows) * 0.3)


def test_a_balanced_design_keeps_its_rounding_residue(each_path):
    values = np.indices((15, 14, 3)).reshape(3, -1).T.astype(np.float64)
    assert_same_correlations(Columns(values, np.array([15, 14, 0]), False), values[:, 0] / 10)
    assert_parity(table_as_given(values, values[:, 0] / 10, [0, 1], "numeric"), method="cfs")


@pytest.mark.parametrize("separate", [False, True])
def test_many_levels_need_no_indicators_and_match_weka(each_path, separate, monkeypatch):
    rng = np.random.default_rng(0)
    X = np.column_stack((rng.integers([40, 30, 2], size=(500, 3)), rng.normal(size=(500, 2)) / 5))
    y = X[:, 0] % 3 + X[:, 1] % 2 + X[:, 3] + rng.normal(size=500)
    table, made = table_as_given(np.where(rng.random(X.shape) < 0.03, np.nan, X), y, [0, 1, 2], "numeric"), []
    monkeypatch.setattr(many_levels, "Correlations", lambda *given: made.append(given[0]) or Correlations(*given))
    counted = select(table, method="cfs", missing_separate=separate)
    assert [each.n_levels.any() for each in made] == [False]
    assert_parity(table, method="cfs", missing_separate=separate)
    monkeypatch.setattr(regression, "CountedCorrelations", Correlations)
    summed = select(table, method="cfs", missing_separate=separate)
    assert (counted.columns.tolist(), counted.merit) == (summed.columns.tolist(), summed.merit)
