import numpy as np
import pytest
from scipy import stats

from fsparity import InputError
from fsparity.study import measures
from fsparity.study.analysis.published.values import published_rows
from fsparity.study.analysis.standings import SCALAR_GROUPS

# Error, distance and time, as the 2018 paper prints them. A star marks where the rule gives one dot more.
PUBLISHED_DOTS = {
    3: {"chi2": "3 4* 4*", "relieff": "5 4 1", "infogain": "3 4* 4*", "mrmr": "3 3 4*"},
    4: {"fcbf": "4 4 4", "cfs": "4 4* 3", "consistency": "3 4 1", "interact": "4 4 1"},
    6: {"chi2": "3 4 5", "relieff": "2 3 5", "infogain": "3 4 5", "mrmr": "4 2 1"},
    7: {"fcbf": "3 2 5", "cfs": "2 2 1", "consistency": "2 2 4", "interact": "2 3 4"},
    9: {"wrapper-c45": "4 2 5", "wrapper-knn": "4 3 3", "wrapper-nb": "3 2 5"},
}


def published(table, scalar):
    rows = [row for row in published_rows(2018) if row["table"] == str(table)]
    return np.transpose([[float(r[scalar]) for r in rows if r["method"] == method] for method in PUBLISHED_DOTS[table]])


def test_friedman_and_nemenyi_on_the_published_rankers():
    test = measures.friedman(published(3, "VuEr"))
    assert test.p_value == pytest.approx(0.0031, abs=5e-5)
    assert test.critical_difference == pytest.approx(1.773, abs=5e-4)
    assert test.mean_ranks == pytest.approx([3.29, 1.29, 3.43, 2.00], abs=0.005)
    assert [test.differ(1, other) for other in range(4)] == [True, False, True, False]


@pytest.mark.parametrize(("table", "scalar", "p_value"), [(4, "MinEr", 0.36), (4, "Di5", 0.69), (3, "Er5", 0.13)])
def test_published_differences_that_are_not_significant(table, scalar, p_value):
    scores = published(table, scalar)
    test = measures.friedman(scores)
    assert test.p_value == pytest.approx(p_value, abs=0.005)
    assert test.statistic == pytest.approx(stats.friedmanchisquare(*scores.T).statistic)
    assert not any(test.differ(0, other) for other in range(4))


def test_friedman_takes_two_methods_and_total_ties():
    assert measures.friedman([[1, 2]] * 6).rejects
    assert measures.friedman([[0.1 + 0.2, 0.3]] * 6).p_value == 1
    assert measures.nemenyi_difference(3, 2) == pytest.approx(2.344, abs=5e-4)


@pytest.mark.parametrize("table", PUBLISHED_DOTS)
def test_dots_give_the_published_ones(table):
    earned = [measures.dots(*(published(table, name) for name in names)) for names in SCALAR_GROUPS.values()]
    expected = [[int(word[0]) + ("*" in word) for word in dots.split()] for dots in PUBLISHED_DOTS[table].values()]
    assert np.transpose(earned).tolist() == expected


def test_dots_where_every_value_is_zero():
    assert measures.dots([[0, 0]]) == [5, 5]


def test_weights_decide_the_fused_ranking():
    error, time = [[0.1, 0.2, 0.3]], [[9, 1, 5]]
    assert measures.fused_scores([error, time], [1, 1]).tolist() == [2, 1.5, 2.5]
    assert measures.fused_scores([error, time], [3, 1]).argmin() == 0
    assert measures.pareto_front([*error, *time]).tolist() == [True, True, False]
    assert measures.pareto_front([[1, 1]]).all()


def test_holes_and_useless_weights_are_refused():
    with pytest.raises(InputError, match="holes"):
        measures.friedman([[1, np.nan], [1, 2]])
    with pytest.raises(InputError, match="not all 0"):
        measures.fused_scores([[[1, 2]]], [0])
