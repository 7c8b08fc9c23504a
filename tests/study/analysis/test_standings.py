import pytest
from handmade import analysed, dataset, fits, series

from fsparity import InputError
from fsparity.study.analysis.experiments import Experiment, by_family
from fsparity.study.analysis.speedups import speedups
from fsparity.study.analysis.standings import checked_weights, field_of, standings


def result(method, name="corral", subset=(0, 1, 2, 3), cost=1, missing=0, **fields):
    one = series(method, dataset(name), **fields)
    every = fits(one, lambda *_: subset, lambda m, n: cost * m * n)
    return analysed(one, every[: len(every) - missing])


def test_weights_move_the_ranking_but_not_the_front():
    field = field_of([result("cfs", cost=5), result("fcbf", subset=(0, 1, 2)), result("interact", subset=(0,), cost=9)])
    for weights, order in (({"error": 2}, ["cfs", "fcbf"]), ({"time": 2}, ["fcbf", "cfs"])):
        ranked = standings(field, checked_weights(weights))
        assert [standing.series.setting.id for standing in ranked] == [*order, "interact"]
        assert [standing.on_front for standing in ranked] == [True, True, False]
    assert [standing.place for standing in standings(field, checked_weights(None))] == [1, 1, 3]


def test_a_surface_with_holes_gets_no_rank():
    whole = [result("cfs"), result("cfs", "led"), result("fcbf")]
    field = field_of([*whole, result("fcbf", "led", missing=1), result("interact", missing=1)])
    assert (field.settings, field.datasets, field.left_out) == (["cfs", "fcbf"], ["corral"], ["interact", "led"])
    assert field_of([result("cfs", missing=1)]) is None


def test_unlike_grids_are_compared_on_the_cells_that_they_share():
    field = field_of([result("cfs"), result("fcbf", n_samples=(10, 20))])
    assert field.scalar("MaxTt").tolist() == [[320, 320]]


def test_a_setting_competes_once_and_never_on_a_pseudo_ground_truth():
    pseudo = series("cfs", dataset("colon-pseudo", (), scoring="pseudo-truth"), pseudo_relevant=(0,))
    results = [result("cfs", backend="weka"), result("cfs"), analysed(pseudo, fits(pseudo))]
    assert Experiment("mine", results).contenders == [results[1]]


def test_a_foreign_selector_is_tested_against_the_filters():
    assert list(by_family([result("my.Selector"), result("cfs")])) == ["Subset filters and other selectors"]


def test_speedups_count_only_cells_that_both_sides_finished():
    (speedup,) = speedups([result("cfs"), result("cfs", backend="weka", cost=7, missing=6), result("fcbf")])
    assert (speedup.largest_cell, speedup.in_largest_cell, speedup.overall) == ((8, 40), 7, 7)


@pytest.mark.parametrize(
    "weights",
    [{"eror": 1}, {"time": -1}, {"time": float("nan")}, {"time": "2"}, {"error": 0, "distance": 0, "time": 0}],
)
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError):
        checked_weights(weights)


@pytest.mark.parametrize(("cost", "places"), [(2e-6, [1, 1]), (2e-3, [1, 2])])
def test_less_than_a_millisecond_is_a_tie(cost, places):
    field = field_of([result("cfs", cost=1e-6), result("fcbf", cost=cost)])
    assert [standing.place for standing in standings(field, checked_weights(None))] == places
