import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import f1_score, roc_auc_score

from fsparity import InputError
from fsparity.study import measures

RANKING, RELEVANT = [5, 0, 1, 6, 2, 3, 4, 7], [0, 1, 2, 3]

two_rankings = st.integers(2, 70).flatmap(lambda m: st.tuples(st.permutations(range(m)), st.permutations(range(m))))


def test_worked_example():
    assert measures.ranking_loss(RANKING, RELEVANT) == 0.5
    assert measures.average_error(RANKING, RELEVANT) == 0.375
    assert measures.spearman_distance(RANKING, range(8)) == pytest.approx(2 / 7)
    assert measures.kendall_distance(RANKING, range(8)) == pytest.approx(2 / 7)
    assert measures.hamming_loss({0, 1, 2, 3, 5}, RELEVANT, 8) == 1 / 8
    assert measures.f1_loss({0, 1, 2, 3, 5}, RELEVANT) == pytest.approx(1 / 9)
    assert measures.overlap_score(range(6), np.arange(7)) == 6 / 7


@given(two_rankings)
def test_ranking_distances_agree_with_scipy(rankings):
    places = np.argsort(rankings, axis=1)
    assert measures.spearman_distance(*rankings) == pytest.approx((1 - stats.spearmanr(*places)[0]) / 2)
    assert measures.kendall_distance(*rankings) == pytest.approx((1 - stats.kendalltau(*places)[0]) / 2)


@given(two_rankings, st.data())
def test_losses_agree_with_scikit_learn(rankings, data):
    ranking, other = rankings
    relevant, subset = other[: data.draw(st.integers(1, len(other) - 1))], ranking[: len(ranking) // 2]
    truth, chosen = (np.isin(np.arange(len(ranking)), features) for features in (relevant, subset))
    assert measures.average_error(ranking, relevant) == pytest.approx(1 - roc_auc_score(truth, -np.argsort(ranking)))
    assert measures.f1_loss(subset, relevant) == pytest.approx(1 - f1_score(truth, chosen))
    assert measures.hamming_loss(subset, relevant, len(ranking)) == pytest.approx(np.mean(truth != chosen))


def test_one_feature_of_a_group_is_relevant_and_the_others_are_not():
    groups = [(0, 1), (2, 3)]
    assert measures.ranking_loss([1, 3, 0, 2, 4, 5], groups) == 0
    assert measures.ranking_loss([0, 1, 2, 3, 4, 5], groups) == 1 / 4
    assert measures.hamming_loss([0, 1], groups, 6) == 2 / 6
    assert measures.f1_loss([1, 2], groups) == 0


def test_edges():
    assert measures.f1_loss([], RELEVANT) == 1
    assert measures.jaccard_distance([], []) == 0
    assert measures.tanimoto_distance([0, 1], [1, 2]) == pytest.approx(2 / 3)
    assert measures.ranking_loss([1, 0], [0, 1]) == measures.kendall_distance([0], [0]) == 0
    assert measures.empty_share([[], [1], [], []]) == 0.75


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: measures.ranking_loss([1, 2, 3], [1]), "Count features from 0"),
        (lambda: measures.ranking_loss([0, 0, 1], [1]), "twice"),
        (lambda: measures.f1_loss([True, False], [0]), "flatnonzero"),
        (lambda: measures.f1_loss([0], []), "No relevant"),
        (lambda: measures.kendall_distance([0, 1], [0, 1, 2]), "differ in length"),
        (lambda: measures.nogueira_index([[0]], 4), "at least two"),
    ],
)
def test_bad_selections_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_nogueira_equals_kuncheva_and_its_definition_on_equal_sizes():
    rng = np.random.default_rng(0)
    subsets = [set(rng.choice(9, 4, replace=False).tolist()) for _ in range(7)]
    plain = np.mean([(len(a & b) * 20 - 16) / (4 * 16) for a, b in combinations(subsets, 2)])
    assert measures.kuncheva_index(subsets, 20) == pytest.approx(plain)
    assert measures.nogueira_index(subsets, 20).value == pytest.approx(plain)


def test_nogueira_interval_covers_the_true_stability():
    rng = np.random.default_rng(1)
    chances = np.r_[np.full(5, 0.85), np.full(25, 0.1)]
    truth = 1 - np.mean(chances * (1 - chances)) / (chances.mean() * (1 - chances.mean()))
    samples = ([np.flatnonzero(rng.random(30) < chances) for _ in range(60)] for _ in range(300))
    covered = [low <= truth <= high for _, low, high in (measures.nogueira_index(s, 30) for s in samples)]
    assert 0.9 <= np.mean(covered) <= 0.98


def test_stability_is_undefined_where_it_would_mislead():
    assert math.isnan(measures.nogueira_index([[], []], 5).value)
    assert math.isnan(measures.kuncheva_index([[0], [0, 1]], 5))
    assert measures.nogueira_index([[0, 3]] * 4, 5) == pytest.approx((1, 1, 1))
