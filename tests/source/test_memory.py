import numpy as np
import pandas as pd
import polars as pl
import pytest
from literal import as_table
from scipy import sparse

from fsparity import InputError

NAN = np.nan


def test_a_frame_of_every_column_type():
    frame = pd.DataFrame(
        {
            "text": ["b", None, "a"],
            "declared": pd.Categorical(["lo", "hi", None], categories=["lo", "mid", "hi"]),
            "flag": [True, False, True],
            "nullable flag": pd.array([None, True, False], "boolean"),
            "nullable": pd.array([7, None, 9], "Int64"),
            "objects": np.array([1, 2.5, None], object),
            "date": pd.to_datetime(["1970-01-02", None, "1970-01-01"]),
        },
        index=["z", "z", 3],
    )
    before = frame.copy()
    table = as_table(frame, pd.Series(["y", "x", "y"], index=[9, 8, 7], name="kind"))
    expected = [[1, 0, 1, NAN, 7, 1, 864e5], [NAN, 2, 0, 1, NAN, 2.5, NAN], [0, NAN, 1, 0, 9, NAN, 0]]
    np.testing.assert_array_equal(table.values, expected)
    assert table.levels == {0: ("a", "b"), 1: ("lo", "mid", "hi"), 2: ("False", "True"), 3: ("False", "True")}
    assert (table.labels.tolist(), table.classes, table.target) == ([1, 0, 1], ("x", "y"), "kind")
    pd.testing.assert_frame_equal(frame, before)
    np.testing.assert_array_equal(as_table(table.X, table.y).values, expected)


def test_a_polars_frame():
    frame = pl.DataFrame(
        {"enum": ["lo", "hi"], "category": ["z", "a"], "number": [None, 2]},
        schema={"enum": pl.Enum(["lo", "hi"]), "category": pl.Categorical, "number": pl.Int32},
    )
    table = as_table(frame, pl.Series(["n", "m"], dtype=pl.Categorical))
    np.testing.assert_array_equal(table.values, [[0, 1, NAN], [1, 0, 2]])
    assert table.classes == ("m", "n")


@pytest.mark.parametrize("categorical", [[1], ["b"], [False, True], np.array([1])])
def test_a_list_names_the_nominal_columns(categorical):
    frame = pd.DataFrame({"a": [True, False, True], "b": [10.0, 2.0, NAN]})
    table = as_table(frame, [0, 1, 0], categorical)
    np.testing.assert_array_equal(table.values, [[1, 1], [0, 0], [1, NAN]])
    assert table.levels == {1: ("2", "10")}


def test_a_mixed_list_keeps_its_numbers():
    assert as_table([[10, "a"], [2, "b"]], [0, 1]).levels == {1: ("a", "b")}


def test_float_arrays_are_neither_copied_nor_changed():
    X = np.array([[5.0, 1.0], [7.0, 2.0]], np.float32)
    assert as_table(X, [0, 1]).values is X
    as_table(X, [0, 1], "all")
    assert X.tolist() == [[5, 1], [7, 2]]


def test_masked_cells_are_missing():
    np.testing.assert_array_equal(as_table(np.ma.masked_equal([[1], [9]], 9), [0, 1]).values, [[1], [NAN]])


@pytest.mark.parametrize(
    "y", [["a", None, "b"], [0, NAN, 1], pd.array([0, None, 1]), pd.Series([(), None, 1]), [0.5, NAN, 1.5]]
)
def test_rows_without_a_label_are_dropped_and_counted(y):
    table = as_table([[1], [np.inf], [3]], y)
    assert (table.values.tolist(), table.dropped_rows, table.n_classes) == ([[1], [3]], 1, 2)


def test_one_class_present_of_two_declared_is_valid():
    assert as_table([[1], [2]], pd.Categorical(["b", "b"], categories=["b", "a"])).classes == ("b", "a")


@pytest.mark.parametrize(
    ("X", "y", "categorical", "message"),
    [
        ([[1], [2]], ["a", "a"], "auto", "only one class, 'a'"),
        ([[1], [2]], [0, 1, 0], "auto", "2 rows but y has 3"),
        ([1, 2], [0, 1], "auto", "Reshape"),
        ([[1, 2], [3]], [0, 1], "auto", "differ in length"),
        ([[1], [2]], [None, None], "auto", "no row with a label"),
        (pd.DataFrame({"age": [1, 2]}), [0, 1], ["agee"], "Did you mean 'age'"),
        ([[1], [2]], [0, 1], [1], "positions from 0 to 0"),
        (sparse.csr_array((100_000, 100_000)), np.arange(100_000) % 2, "auto", "dense copy.*74.5 GiB"),
    ],
)
def test_bad_input_is_named(X, y, categorical, message):
    with pytest.raises(InputError, match=message):
        as_table(X, y, categorical)
