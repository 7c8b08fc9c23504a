import math

import numpy as np
import plain_filters as plain
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fsparity.native.numerics.java_random import draw_below, draw_real, draw_reals, seeded, shuffle
from fsparity.native.numerics.logarithm import exact_log, exact_logs, xlogx_table
from fsparity.native.numerics.quicksort import ascending_order, descending_order
from fsparity.native.preparations.mdl.compiled.key_sort import sort_keys

pytestmark = pytest.mark.usefixtures("each_path")


def test_counts_get_correctly_rounded_logarithms():
    counts = [*range(300), *range(9100, 9200), *range(16_384, 500_000, 997)]
    assert xlogx_table(500_000)[counts].tolist() == [plain.f(count) for count in counts]


def test_fractions_get_correctly_rounded_logarithms():
    fractions = np.exp(np.random.default_rng(0).normal(0, 5, 5000)).tolist()
    assert (
        [exact_log(x) for x in fractions]
        == exact_logs(np.array(fractions)).tolist()
        == [plain.ln(x) for x in fractions]
    )
    assert exact_log(2.0) == math.log(2)


@pytest.mark.parametrize(
    ("scores", "ranking"),
    [
        ([0] * 4, [3, 2, 1, 0]),
        ([0] * 5, [4, 1, 2, 3, 0]),
        ([0] * 10, [9, 2, 1, 8, 3, 4, 5, 6, 7, 0]),
        ([2, 1, 2, 0, 1, 0, 2, 0, 0], [0, 2, 6, 1, 4, 3, 7, 5, 8]),
    ],
)
def test_ties_fall_as_in_weka(scores, ranking):
    assert descending_order(np.array(scores, float)).tolist() == ranking


@given(st.lists(st.integers(0, 5), max_size=200))
def test_the_sort_equals_its_twin(scores):
    assert ascending_order(np.array(scores, float)).tolist() == plain.quicksorted(scores)


@pytest.mark.parametrize("n_keys", [1023, 1024, 5000])
def test_keys_sort_however_many_of_their_upper_bits_agree(n_keys, compiled_path):
    rng = np.random.default_rng(0)
    keys = rng.integers(-(2**63), 2**63 - 1, size=(64, n_keys)) >> np.arange(64)[:, None]
    keys[0, :2] = 2**63 - 1, -(2**63)
    expected = np.sort(keys)
    sort_keys(keys)
    assert (keys == expected).all()


@pytest.mark.parametrize("size", [0, 1, 17, 300_000], ids=["none", "one", "few", "so many that draws are rejected"])
def test_draws_made_at_once_equal_those_made_one_by_one(size):
    state, twin, items, expected = seeded(-5), seeded(-5), np.arange(size), list(range(size))
    shuffle(state, items)
    for position in range(size - 1, 0, -1):
        other = draw_below(twin, position + 1)
        expected[position], expected[other] = expected[other], expected[position]
    assert items.tolist() == expected
    assert draw_reals(state, 9).tolist() == [draw_real(twin) for _ in range(9)]
