import csv
from dataclasses import replace

import openpyxl
import pytest
from file_tables import AWKWARD_NAMES, any_tables, awkward_table, contents
from hypothesis import given

from fsparity.files import check_destination, read_table, spreadsheet_text, write_table
from fsparity.plumbing.errors import InputError


@pytest.mark.parametrize("ending", ["csv", "TSV", "csv.gz", "tsv.gz", "arff", "arff.gz", "xlsx", "parquet"])
def test_awkward_table_survives(tmp_path, ending):
    write_table(awkward_table(), path := tmp_path / f"out.{ending}")
    assert contents(read_table(path)) == contents(awkward_table())
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("ending", ["arff", "parquet"])
@given(table=any_tables())
def test_lossless_formats(tmp_path, ending, table):
    write_table(table, path := tmp_path / f"out.{ending}")
    assert contents(read_table(path, as_original=True)) == contents(table)


def test_no_cell_is_a_formula(tmp_path):
    write_table(awkward_table(), tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [cell.value for cell in sheet[1]] == [*AWKWARD_NAMES, "=class"]
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}
    write_table(awkward_table(), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8") as stream:
        assert not [cell for row in csv.reader(stream) for cell in row if cell.startswith(("=", "@", "-x"))]


def test_spreadsheet_text():
    for formula in ("=1", "+A1", "-1+2", "@SUM(A1)", "\t=1"):
        assert spreadsheet_text(formula) == f"'{formula}"
    for harmless in ("a=b", "-1", "+0.5", "-", ""):
        assert spreadsheet_text(harmless) == harmless


def test_feature_named_as_the_target_is_told_apart(tmp_path):
    with pytest.warns(UserWarning, match="Several columns"):
        write_table(replace(awkward_table(), target="-x"), tmp_path / "out.arff")
    assert read_table(tmp_path / "out.arff").target == "-x.1"


def test_failed_write_keeps_the_old_file(tmp_path):
    (path := tmp_path / "out.xlsx").write_text("old")
    with pytest.raises(InputError, match="cannot hold"):
        write_table(replace(awkward_table(), target="bell\a"), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "message"),
    [("out.json", "End it with"), ("in.csv", "overwrite"), ("link.csv", "overwrite"), ("no/out.csv", "missing")],
)
def test_bad_destination(tmp_path, name, message):
    (source := tmp_path / "in.csv").touch()
    (tmp_path / "link.csv").symlink_to(source)
    with pytest.raises(InputError, match=message):
        check_destination(tmp_path / name, source)
