"""What is written holds the user's own cells, in every row, and they keep their meaning across formats."""

import csv
import datetime
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from real_weka import java
from scipy.io import savemat

import fsparity
from fsparity import InputError, apply, read_table, write_table
from fsparity.cli.main import app
from fsparity.files import stored

pytestmark = pytest.mark.filterwarnings("ignore::fsparity.InputWarning")

TEXT = """\
zip,account,price,cost,day,member,count,outcome
02130,12345678901234567,1.50,"$1,200",25/03/2023,TRUE,7,yes
10001,12345678901234568,NA,-$5,01/12/2021,FALSE,8,No
00501,12345678901234569,1e-3,#DIV/0!,,TRUE,9,no
02130,12345678901234570,-2.25,$7,02/01/2020,FALSE,,
"""
PARIS = datetime.timezone(datetime.timedelta(hours=1))
ARROW = pa.table(
    {
        "big": pa.array([2**53 + 1, None, 2**53 + 3], pa.int64()),
        "small": pa.array([1, 2, 3], pa.uint8()),
        "exact": pa.array([Decimal("0.10"), Decimal("12345678901234567.89"), None]),
        "flag": [True, False, None],
        "zoned": pa.array([datetime.datetime(2024, 1, day, 12, tzinfo=PARIS) for day in (1, 2, 3)]),
        "day": [datetime.date(2024, 1, 1), datetime.date(9999, 12, 31), None],
        "code": ["007", "008", "007"],
        "outcome": pa.array([1, 0, None], pa.int32()),
    }
)
ARFF = """@relation r
@attribute sown date "dd.MM.yyyy"
@attribute zip numeric
@attribute outcome {a,b}
@data
01.01.2024,02130,a
02.01.2024,1.50,b
?,3,?
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(TEXT)
    (tmp_path / "in.arff").write_text(ARFF)
    pq.write_table(ARROW, tmp_path / "in.parquet")


def columns_of(path):
    if path.endswith(".parquet"):
        return pq.read_table(path).to_pydict()
    with open(path, newline="") as stream:  # noqa: PTH123
        rows = openpyxl.load_workbook(path).active.values if path.endswith(".xlsx") else csv.reader(stream)
        return {name: cells for name, *cells in zip(*rows, strict=True)}


@pytest.fixture(params=["select", "apply", "write_table"])
def copy(request):
    """Write every column of a file by each of the three ways."""

    def copy(source, output):
        table = read_table(source, use="all")
        if request.param == "select":
            app(["select", source, "--method", "chi2", "--use", "all", "--output", output], standalone_mode=False)
        elif request.param == "apply":
            apply(fsparity.select(table, method="chi2"), source, output)
        else:
            write_table(table, output)
        return None if output.endswith(".arff") else columns_of(output)

    return copy


def test_text_to_text(copy):
    assert copy("in.csv", "out.csv") == columns_of("in.csv")


@pytest.mark.parametrize("output", ["out.parquet", "out.xlsx"])
def test_text_to_a_typed_format(copy, output):
    written, is_excel = copy("in.csv", output), output.endswith("xlsx")
    day = datetime.datetime if is_excel else datetime.date
    assert [*map(str, written["zip"])] == ["02130", "10001", "00501", "02130"]
    assert written["account"] == [(str if is_excel else int)(12345678901234567 + at) for at in range(4)]
    assert (written["price"], written["count"]) == ([1.5, None, 0.001, -2.25], [7, 8, 9, None])
    assert written["day"] == [day(2023, 3, 25), day(2021, 12, 1), None, day(2020, 1, 2)]
    assert (written["member"], written["outcome"]) == ([True, False, True, False], ["yes", "No", "no", None])
    assert written["member"][0] is True


def test_parquet_keeps_its_types(copy):
    copy("in.parquet", "out.parquet")
    assert pq.read_table("out.parquet").select(ARROW.column_names).equals(pq.read_table("in.parquet"))


def test_parquet_to_text_and_to_a_workbook(copy):
    written = copy("in.parquet", "out.csv")
    assert written["big"] == ["9007199254740993", "", "9007199254740995"]
    assert (written["exact"], written["flag"]) == (["0.10", "12345678901234567.89", ""], ["True", "False", ""])
    assert (written["zoned"][0], written["day"][1]) == ("2024-01-01 12:00:00+01:00", "9999-12-31")
    assert (written["code"], written["outcome"]) == (["007", "008", "007"], ["1", "0", ""])
    written = copy("in.parquet", "out.xlsx")
    assert (written["big"][0], written["small"], written["code"][0]) == ("9007199254740993", [1, 2, 3], "007")
    assert (written["flag"], written["day"][0]) == ([True, False, None], datetime.datetime(2024, 1, 1))


def test_a_workbook_keeps_its_dates_booleans_and_text(copy):
    cells = {
        "day": [datetime.datetime(2024, 1, 1), datetime.datetime(2024, 1, 2)],
        "at": [datetime.time(9, 30), datetime.time(12)],
        "flag": [True, False],
        "zip": ["02130", "10001"],
        "outcome": [1, 0],
    }
    book = openpyxl.Workbook()
    for row in [[*cells], *zip(*cells.values(), strict=True)]:
        book.active.append(row)
    book.save("in.xlsx")
    assert copy("in.xlsx", "out.xlsx") == cells
    assert copy("in.xlsx", "out.parquet") == cells | {"day": [day.date() for day in cells["day"]]}
    assert copy("in.xlsx", "out.csv")["day"] == ["2024-01-01", "2024-01-02"]


def test_arff_keeps_its_patterns_and_digits(copy, tmp_path):
    assert copy("in.arff", "out.csv") == {
        "sown": ["2024-01-01", "2024-01-02", ""],
        "zip": ["02130", "1.50", "3"],
        "outcome": ["a", "b", ""],
    }
    write_table(read_table("in.arff"), "out.arff")
    assert (tmp_path / "out.arff").read_text().endswith(ARFF[ARFF.index("@data") :])


@pytest.mark.parametrize("source", ["in.csv", "in.parquet", "in.arff"])
@pytest.mark.parametrize("output", ["out.csv", "out.xlsx", "out.parquet", "out.arff"])
def test_what_is_written_reads_back_as_the_same_table(source, output):
    before = read_table(source, use="all")
    write_table(before, output)
    after = read_table(output, use="all")
    assert (after.dates, after.dropped_rows, after.y.tolist()) == (before.dates, 1, before.y.tolist())
    pd.testing.assert_frame_equal(
        *(each.X.astype(object).map(lambda cell: str(cell).lower()) for each in (after, before))
    )


@pytest.mark.parametrize("source", ["in.csv", "in.parquet", "in.arff"])
def test_weka_reads_the_dates_that_we_write(source):
    table = read_table(source, use="all")
    write_table(table.take_columns(sorted(table.dates)), "out.arff")
    printed = java("weka.filters.unsupervised.attribute.DateToNumeric", "-i", "out.arff", "-R", "first-last")
    rows = [row.replace("?", "nan").split(",")[:-1] for row in printed.partition("@data")[2].split()]
    np.testing.assert_array_equal(np.array(rows, float), table.with_unlabelled.values[:, sorted(table.dates)])


def test_a_test_file_is_read_as_the_training_file_was(tmp_path):
    table = read_table("in.csv", drop=["zip", "account", "price", "count"])
    fsparity.select(table, method="chi2").save("selection.json")
    apply("selection.json", "in.csv", "train.arff")
    (tmp_path / "test.csv").write_text('cost,day,member,outcome\n"$2,000",02/01/1970 12:00,true,YES\n')
    reduced = apply("selection.json", "test.csv", "test.arff")
    assert reduced.X.iloc[0].to_dict() == {"cost": 2000, "day": 1.5 * 86_400_000, "member": "TRUE"}
    assert reduced.y.tolist() == ["yes"]
    assert "1:yes" in java("weka.classifiers.trees.J48", "-t", "train.arff", "-T", "test.arff", "-p", "0")


@pytest.mark.parametrize("name", ["units-row.csv", "two-blocks.csv"])
def test_rows_of_the_header_are_not_copied(name, copy, inputs):
    written = copy(str(inputs / "as_saved" / name), "out.parquet")
    assert (len(written["moisture"]), {*map(type, written["moisture"])}) == (120, {float})


def test_matlabs_integers_keep_their_digits(copy):
    savemat("in.mat", {"X": np.array([[2**53 + 1], [2**53 + 3]]), "Y": [0, 1]})
    assert copy("in.mat", "out.csv") == {"column_1": ["9007199254740993", "9007199254740995"], "Y": ["0", "1"]}


def test_a_large_file_that_has_changed_is_not_copied_from(tmp_path, monkeypatch):
    small = read_table("in.csv")
    monkeypatch.setattr(stored, "_LARGEST_KEPT", 0)
    large = read_table("in.csv")
    (tmp_path / "in.csv").write_text("a,b\n")
    write_table(small, "out.csv")
    with pytest.raises(InputError, match="has changed or gone since it was read"):
        write_table(large, "out.csv")
    assert (tmp_path / "out.csv").read_text() == TEXT


def test_arrow_and_polars_keep_their_types():
    X, y = ARROW.drop_columns("outcome"), [0, 1, 0]
    selector = fsparity.ChiSquared().fit(X, y)
    assert apply(selector, ARROW).equals(X.select(selector.selection_.names))
    frame = pl.from_arrow(X.drop_columns("zoned"))
    selector = fsparity.ChiSquared().set_output(transform="polars").fit(frame, y)
    assert selector.transform(frame).schema == frame.schema
    assert selector.transform(frame).equals(frame)
    assert apply(selector, frame).equals(frame.select(selector.selection_.names))


def test_a_long_integer_survives_the_default_transform():
    X = pd.DataFrame({"big": [2**53 + 1, 2**53 + 3], "size": [0.5, 1.5]})
    assert fsparity.ChiSquared().fit_transform(X, [0, 1]).tolist() == [[2**53 + 1, 0.5], [2**53 + 3, 1.5]]


def test_a_nullable_integer_keeps_its_levels():
    levels = {0: ("9007199254740993", "9007199254740995")}
    assert read_table("in.parquet", categorical="big").levels[0] == levels[0]
    for X in (ARROW.select(["big"]), pl.from_arrow(ARROW.select(["big"]))):
        assert fsparity.select(X, [0, 1, 1], "chi2", categorical="all").header.levels == levels
