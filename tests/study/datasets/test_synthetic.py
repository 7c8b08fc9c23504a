import numpy as np
import pytest

from fsparity import study
from fsparity.plumbing.errors import InputError

RULES = {
    "corral": ([0, 1, 2, 3], lambda x: (x[0] * x[1] + x[2] * x[3]) > 0),
    "monk1": ([0, 1, 4], lambda x: (x[0] == x[1]) | (x[4] == 1)),
    "monk2": ([0, 1, 2, 3, 4, 5], lambda x: (x[:6] == 1).sum(axis=0) == 2),
    "xor": ([0, 1], lambda x: x[0] != x[1]),
    "parity": ([0, 1, 2], lambda x: x[:3].sum(axis=0) % 2),
}


@pytest.mark.parametrize("name", RULES)
def test_labels_follow_the_rule_and_the_rest_is_coins(name):
    X, y, relevant = getattr(study, f"make_{name}")(4000, 11, random_state=0)
    assert (X.shape, X.dtype) == ((4000, 11), np.float64)
    assert relevant.tolist() == RULES[name][0]
    assert np.array_equal(y, RULES[name][1](X.T))
    assert set(X[:, 6:].flat) == {0, 1}
    assert X[:, 6:].mean(axis=0) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(("correlated", "agreement"), [(True, 0.75), (False, 0.5)])
def test_corrals_sixth_column(correlated, agreement):
    X, y, _ = study.make_corral(8000, correlated=correlated, random_state=0)
    assert np.mean(X[:, 5] == y) == pytest.approx(agreement, abs=0.02)


def test_monk3_flips_one_label_in_twenty():
    X, y, relevant = study.make_monk3(20_000, random_state=0)
    clean = ((X[:, 4] == 3) & (X[:, 3] == 1)) | ((X[:, 4] != 4) & (X[:, 1] != 3))
    assert np.mean(y != clean) == pytest.approx(0.05, abs=0.005)
    assert relevant.tolist() == [1, 3, 4]
    assert X[:, :6].max(axis=0).tolist() == [3, 3, 2, 3, 4, 2]


def test_led_shows_digits():
    X, y, _ = study.make_led(12, rotation=True, random_state=0)
    assert y.tolist() == [*range(10), 0, 1]
    assert X[:10, :7].sum(axis=1).tolist() == [6, 2, 5, 5, 4, 5, 6, 3, 7, 6]


def test_genes_come_in_correlated_groups_among_alternating_noise():
    X, y, relevant = study.make_sd2(6000, 44, random_state=0)
    assert relevant.tolist() == np.arange(40).reshape(4, 10).tolist()
    assert np.bincount(y).tolist() == [2000] * 3
    means = np.array([X[y == label][:, [0, 10]].mean(axis=0) for label in range(3)])
    assert means == pytest.approx(np.array([[-3.58, 2.76], [0, 0], [3.58, 0]]), abs=0.1)
    assert np.corrcoef(X[y == 0][:, [0, 9, 10]].T)[0] == pytest.approx([1, 0.9, 0], abs=0.06)
    assert X[:, 40:].var(axis=0) == pytest.approx([1, 1 / 3, 1, 1 / 3], abs=0.06)


def test_redundancy_has_the_correlation_asked_for():
    X, y, relevant = study.make_redundancy(10_001, rho=0.6, random_state=0)
    assert (np.sum(y == 1), np.sum(y == -1), len(relevant)) == (5000, 5001, 50)
    assert np.corrcoef(X[y == 1][:, [0, 49, 50]].T)[0] == pytest.approx([1, 0.6, 0], abs=0.04)
    assert X[y == -1][:, [49, 50]].mean(axis=0) == pytest.approx([-1, 0], abs=0.05)


@pytest.mark.parametrize("seed", [int, np.random.default_rng, np.random.RandomState])
def test_a_seed_decides_the_table(seed):
    first, again, other = (study.make_xor(random_state=seed(number))[0] for number in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("wrong", [{"n_features": 49}, {"n_samples": 0}, {"n_samples": 1.5}, {"rho": 2}])
def test_bad_arguments_are_named(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        study.make_redundancy(**wrong)
