"""A column that names the rows is left out, and one that describes them stays."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from fsparity import InputError, select
from fsparity.api.doors import PLAIN, table_through

N = 60
RNG = np.random.default_rng(0)
SORTED = np.repeat(["u", "v"], N // 2)
SHUFFLED = RNG.permutation(SORTED)
UP = np.arange(1, N + 1)
BY_DEGREES = np.where(UP + RNG.normal(scale=9, size=N) > N / 2, "v", "u")


def left_out(table):
    return [table.features[column] for column in sorted(table.left_out)]


@pytest.mark.parametrize("target", [SORTED, SHUFFLED], ids=["sorted", "shuffled"])
@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("who", [f"p{at}" for at in UP]),
        ("Kundennummer", [f"{at * 7919 % 10_000:04}-ABCDE" for at in UP]),
        ("comment", [f"remark {at % 45}" for at in UP]),
        ("customerID", RNG.integers(10**6, 10**7, N)),
        ("account_no", RNG.integers(10**6, 10**7, N)),
        ("Sample code number", RNG.integers(10**6, 10**7, N)),
        ("tweet_id", 90_071_992_547_409_930 + UP),
        ("patient_id", np.repeat(RNG.integers(10**6, 10**7, N // 3), 3)),
        ("Unnamed: 0", UP - 1),
        ("Lfd", UP),
        ("n", UP[::-1] + 500),
        ("ref", RNG.permutation(N)),
        ("n", [None if at == 25 else at for at in UP]),
        ("line", np.sort(RNG.choice(75, N, replace=False))),
    ],
)
def test_an_id_is_left_out_under_any_name_unless_it_is_used(name, cells, target, mend):
    columns = {"size": RNG.normal(size=N), name: cells}
    table = mend(columns, target)
    assert (left_out(table), [mend.columns for mend in table.mended]) == ([name], [(name,)])
    assert mend(columns, target, use=[name]).mended == ()


@pytest.mark.parametrize(
    ("name", "cells", "target"),
    [
        ("dose", UP, SORTED),
        ("Dose (mg)", UP, SHUFFLED),
        ("ageYears", RNG.permutation(N) + 18, SHUFFLED),
        ("stimulus", UP, BY_DEGREES),
        ("stimulus", np.repeat(UP[: N // 2], 2), SORTED),
        ("turnover", np.sort(RNG.integers(10**4, 10**6, N)), SORTED),
        ("glycemic index", RNG.choice(1000, N, replace=False), SHUFFLED),
        ("Reynolds number", RNG.choice(10**5, N, replace=False), SHUFFLED),
        ("acid", RNG.choice(1000, N, replace=False), SHUFFLED),
        ("index", UP * 1.1, SORTED),
        ("store_id", UP % 5, SORTED),
        ("town", [f"t{at % 25}" for at in UP], SORTED),
        ("id_date", pd.date_range("2020-01-01", periods=N), SORTED),
    ],
)
def test_a_real_feature_stays(name, cells, target, mend):
    assert left_out(mend({name: cells}, target)) == []


def test_ranks_are_no_row_numbers(mend):
    assert left_out(mend({name: RNG.permutation(N) + 1 for name in "abc"})) == []


def test_a_counter_after_a_shuffle_and_a_split(mend):
    rows = RNG.permutation(400)[:300]
    assert left_out(mend({"size": RNG.normal(size=300), "ref": rows}, np.where(rows < 200, "u", "v"))) == ["ref"]


@pytest.mark.parametrize("container", [np.array, sparse.csr_array, np.ndarray.tolist])
def test_a_counter_in_an_array(container):
    X = container(np.column_stack([RNG.normal(size=N), UP]))
    assert left_out(table_through(PLAIN, X, SORTED)) == ["x1"]
    assert table_through(PLAIN, X, SORTED, use=[1]).mended == table_through(PLAIN, X, SORTED, use="x1").mended == ()


def test_an_id_that_is_declared_nominal_is_left_out_too():
    X = pd.DataFrame({"size": UP % 7, "who": pd.Categorical([f"p{at}" for at in UP])})
    assert left_out(table_through(PLAIN, X, SORTED)) == ["who"]


@pytest.mark.parametrize("name", ["outcome", "Class"])
def test_a_copy_of_the_target_is_left_out_and_a_perfect_feature_is_not(name):
    y = pd.Series(SHUFFLED, name="outcome")
    X = pd.DataFrame({"flag": y == "u", name: y, "label": UP % 3})
    assert left_out(table_through(PLAIN, X, y)) == [name]


def test_a_table_of_nothing_but_ids_says_so():
    with pytest.raises(InputError, match=r"No feature is left.*'id'.*use="):
        select(pd.DataFrame({"id": UP}), SORTED, "infogain")
