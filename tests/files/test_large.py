"""Long files, which Arrow parses, and sparse ones, which stay sparse, read as small ones do."""

import gzip
import subprocess
import sys

import numpy as np
import pytest

from fsparity import InputError, read_table
from fsparity.files import write_table
from fsparity.files.formats import arff_sparse
from fsparity.files.text import arrow

ROWS = "0.1,a,1e-320,y\n?,b,-0.0,n\n1.7976931348623157e308,a,0.30000000000000004,y\n+5.,?,.5,n\n"
HEADER = "@relation r\n@attribute p real\n@attribute q {a,b,'c d','?'}\n@attribute r real\n@attribute y {y,n}\n@data\n"
TEXTS = {
    "plain.csv": "p,q,r,y\n" + ROWS,
    "windows.csv": "\ufeffTitle\r\n\r\np,q,r,y\r\n" + ROWS.replace("\n", "\r\n\r\n"),
    "mac.csv": "p,q,r,y\r" + ROWS.replace("\n", "\r"),
    "spaced.csv": "p,q,r,y\n" + ROWS.replace(",", " , ") + '1,"é, ""x""",NA,y',
    "blank-row.csv": "p,q,r,y\n" + ROWS + ",,,\n# the end\n",
    "headless.csv": "\ufeff" + ROWS * 2,
    "plain.arff": HEADER + "%\n" + ROWS + "% one, two\n%\n",
    "quoted.arff": HEADER + ROWS + "1, 'c d' ,2,y\n3,'?',4,\"n\"\n",
    "odd.arff": HEADER + ROWS + "1 a 2 y\n1,a,2,y % why\n%1,a,2,y\n{0 3}\n",
}
SPARSE = HEADER + "{0 1.5, 3 n}\n{}\n{1 'c d',2 ?} % why\n0,b,-2,n\n{1 '?', 2 7},{1}\n{0 0,1 ?,3 ?}\n"


def facts(table):
    whole = (table.with_unlabelled or table).dense()
    sparse_rows = None if whole.arff is None or whole.arff.sparse_rows is None else whole.arff.sparse_rows.tolist()
    return repr((whole.values.tolist(), whole.labels.tolist(), whole.classes, whole.levels, whole.names, sparse_rows))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gzip"])
@pytest.mark.parametrize("name", TEXTS)
def test_arrow_splits_a_file_as_python_does(name, encoding, tmp_path, monkeypatch):
    path, text = tmp_path / name, TEXTS[name].removeprefix("\ufeff" * (encoding == "utf-16"))
    path.write_bytes(gzip.compress(text.encode()) if encoding == "gzip" else text.encode(encoding))
    by_python = facts(read_table(path))
    monkeypatch.setattr(arrow, "_WORTH_IMPORTING_ARROW", 0)
    assert facts(read_table(path)) == by_python


def test_a_long_file_keeps_every_bit_without_pandas(tmp_path):
    values = np.random.default_rng(0).integers(2**63 - 2**52, size=(30_000, 8)).view(np.float64)
    values[::7, 3] = np.nan
    rows = (",".join([*map(repr, row), "ab"[at % 2]]).replace("nan", "") for at, row in enumerate(values.tolist()))
    (tmp_path / "long.csv").write_text("\n".join([",".join("abcdefghy"), *rows]))
    np.save(tmp_path / "values.npy", values)
    script = """
import sys, numpy, fsparity
print(numpy.array_equal(fsparity.read_table("long.csv").values, numpy.load("values.npy"), equal_nan=True))
print("pyarrow" in sys.modules, "pandas" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["True", "True", "False"]


@pytest.fixture
def sparse_table(tmp_path, monkeypatch):
    (path := tmp_path / "sparse.arff").write_text(SPARSE + "{}\n" * 20)
    dense = read_table(path)
    monkeypatch.setattr(arff_sparse, "_MOST_CELLS_KEPT_DENSE", 0)
    table = read_table(path)
    assert (dense.is_sparse, table.is_sparse, facts(table)) == (False, True, facts(dense))
    return table.with_unlabelled


def test_sparse_rows_are_read_with_their_levels_and_gaps(sparse_table):
    expected = [[1.5, 0, 0], [0, 0, 0], [0, 2, np.nan], [0, 1, -2], [0, 3, 7], [0, np.nan, 0]]
    np.testing.assert_array_equal(sparse_table.dense().values[:6], expected)
    assert sparse_table.labels[:6].tolist() == [1, 0, 0, 1, 0, -1]


def test_sparse_rows_are_written_as_they_came(sparse_table, tmp_path):
    for name, table in (("a.arff", sparse_table), ("a.csv", sparse_table), ("b.csv", sparse_table.dense())):
        with pytest.warns(UserWarning, match="read back") if name.endswith("csv") else np.errstate():
            write_table(table, tmp_path / name)
    assert "@data\n{0 1.5,3 n}\n{3 y}\n{1 'c d',2 ?,3 y}\n0,b,-2,n\n" in (tmp_path / "a.arff").read_text()
    assert facts(read_table(tmp_path / "a.arff")) == facts(sparse_table)
    assert (tmp_path / "a.csv").read_text() == (tmp_path / "b.csv").read_text()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("{2 1, 0 1}", "not a valid sparse"),
        ("{4 1}", "not a valid sparse"),
        ("{-1 1}", "not a valid sparse"),
        ("{1 z}", "has 'z'"),
        ("{0 z}", "has 'z'"),
    ],
)
def test_a_bad_sparse_row_is_named(row, message, tmp_path):
    (path := tmp_path / "bad.arff").write_text(HEADER + "{0 1}\n" + row)
    with pytest.raises(InputError, match=f"Line 8 .*{message}"):
        read_table(path)


def test_libsvm_stays_sparse_through_to_the_output(tmp_path):
    (path := tmp_path / "a.libsvm").write_text("1 2:0.1 900000:3\n-1 7:2\n1\n")
    chosen = read_table(path).take_columns([899_999, 1])
    write_table(chosen, tmp_path / "b.libsvm")
    write_table(chosen, tmp_path / "b.arff")
    assert (tmp_path / "b.libsvm").read_text() == "1 1:3 2:0.1\n-1\n1\n"
    assert (tmp_path / "b.arff").read_text().endswith("{0 3,1 0.1,2 1}\n{2 -1}\n{2 1}\n")


def test_libsvm_refuses_what_it_cannot_hold(sparse_table, tmp_path):
    with pytest.raises(InputError, match=r"only numbers, and the table has 'a'\. Write \.arff"):
        write_table(sparse_table, tmp_path / "a.libsvm")
    assert not (tmp_path / "a.libsvm").exists()
