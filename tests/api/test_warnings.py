"""A frame or an array gets the checks that a file gets, as warnings of one class."""

import numpy as np
import pandas as pd
import pytest

from fsparity import MRMR, InfoGain, InputError, InputWarning, read_table, select, write_table
from fsparity.core.convert import as_table

pytestmark = pytest.mark.filterwarnings("error")

Y = pd.Series(np.arange(40) % 2, name="outcome")
SIGNAL = Y + np.linspace(0, 0.5, 40)


def frame(**columns):
    return pd.DataFrame({"signal": SIGNAL, **columns})


def with_blank(cells, row):
    return [None if at == row else cell for at, cell in enumerate(cells)]


def split(table):
    return table.iloc[:, :-1], table.iloc[:, -1]


IDS = {"n": range(500, 540), "who": [f"p{at}" for at in range(40)], "patient_id": range(0, 4000, 100)}


@pytest.mark.parametrize("blank", [None, 0, 25])
@pytest.mark.parametrize("name", IDS)
def test_a_row_id_is_named_in_a_frame_and_in_a_file_despite_a_blank(name, blank, tmp_path):
    X = frame(**{name: with_blank(IDS[name], blank)})
    with pytest.warns(InputWarning, match=f"'{name}' looks like a row id.*out of X"):
        InfoGain().fit(X, Y)
    X.join(Y).to_csv(tmp_path / "a.csv", index=False)
    with pytest.warns(InputWarning, match=f"'{name}' looks like a row id.*--drop"):
        read_table(tmp_path / "a.csv")


def test_a_shuffled_row_number_is_found_in_an_array():
    with pytest.warns(InputWarning, match="'x1' looks like a row id") as caught:
        select(np.column_stack([SIGNAL, np.random.default_rng(0).permutation(40)]), Y, "chi2")
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("X", "y", "message", "settled"),
    [
        (frame(dose=["1.5", "2"] * 20), Y, "'dose' holds numbers as text", {"categorical": ["dose"]}),
        (frame(dose=["1.5", "?"] * 20), Y, "'dose' mixes numbers with words", {"categorical": ["dose"]}),
        (frame(hue=["red", "red "] * 20), Y, "both 'red' and 'red '", {"categorical": ["hue"]}),
        (frame(), ["yes", "no", "Yes", "no"] * 10, "both 'Yes' and 'yes'", {"target_type": "classes"}),
        (frame(), [f"s{at}" for at in range(40)], "40 classes in 40 rows", {"target_type": "classes"}),
        (frame(Class=Y), Y, "'Class' is a feature, but may be the target", None),
        (frame(target=Y), Y.to_numpy(), "'target' is a feature, but may be the target", None),
        (frame(), Y.sample(frac=1, random_state=0), "same index labels in another order", None),
    ],
)
def test_a_doubt_is_voiced_until_it_is_settled(X, y, message, settled):
    with pytest.warns(InputWarning, match=message):
        select(X, y, "relieff", n_neighbors=1)
    if settled:
        assert select(X, y, "correlation", **settled).scores.any()


def test_an_index_with_other_labels_is_no_cause_for_doubt():
    assert select(frame(), Y.set_axis(range(100, 140)), "chi2").scores[0] == 40
    assert select(frame()[::-1], pd.Categorical(Y[::-1]), "chi2").scores[0] == 40


def test_the_frames_of_the_example_files(inputs):
    with pytest.warns(InputWarning, match="'account_id' looks like a row id"):
        select(*split(pd.read_csv(inputs / "id-column.csv")), "infogain")
    with pytest.raises(InputError, match="looks continuous"):
        select(*split(pd.read_csv(inputs / "whole-number-target.csv")), "infogain")
    with pytest.warns(InputWarning, match="'g1', 'g2', 'g3', 'g4' holds numbers as text"):
        select(*split(pd.read_csv(inputs / "genes-in-rows.csv", index_col=0).T), "infogain")


def test_an_empty_result_says_why():
    X, y = np.random.default_rng(0).normal(size=(100, 3)), np.arange(100) < 3
    with pytest.warns(InputWarning, match="No feature was selected.* 97% of the rows. Try scoring='auc'"):
        select(X, y, "wrapper-c45")
    with pytest.warns(InputWarning, match="Every feature scores 0.*MDL"):
        select(X, y, "infogain")
    with pytest.warns(InputWarning, match="No feature was selected. Lower the threshold"):
        select(frame(), Y, "infogain", threshold=5)


@pytest.mark.filterwarnings("error")
def test_features_that_a_greedy_ranking_starts_with_raise_no_alarm():
    X, y = np.random.default_rng(0).normal(size=(60, 4)), np.arange(60) % 2
    found = select(X + 2 * y[:, None], y, "cfs", search="greedy", full_ranking=True, start=(1, 2))
    assert np.isnan(found.scores).tolist() == [False, True, True, False]


@pytest.mark.parametrize("rule", ["sd", "mdl"])
def test_counts_are_levels_for_mrmr_unless_a_rule_is_named(rule, inputs):
    X, y = split(pd.read_csv(inputs / "poisson.csv"))
    with pytest.warns(InputWarning, match="Each whole number counts as a level"):
        MRMR().fit(X, y)
    twin = select(X + 0.5, y, "mrmr", discretize=rule).ranking
    assert MRMR(discretize=rule).fit(X, y).ranking_.tolist() == twin.tolist()
    codes = X % 4
    assert select(codes, y, "mrmr", discretize=rule).ranking.tolist() == select(codes, y, "mrmr").ranking.tolist()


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
