"""Each way of finding neighbours, at a size that calls for it, against the plain twin and real Weka."""

import numpy as np
import plain_filters as plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from literal import as_table, assert_parity, select, table_as_given

from fsparity import InputError
from fsparity.native.evaluators.relieff import batches, copies
from fsparity.native.evaluators.relieff.compiled import copies_finder, neighbours
from fsparity.native.numerics.java_random import draw_rows, seeded
from fsparity.parity.generate.tables import Shape, cell_tables, recipe_tables


def bits(rng):
    return rng.integers(2, size=(700, 150))


def mostly_bits(rng):
    return rng.integers([2, 4, 2, 2, 7, 2, 2, 2, 4, 2, 2, 2], size=(2100, 12)) / 10


def mostly_bits_with_gaps(rng):
    return np.where(rng.random((2100, 12)) < 0.1 * (np.arange(12) == 4), np.nan, mostly_bits(rng))


def wide(rng):
    return rng.normal(size=(90, 1700)).round(1)


def continuous(rng):
    return rng.normal(size=(601, 141)).astype(np.float32)


def nearly_tied(rng):
    """Copies of a few rows, so slightly moved that rounding cannot order their distances."""
    return rng.normal(size=(20, 141))[rng.integers(20, size=640)] + rng.normal(0, 1e-6, size=(640, 141))


def gappy(rng):
    return np.where(rng.random((600, 21)) < 0.05 * (np.arange(21) > 10), np.nan, rng.integers(4, size=(600, 21)))


@given(recipe_tables(Shape((1, 90), (1, 20))) | cell_tables(1), st.integers(1, 12))
def test_weights_equal_the_twin(each_path, table, k):
    result = select(table, method="relieff", n_neighbors=k)
    assert result.scores.tolist() == plain.relieff(table, k, range(table.n_samples)).tolist()


@pytest.mark.parametrize(
    ("make", "finder"),
    [
        (bits, "BitFinder"),
        (mostly_bits, "BitFinder"),
        (mostly_bits_with_gaps, "BitFinder"),
        (wide, "_WideFinder"),
        (continuous, "RoundedFinder"),
        (nearly_tied, "RoundedFinder"),
        (gappy, "_PanelFinder"),
    ],
)
def test_every_finder(make, finder, monkeypatch, compiled_path):
    rng = np.random.default_rng(0)
    X = make(rng)
    table, used = as_table(X, rng.integers(3, size=len(X))), []

    def spy(*arguments):
        used.append(neighbours.choose_finder(*arguments))
        return used[-1]

    monkeypatch.setattr(batches, "finder_for", spy)
    monkeypatch.setattr(batches, "_SLOTS_PER_BATCH", 1000)
    expected = plain.relieff(table, 10, draw_rows(seeded(1), 80, len(X)))
    assert select(table, method="relieff", sample_size=80).scores.tolist() == expected.tolist()
    assert type(used[0]).__name__ == finder
    monkeypatch.undo()
    assert_parity(table, method="relieff")


@given(
    st.integers(0, 2**32), st.integers(2, 60), st.integers(1, 12), st.integers(1, 12), st.sampled_from([0, 1e-15, 3e-7])
)
def test_rounded_distances_settle_ties_exactly(compiled_path, seed, n_samples, n_features, k, jitter):
    rng, shape = np.random.default_rng(seed), (n_samples, n_features)
    X = rng.integers(4, size=shape) * 0.7 + jitter * rng.integers(3, size=shape)
    table = as_table(X, np.append([0, 1], rng.integers(3, size=n_samples - 2)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "finder_for", lambda *given: neighbours.RoundedFinder(*given[:2], given[-1]))
        result = select(table, method="relieff", n_neighbors=k)
    assert result.scores.tolist() == plain.relieff(table, k, range(n_samples)).tolist()


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_distances_measured_once_for_both_rows(n_jobs, each_path):
    rng = np.random.default_rng(0)
    X = np.where(rng.random((1100, 11)) < 0.05 * (np.arange(11) > 8), np.nan, rng.integers(4, size=(1100, 11)))
    table = as_table(X, np.append(rng.integers(3, size=1096), [3] * 4), [10])
    expected = plain.relieff(table, 10, range(table.n_samples))
    assert select(table, method="relieff", n_jobs=n_jobs).scores.tolist() == expected.tolist()
    assert_parity(table, method="relieff")


@pytest.mark.deep
@pytest.mark.parametrize("n_features", [65_535, 65_536])
def test_bit_distances_at_the_edge_of_16_bits(n_features):
    flips = np.random.default_rng(0).random((70, n_features)) < 0.001
    X = np.vstack([np.zeros(n_features), flips[1:-1] ^ (np.arange(68)[:, None] < 10), np.ones(n_features)])
    table = as_table(X, np.arange(70) // 69)
    assert_parity(table, method="relieff", n_neighbors=2)


def test_a_range_beyond_the_largest_float_is_refused():
    with pytest.raises(InputError, match=r"'x0' are too large.*Rescale"):
        select([[-1.7e308], [1.7e308]], [0, 1], "relieff")


@given(
    st.integers(0, 2**32),
    st.integers(8, 90),
    st.integers(1, 5),
    st.sampled_from([{}, {"by_distance": True}, {"sample_size": 7}]),
    st.sampled_from(["classes", "numeric"]),
    st.booleans(),
)
@pytest.mark.filterwarnings("ignore:Every feature scores 0")
def test_leaving_out_late_copies_changes_nothing(each_path, seed, n_samples, k, options, target, shares_distances):
    rng = np.random.default_rng(seed)
    distinct = rng.choice([0, 1, 2, np.nan], size=(rng.integers(1, 7), 3), p=[0.3, 0.3, 0.3, 0.1])
    X, y = distinct[rng.integers(len(distinct), size=n_samples)], rng.choice(3, n_samples - 2, p=[0.8, 0.15, 0.05])
    table = table_as_given(np.vstack(([0, 1, 2], X[1:])), np.append([0, 1], y), [0], target)
    expected = select(table, method="relieff", n_neighbors=k, **options).scores
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(copies, "_FEWEST_QUERIES", 1)
        patch.setattr(copies, "_FIRST_COLUMNS", 1)
        patch.setattr(copies, "_SLOTS_PER_BATCH", 60)
        patch.setattr(batches, "_SLOTS_PER_BATCH", 200)
        patch.setattr(copies_finder, "_LEAD_OF_OTHERS", 1e-9 if shares_distances else np.inf)
        np.testing.assert_array_equal(select(table, method="relieff", n_neighbors=k, **options).scores, expected)


@pytest.mark.parametrize(("n_distinct", "finder"), [(100, "CopiesFinder"), (1000, "MirrorFinder")])
def test_repeated_rows_have_the_neighbours_of_weka(n_distinct, finder, monkeypatch, compiled_path):
    rng, used = np.random.default_rng(0), []
    rows = rng.permutation(np.append(np.arange(1500) % n_distinct, rng.integers(3, size=600)))
    table = as_table(rng.integers(4, size=(n_distinct, 7))[rows], rows % 3, [0])

    def spy(*arguments):
        used.append(copies_finder.finder_among(*arguments))
        return used[-1]

    monkeypatch.setattr(copies, "finder_among", spy)
    with_copies_left_out = select(table, method="relieff", n_jobs=2).scores
    assert type(used[0]).__name__ == finder
    monkeypatch.undo()
    assert_parity(table, method="relieff")
    monkeypatch.setattr(copies, "_FEWEST_QUERIES", np.inf)
    assert with_copies_left_out.tolist() == select(table, method="relieff").scores.tolist()
