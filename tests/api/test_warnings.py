"""The warnings that remain: a result that holds less than was asked for, and a value that will not read back."""

import numpy as np
import pandas as pd
import pytest
from literal import as_table

from fsparity import InputError, InputWarning, read_table, select, write_table

pytestmark = pytest.mark.filterwarnings("error")

Y = pd.Series(np.arange(40) % 2, name="outcome")
SIGNAL = Y + np.linspace(0, 0.5, 40)


def frame(**columns):
    return pd.DataFrame({"signal": SIGNAL, **columns})


def test_an_empty_result_says_why():
    X, y = np.random.default_rng(0).normal(size=(100, 3)), np.arange(100) < 3
    with pytest.warns(InputWarning, match="No feature was selected.* 97% of the rows. Try scoring='auc'"):
        select(X, y, "wrapper-c45", as_original=True)
    with pytest.warns(InputWarning, match="Every feature scores 0.*MDL") as caught:
        select(X, y, "infogain")
    assert caught[0].filename == __file__
    with pytest.warns(InputWarning, match="No feature was selected. Lower the threshold"):
        select(frame(), Y, "infogain", threshold=5)


@pytest.mark.filterwarnings("error")
def test_features_that_a_greedy_ranking_starts_with_raise_no_alarm():
    X, y = np.random.default_rng(0).normal(size=(60, 4)), np.arange(60) % 2
    found = select(X + 2 * y[:, None], y, "cfs", search="greedy", full_ranking=True, start=(1, 2))
    assert np.isnan(found.scores).tolist() == [False, True, True, False]


def test_a_level_that_would_read_back_as_missing(tmp_path):
    table = as_table(pd.DataFrame({"region": ["NA", "EU"]}), [0, 1])
    for ending in ("csv", "xlsx"):
        with pytest.warns(InputWarning, match="'NA' of 'region' will read back as missing.*--not-missing 'NA'"):
            write_table(table, tmp_path / f"a.{ending}")
    write_table(table, tmp_path / "a.arff")
    assert read_table(tmp_path / "a.arff").levels == table.levels


@pytest.mark.parametrize("name", ["folds", "scoring", "start", "search", "categorical", "target_type", "backend"])
def test_a_long_wrong_value_is_not_echoed_whole(name):
    with pytest.raises(InputError) as refusal:
        select(frame(), Y, "wrapper-nb", **{name: [(np.arange(400), np.arange(100))] * 5})
    assert len(str(refusal.value).splitlines()) == 1
    assert len(str(refusal.value)) < 300
