import math

import numpy as np
import pytest

from fsparity import InputError
from fsparity.study import measures

GRID = (8, 16), (10, 100, 1000)


@pytest.mark.parametrize(("shape", "area"), [((5, 12), 44), ((7, 4), 18), ((5, 8), 28), ((1, 3), 2), ((1, 1), 1)])
def test_volume_of_a_constant_is_the_area(shape, area):
    assert measures.volume(np.ones(shape)) == area


def test_volume_is_the_trapezoid_rule():
    surface = np.random.default_rng(0).random((4, 6))
    assert measures.volume(surface) == pytest.approx(np.trapezoid(np.trapezoid(surface)))


def test_scalars_of_both_papers():
    error = np.array([[0.5, 0.106, 0.1], [0.6, 0.104, 0.2]])
    time = [[1, 2, 3], [4, 5, 6]]
    assert measures.scalars_2018(error, np.zeros((2, 3)), time, *GRID) == pytest.approx(
        {"MinEr": 0.1, "Er5": 1600, "VuEr": 0.455, "MinDi": 0, "Di5": 80, "VuDi": 0, "MaxTt": 6, "VuTt": 7}
    )
    assert measures.scalars_2012(1 - error, np.ones((2, 3)), time, *GRID) == pytest.approx(
        {"Fscore": 0.9, "Fs95": 800, "VuFs": 1.545, "Jaccard": 1, "Ji95": 80, "VuJi": 2, "Time": 6, "VuTt": 7}
    )


def test_a_hole_is_never_counted_as_zero():
    surface = [[0.5, 0.4, 0.3], [0.5, 0.4, np.nan]]
    scalars = measures.scalars_2018(surface, np.full((2, 3), np.nan), surface, *GRID)
    assert {name: value for name, value in scalars.items() if not math.isnan(value)} == {"MinEr": 0.3, "Er5": 8000}


def test_volume_interval_covers_the_true_volume():
    draws = np.random.default_rng(0).normal(0.5, 0.2, (600, 3, 4, 5))
    intervals = [measures.volume_interval(d.mean(axis=2), d.std(axis=2, ddof=1) / 5**0.5, 5) for d in draws]
    assert 0.92 <= np.mean([low <= 3 <= high for _, low, high in intervals]) <= 0.98


def test_time_exponents_see_through_fixed_costs_and_holes():
    n_features, n_samples = 2 ** np.arange(3, 8), 2 ** np.arange(3, 15)
    time = 1e-4 + 1e-8 * np.outer(n_features, n_samples**2.0)
    time[-1, -1] = np.nan
    assert measures.time_exponents(time, n_features, n_samples) == pytest.approx((2, 1), abs=0.01)
    assert measures.time_exponents(time[:1], [8], n_samples) == pytest.approx((2, np.nan), abs=0.01, nan_ok=True)
    assert np.isnan(measures.time_exponents(np.full((2, 3), np.nan), *GRID)).all()


def test_a_transposed_surface_is_refused():
    with pytest.raises(InputError, match="a row for each m"):
        measures.five_percent_amount(np.ones((3, 2)), *GRID)
