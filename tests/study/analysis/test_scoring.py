import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from handmade import analysed, dataset, fits, series
from scipy import stats

from fsparity.study import measures


def one_cell(method, selections, protocol="default", data=None, n_features=8, **fields):
    one = series(method, data, n_features=(n_features,), n_samples=(10,), repetitions=len(selections), **fields)
    result = analysed(one, fits(one, lambda m, n, repetition: selections[repetition]), protocol)
    return {name: surface[0, 0] for name, surface in result.surfaces.items()}


def test_a_cell_is_the_mean_over_repetitions_and_pairs():
    rankings = [np.random.default_rng(seed).permutation(8) for seed in range(5)]
    cell = one_cell("infogain", rankings)
    losses = [loss(r, range(4)) for r in rankings for loss in (measures.ranking_loss, measures.average_error)]
    distances = [
        d(*p) for p in combinations(rankings, 2) for d in (measures.spearman_distance, measures.kendall_distance)
    ]
    assert (cell["error"], cell["distance"]) == pytest.approx((np.mean(losses), np.mean(distances)))


def test_subsets():
    cell = one_cell("cfs", [[0, 1, 2, 3, 5], [], []])
    assert cell["error"] == pytest.approx(((1 / 8 + 1 / 9) / 2 + 2 * 0.75) / 3)
    assert (cell["distance"], cell["jaccard"], cell["empty"]) == pytest.approx((2 / 3, 1 / 3, 2 / 3))


def test_real_data_is_scored_by_the_svm_or_by_the_methods_own_choice():
    assert one_cell("cfs", [[0]], data=dataset("colon", (), scoring="svm"))["error"] == 0.25
    pseudo = dataset("colon-pseudo", (), scoring="pseudo-truth")
    assert one_cell("cfs", [[0, 1]], data=pseudo, pseudo_relevant=(0, 1))["error"] == 0


def test_a_ranking_that_was_cut_short_gains_nothing_from_the_order_of_identities():
    cell = one_cell("infogain", [[40, 41]] * 30, n_features=64)
    assert cell["error"] > 0.5


@pytest.mark.parametrize(
    ("data", "subset", "n_features", "default", "published"),
    [
        (dataset("corral"), [0, 1, 2, 3, 5], 8, 0.1181, 0.0556),
        (dataset("monk1", (0, 1, 4)), [4], 128, 0.2578, 0.3767),
        (dataset("monk3", (1, 3, 4)), [1, 3, 4], 128, 0, 0.1784),
    ],
)
def test_published_minima_follow_from_the_as_published_readings(data, subset, n_features, default, published):
    errors = [one_cell("cfs", [subset], p, data, n_features)["error"] for p in ("default", "as-published")]
    assert errors == pytest.approx([default, published], abs=5e-5)


def test_as_published_distances_and_f_score():
    rankings = [np.random.default_rng(seed).permutation(8) for seed in range(2)]
    correlation = (abs(stats.spearmanr(*rankings)[0]) + abs(stats.kendalltau(*rankings)[0])) / 2
    assert one_cell("infogain", rankings, "as-published")["distance"] == pytest.approx(1 - correlation)
    assert one_cell("cfs", [[], []], "as-published")["distance"] == 1.5
    assert one_cell("wrapper-nb", [[1], [1]], "as-published")["distance"] == 0.5
    assert one_cell("cfs", [range(6)], "as-published", dataset("led", range(7)))["fscore"] == pytest.approx(6 / 7)


def test_one_failed_repetition_makes_a_hole_and_leaves_no_volume():
    one = series()
    *good, last = fits(one)
    result = analysed(one, [*good, replace(last, status="timeout", selection=None, seconds=None)])
    assert not result.complete
    assert np.isnan(result.surfaces["error"]).sum() == 1
    assert all(math.isnan(result.scalars[name]) for name in ("VuEr", "VuDi", "VuTt", "MaxTt"))


def test_the_interval_on_distance_covers_the_true_volume():
    one = series("infogain", repetitions=8, n_features=(8,), n_samples=(10, 20))
    rng = np.random.default_rng(0)
    results = [analysed(one, fits(one, lambda m, n, _: rng.permutation(m))) for _ in range(100)]
    assert np.mean([r.intervals["distance"].low <= 0.5 <= r.intervals["distance"].high for r in results]) >= 0.85
