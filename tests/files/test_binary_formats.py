from datetime import time, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from file_tables import contents
from scipy import sparse
from scipy.io import savemat

from fsparity.files import read_table
from fsparity.plumbing.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

AS_CSV = "size,ripe,picked,class\n0.1,TRUE,2024-01-02,1\n,FALSE,2024-01-03,2\n3,TRUE,2024-01-02,1\n"
AS_NUMBERS = AS_CSV.replace("2024-01-02", "1704153600000").replace("2024-01-03", "1704240000000")
X = np.array([[1, 0], [0, 5], [7, 9]], np.uint16)


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_sheet_with_title_and_margin_reads_as_its_csv(read, tmp_path):
    second, third = pd.Timestamp("2024-01-02"), pd.Timestamp("2024-01-03")
    rows = [AS_CSV.split()[0].split(","), [0.1, True, second, 1], [None, False, third, 2], [" 3 ", True, second, 1.0]]
    path = save_workbook(tmp_path / "a.xlsx", about=[["Notes"]], data=[["Harvest"], [], *([None, *r] for r in rows)])
    assert contents(read_table(path)) == contents(read(AS_NUMBERS))


def test_old_excel_reads_as_its_csv(read):
    assert contents(read_table(Path(__file__).with_name("old_excel.xls"))) == contents(read(AS_NUMBERS))


def test_times_and_durations_are_numbers_unless_declared(tmp_path):
    rows = [["at", "took", "y"], [time(0, 1), timedelta(days=2), "a"], [time(12), None, "b"]]
    path = save_workbook(tmp_path / "a.xlsx", data=rows)
    np.testing.assert_array_equal(read_table(path).values, [[60_000, 172_800_000], [43_200_000, np.nan]])
    assert read_table(path, categorical="at").levels == {0: ("00:01:00", "12:00:00")}


def test_numbers_that_parquet_holds_as_text_are_numbers(tmp_path):
    pd.DataFrame({"dose": ["1.5", "2"], "y": [0, 1]}).to_parquet(path := tmp_path / "a.parquet")
    assert read_table(path).values.tolist() == [[1.5], [2]]


@pytest.mark.parametrize("part", ["a row index", "a data type"])
def test_damage_that_crashes_scipy_is_an_error(part, tmp_path):
    savemat(path := tmp_path / "a.mat", {"X": sparse.csc_array(X.astype(float)), "Y": [0, 1, 0]})
    damaged = bytearray(path.read_bytes())
    first_index = damaged.index(np.int32([0, 2, 1, 2]).tobytes())
    damaged[first_index + 3 if part == "a row index" else first_index - 7] ^= 0x40
    path.write_bytes(damaged)
    with pytest.raises(InputError, match="damaged"):
        read_table(path)


def test_formula_without_a_saved_value_is_text(tmp_path):
    path = save_workbook(tmp_path / "a.xlsx", data=[["=1+1", "y"], [1, "a"], [2, "b"]])
    with pytest.warns(UserWarning, match="formula in A1 has no saved value"):
        assert read_table(path).features == ("=1+1",)


def test_choice_of_sheet(tmp_path):
    rows = [[1, "a"], [2, "b"]]
    path = save_workbook(tmp_path / "a.xlsx", one=[["p", "y"], *rows], two=[["q", "y"], *rows])
    with pytest.warns(UserWarning, match="Read the sheet 'one', and not 'two'.*--sheet"):
        assert read_table(path).features == ("p",)
    assert read_table(path, sheet="two").features == ("q",)
    with pytest.raises(InputError, match="no sheet 'three'"):
        read_table(path, sheet="three")


def test_parquet_keeps_declared_order_and_sorts_the_rest(tmp_path):
    columns = {
        "declared": pd.Categorical(["a", "z", None], ["z", "unused", "a"]),
        "text": ["v", "u", None],
        "nullable": pd.array([1, None, 3], "Int64"),
        "day": pd.to_datetime(["1970-01-02"] * 3).date,
        "nested": [[1], [2], []],
        "class": [1, 0, 1],
    }
    pd.DataFrame(columns, index=[5, 3, 9]).to_parquet(path := tmp_path / "a.parquet")
    with pytest.raises(InputError, match="--drop 'nested'"):
        read_table(path)
    table = read_table(path, drop="nested")
    assert (table.levels, table.classes) == ({0: ("z", "unused", "a"), 1: ("u", "v")}, ("0", "1"))
    day = 86_400_000
    np.testing.assert_array_equal(table.values, [[2, 1, 1, day], [0, 0, np.nan, day], [np.nan, np.nan, 3, day]])


@pytest.mark.parametrize(
    ("variables", "classes"),
    [
        ({"X": X, "Y": [[1], [-1], [1]]}, ("-1", "1")),
        ({"X": sparse.csc_array(X.astype(float)), "y": [2.0, 1.0, 2.0]}, ("1", "2")),
        ({"X": X, "Y": np.array(["well", "ill", "well"], object)}, ("ill", "well")),
        ({"X": X, "Y": ["well", "ill", "well"]}, ("ill", "well")),
    ],
)
def test_matlab(tmp_path, variables, classes):
    savemat(tmp_path / "a.mat", variables)
    table = read_table(tmp_path / "a.mat")
    assert (table.values.tolist(), table.labels.tolist(), table.classes) == (X.tolist(), [1, 0, 1], classes)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"fea": X}, r"holds fea \(3x2 \w+\). No vector has a label.*--target -1"),
        ({"X": X, "Y": [0, 1]}, "3 samples but Y has 2 labels.*--transpose"),
        ({"X": X, "Y": np.eye(3)}, "not a vector"),
        ({"X": X * 1j, "Y": [0, 1, 0]}, "real numbers"),
    ],
)
def test_bad_matlab(tmp_path, variables, message):
    savemat(tmp_path / "a.mat", variables)
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / "a.mat")


def test_transposed_matlab(tmp_path):
    savemat(tmp_path / "a.mat", {"X": X.T, "Y": [0, 1, 0]})
    assert read_table(tmp_path / "a.mat", transpose=True).values.tolist() == X.tolist()


@pytest.mark.parametrize("ending", ["xlsx", "xls", "parquet", "mat"])
def test_file_of_another_format(read, ending):
    with pytest.raises(InputError, match="damaged"):
        read(AS_CSV, f"data.{ending}")
