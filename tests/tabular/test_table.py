"""What a table knows of its target, its dates and its storage."""

import numpy as np
import pandas as pd
import pytest
from literal import table_as_given
from scipy import sparse

from fsparity import Table, read_table, write_table

ARFF = """@relation visits
@attribute id numeric
@attribute day date yyyy-MM-dd
@attribute outcome {well, ill}
@attribute ward {east, west}
@attribute dose numeric
@data
7, 1970-01-02, well, east, 1.5
7, 1970-01-03, ill, west, 2.5
8, 1970-01-04, ?, west, 2.5
"""


@pytest.fixture
def visits(tmp_path):
    (tmp_path / "visits.arff").write_text(ARFF)
    return read_table(tmp_path / "visits.arff", target="outcome", drop="id")


def kinds(table):
    return [table.kind(column) for column in range(table.n_features)]


def test_a_file_gives_kinds_and_the_place_of_the_target(visits):
    assert (kinds(visits), visits.target_position, visits.dropped_rows) == (["date", "nominal", "numeric"], 1, 1)


@pytest.mark.parametrize(
    ("columns", "expected", "position"),
    [([0, 2], ["date", "numeric"], 1), ([1, 2], ["nominal", "numeric"], 0), ([0], ["date"], None)],
)
def test_both_follow_the_columns_that_are_taken(visits, columns, expected, position):
    taken = visits.take_columns(columns)
    assert (kinds(taken), taken.target_position) == (expected, position)


def test_frames_and_parquet_know_dates_from_numbers(tmp_path):
    frame = pd.DataFrame({"dose": [1, 2], "day": pd.to_datetime(["2020-01-01", "2020-01-02"]), "class": ["a", "b"]})
    frame.to_parquet(tmp_path / "visits.parquet")
    assert kinds(read_table(tmp_path / "visits.parquet")) == ["numeric", "date"]
    assert kinds(table_as_given(frame.iloc[:, :2], frame["class"])) == ["numeric", "date"]
    assert kinds(table_as_given(frame.iloc[:, :2], frame["class"], ["day"])) == ["numeric", "nominal"]


@pytest.mark.parametrize(
    ("labels", "classes", "kind", "written"),
    [([1, -1, 0], ("a", "b"), "classes", "1,b\n2,\n3,a\n"), ([0.5, np.nan, -1], (), "numeric", "1,0.5\n2,\n3,-1\n")],
)
def test_either_kind_of_target_can_have_gaps(labels, classes, kind, written, tmp_path):
    table = Table(np.array([[1.0], [2], [3]]), np.array(labels), classes)
    assert (table.target_type, table.y.isna().tolist()) == (kind, [False, True, False])
    assert (table.labelled().values.tolist(), table.labelled().dropped_rows) == ([[1], [3]], 1)
    write_table(table, tmp_path / "gaps.csv")
    assert (tmp_path / "gaps.csv").read_text().endswith("x0,class\n" + written)


def test_a_sparse_table_stays_sparse_until_it_must_not():
    values = np.arange(12.0).reshape(4, 3) % 5
    table = table_as_given(sparse.csr_array(values), [0, 1, None, 1]).labelled().take_columns([2, 0])
    assert table.is_sparse
    assert table.dense().values.tolist() == table.X.to_numpy().tolist() == values[[0, 1, 3]][:, [2, 0]].tolist()
