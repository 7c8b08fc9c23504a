"""The F-test against SciPy, and mRMR by the F-test against its formula."""

import numpy as np
import pytest
from scipy import stats

from fsparity import InputError, select
from fsparity.catalogue import find_method
from fsparity.native.evaluators import ftest

RNG = np.random.default_rng(0)
X = RNG.normal(size=(90, 8)) @ (np.eye(8) + 0.4 * RNG.normal(size=(8, 8)))
NUMBERS = X[:, 0] - X[:, 3] + RNG.normal(size=90)
CLASSES = np.digitize(NUMBERS, [-1, 0.5])
GAPPY = np.where(RNG.random(X.shape) < 0.15, np.nan, X)
CODES = np.digitize(X[:, :3], [-1, 0, 1])


def anova(numbers, groups):
    return stats.f_oneway(*(numbers[groups == group] for group in np.unique(groups)), nan_policy="omit").statistic


def regression(x, y):
    line = stats.linregress(x[~np.isnan(x)], y[~np.isnan(x)])
    return (line.slope / line.stderr) ** 2


@pytest.mark.parametrize("values", [X, GAPPY], ids=["whole", "gaps"])
@pytest.mark.parametrize(("y", "in_scipy"), [(CLASSES, anova), (NUMBERS, regression)])
def test_scores_are_scipys(values, y, in_scipy, each_path):
    expected, found = np.array([in_scipy(column, y) for column in values.T]), select(values, y, "ftest")
    np.testing.assert_allclose(found.scores, expected, rtol=1e-12)
    assert found.ranking.tolist() == np.argsort(-expected).tolist()


def test_a_nominal_feature_makes_the_groups_and_its_codes_mean_nothing():
    def scores(codes, y):
        return select(codes, y, "ftest", categorical="all").scores

    np.testing.assert_allclose(scores(CODES, NUMBERS), [anova(NUMBERS, codes) for codes in CODES.T], rtol=1e-12)
    np.testing.assert_allclose(scores(CODES // 2, CLASSES), [anova(c // 2, CLASSES) for c in CODES.T], rtol=1e-11)
    trace = np.array([stats.chi2_contingency(stats.contingency.crosstab(c, CLASSES).count)[0] / 90 for c in CODES.T])
    np.testing.assert_allclose(scores(CODES * 3 % 4, CLASSES), (trace / 6) / ((2 - trace) / (2 * 86)), rtol=1e-11)


@pytest.mark.parametrize("y", [CLASSES, NUMBERS])
def test_units_and_the_width_of_pieces_change_nothing(y, monkeypatch):
    expected = select(X, y, "ftest").scores
    for scale in 2.0**-900, 2.0**1000:
        assert select(X * scale, y, "ftest").scores.tolist() == expected.tolist()
    monkeypatch.setattr(ftest, "_CELLS_PER_PIECE", 1)
    assert select(X, y, "ftest", n_jobs=2).scores.tolist() == expected.tolist()


@pytest.mark.parametrize("method", ["ftest", "mrmr-f"])
@pytest.mark.parametrize("y", [CLASSES, NUMBERS])
def test_a_perfect_feature_is_first_and_a_constant_is_filler(method, y):
    found = select(np.column_stack((np.full(90, 0.1), X[:, 5], 0.3 * y + 0.1)), y, method, use="all")
    assert (found.ranking.tolist(), found.filler.tolist()) == ([2, 1, 0], [0])
    assert (found.scores[2] if method == "ftest" else found.criterion[0]) == np.inf


@pytest.mark.parametrize(("scheme", "merit_of"), [("fcq", np.divide), ("fcd", np.subtract)])
@pytest.mark.parametrize(("y", "in_scipy"), [(CLASSES, anova), (NUMBERS, regression)])
def test_mrmr_follows_ding_and_peng(scheme, merit_of, y, in_scipy, each_path):
    relevance, sizes = np.array([in_scipy(column, y) for column in X.T]), np.abs(np.corrcoef(X.T))
    assert sizes.min() > 0.001
    chosen, merits = [relevance.argmax()], [relevance.max()]
    while len(chosen) < 8:
        merit = merit_of(relevance, sizes[chosen].mean(axis=0))
        merit[chosen] = -np.inf
        chosen, merits = [*chosen, merit.argmax()], [*merits, merit.max()]
    found = select(X, y, "mrmr-f", scheme=scheme, as_original=True)
    assert found.ranking.tolist() == chosen
    np.testing.assert_allclose(found.criterion, merits, rtol=1e-10)


def test_noise_that_is_uncorrelated_by_chance_does_not_outrank_real_features():
    rng = np.random.default_rng(1)
    y, wide = rng.normal(size=70), rng.normal(size=(70, 3000))
    wide[:, :4] += 1.5 * y[:, None]
    assert {*select(wide, y, "mrmr-f", n_features_to_select=4).ranking} == {0, 1, 2, 3}
    assert {*select(wide, y, "mrmr-f", n_features_to_select=4, as_original=True).ranking} != {0, 1, 2, 3}


def test_uncorrelated_features_rank_by_their_relevance():
    design = np.array([[a, b, c] for a in (0.1, 0.7) for b in (0.3, 0.9) for c in (0.2, 0.8)] * 5)
    y = design @ [1, 3, 2] + np.arange(40) / 400
    assert select(design, y, "mrmr-f").ranking.tolist() == [1, 2, 0]


@pytest.mark.parametrize(
    ("function", "method", "likeness"),
    [
        ("fscmrmr", "mrmr", "only of the same kind"),
        ("fsrftest", "ftest", "only of the same kind"),
        ("sequentialfs", "wrapper", "only of the same kind"),
        ("mrmr_miq_d", "mrmr", "scheme=miq.*identical"),
    ],
)
def test_a_matlab_function_is_answered_with_its_counterpart(function, method, likeness):
    with pytest.raises(InputError, match=f"Did you mean '{find_method(method).id}'.*{likeness}"):
        select(X, CLASSES, function)
