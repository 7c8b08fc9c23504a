import gzip

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

from fsparity import InputError, read_table, select

TEXT = "+1 1:0.5 3:2\n-1\n-1 2:1e-3 # a remark\n"


@pytest.mark.parametrize("name", ["a.libsvm", "a.txt", "a", "a.t"])
@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        "# made today\n" + TEXT,
        TEXT.replace("\n", " \r\n"),
        TEXT.replace(" ", "\t"),
        gzip.compress(TEXT.encode(), mtime=0),
    ],
    ids=["plain", "comment", "crlf", "tabs", "gzip"],
)
def test_it_is_known_by_its_lines(read, name, content):
    table = read(content, name)
    assert (table.features, table.classes, table.labels.tolist()) == (
        ("att_1", "att_2", "att_3"),
        ("-1", "1"),
        [1, 0, 0],
    )
    assert table.values.toarray().tolist() == [[0.5, 0, 2], [0, 0, 0], [0, 0.001, 0]]


def test_a_table_far_too_large_to_be_dense_stays_sparse(tmp_path):
    y = np.arange(3000) % 2
    X = sparse.hstack([sparse.csr_array(y[:, None] * 1.0), sparse.eye_array(3000, 30_000, k=27_000)], format="csr")
    dump_svmlight_file(
        sparse.csr_matrix((X.data, X.indices.astype("i4"), X.indptr.astype("i4"))), y, str(tmp_path / "a")
    )
    table = read_table(tmp_path / "a", drop="att_5")
    assert (table.is_sparse, table.n_features) == (True, 30_000)
    assert table.features[select(table, method="infogain").ranking[0]] == "att_0"


@pytest.mark.parametrize("line", ["1 3:1 2:1", "1,2 1:1", "1 1:x", "1 99999999999:1"])
def test_a_bad_line_names_the_format(read, line):
    with pytest.raises(InputError, match="libsvm"):
        read(f"{TEXT}{line}\n")


def test_times_of_day_are_not_taken_for_it(read):
    assert read("n at class\n1 12:30 a\n2 13:30 b\n", "a.txt").features == ("n", "at")
