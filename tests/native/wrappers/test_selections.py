import numpy as np
import pytest
from learner_tables import corral, fit, make_table, merits, noise, random_subsets, random_table

from fsparity.plumbing.errors import InputError, TimeLimitError

pytestmark = pytest.mark.parametrize("method", ["wrapper-c45", "wrapper-knn", "wrapper-nb"])

SEARCHES = [
    {},
    {"direction": "backward"},
    {"direction": "bidirectional", "stale_limit": 2},
    {"search": "greedy"},
    {"search": "greedy", "direction": "backward"},
    {"search": "greedy", "conservative": True},
]


@pytest.mark.parametrize("params", SEARCHES)
def test_every_search_finds_wekas_subset(method, params):
    for table in (corral(48, 7), random_table(2, "mixed", 40, 6, 0.05)):
        native, weka = (fit(table, method, backend, **params) for backend in ("native", "weka"))
        assert (native.subset.tolist(), native.merit) == (weka.subset.tolist(), weka.merit)


def test_threads_change_nothing(method):
    table = random_table(4, "mixed", 400, 12, 0.02)
    alone, shared = fit(table, method), fit(table, method, n_jobs=3)
    assert (alone.subset.tolist(), alone.merit) == (shared.subset.tolist(), shared.merit)


def test_fewer_rows_than_folds_leaves_one_out(method):
    table, subsets = random_table(0, "few", 4, 3), random_subsets(0, 3, 4)
    assert merits(table, method, subsets) == merits(table, method, subsets, "weka", folds=4)


def test_one_row_is_refused(method):
    with pytest.raises(InputError, match="1 sample"):
        fit(make_table([[1, 2]], [0]), method)


def test_a_long_search_stops_at_its_time_limit(method):
    with pytest.raises(TimeLimitError):
        fit(noise(3000, 300), method, direction="backward", time_limit=0.05)


def test_float32_in_column_order_gives_the_same_subset(method):
    table = corral(64, 8)
    compact = type(table)(np.asfortranarray(table.values, np.float32), table.labels, table.classes)
    compact.values.flags.writeable = compact.labels.flags.writeable = False
    assert fit(compact, method).subset.tolist() == fit(table, method).subset.tolist()
