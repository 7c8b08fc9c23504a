import numpy as np
from handmade import analysed, fits, series

from fsparity.reporting.canvas import BLUE, GREY, RED
from fsparity.study.measures import Friedman
from fsparity.study.report.figures.maps import Scales, surface_maps
from fsparity.study.report.figures.significance import bar_colour, cliques


def ranks(*mean_ranks, rejects=True):
    return Friedman(0, 0, np.array(mean_ranks), 1.0, rejects)


def test_bars_are_red_only_where_the_difference_is_significant():
    assert [bar_colour(ranks(1.5, 1.0, 3.5), method) for method in range(3)] == [GREY, BLUE, RED]
    assert bar_colour(ranks(1.5, 1.0, 3.5, rejects=False), 2) == GREY


def test_cliques_join_the_methods_that_cannot_be_told_apart():
    assert cliques(ranks(1.0, 1.8, 2.6, 2.7, 5.0)) == [(1.0, 1.8), (1.8, 2.7)]
    assert cliques(ranks(1.0, 3.0, rejects=False)) == [(1.0, 3.0)]


def test_an_unfinished_cell_is_crossed_out_and_has_no_colour():
    one = series()
    results = [analysed(one, fits(one)[:-1])]
    for panel in surface_maps(results, Scales.of(results)).axes[:3]:
        assert panel.collections[0].get_array().mask.tolist() == [[False] * 3, [False, False, True]]
        assert panel.lines[0].get_xydata().tolist() == [[2.5, 1.5]]
