"""A file that is read, mended and written in blocks gives what it gives in memory."""

import gzip
import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from in_blocks import assert_same, signal_and_noise

from fsparity import InputError, apply, read_table, select, write_table
from fsparity.files.text import arrow

INPUTS = sorted(path for path in (Path(__file__).parents[1] / "inputs").iterdir() if path.suffix != ".md")

pytestmark = pytest.mark.filterwarnings("ignore::fsparity.InputWarning")


def messy_frame(n_rows=120):
    X, y = signal_and_noise(n_rows, 6)
    frame = pd.DataFrame(X.round(3), columns=list("abcdef"))
    return frame.assign(
        id=np.arange(n_rows) + 1000,
        price=[f"${1000 + 37 * at % 900:,}" for at in range(n_rows)],
        colour=[["red", "Red ", "blue", None][(at + label) % 4] for at, label in enumerate(y)],
        day=[f"2024-0{1 + label}-{1 + at % 28:02}" for at, label in enumerate(y)],
        y=[None if at % 30 == 0 else "pqr"[label] for at, label in enumerate(y)],
    )


def sparse_text(as_arff):
    X, y = signal_and_noise(80, 30)
    X = np.nan_to_num(X).round(2) * (np.random.default_rng(2).random(X.shape) < 0.04 + 0.02 * y[:, None])
    if not as_arff:
        return "".join(
            f"{y[n]} " + " ".join(f"{at + 1}:{row[at]}" for at in row.nonzero()[0]) + "\n" for n, row in enumerate(X)
        )
    rows = ("{" + "".join(f"{at} {row[at]}," for at in row.nonzero()[0]) + f"30 c{y[n]}}}\n" for n, row in enumerate(X))
    declared = "".join(f"@attribute a{at} numeric\n" for at in range(30))
    return f"@relation r\n{declared}@attribute y {{c0,c1,c2}}\n@data\n{''.join(rows)}"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, frame = tmp_path_factory.mktemp("files"), messy_frame()
    frame.to_csv(folder / "t.csv", index=False)
    frame.to_csv(folder / "t.csv.gz")
    frame.astype({"colour": "category"}).to_parquet(folder / "t.parquet", row_group_size=50)
    (folder / "parts").mkdir()
    (folder / "parts" / "_SUCCESS").touch()
    for part in range(12):
        frame[10 * part : 10 * part + 10].to_parquet(folder / "parts" / f"part.{part}.parquet", index=False)
    write_table(read_table(folder / "t.csv"), folder / "t.arff.gz")
    (folder / "sparse.arff").write_text(sparse_text(True))
    (folder / "t.libsvm.gz").write_bytes(gzip.compress(sparse_text(False).encode()))
    return folder


NAMES = ["t.csv", "t.csv.gz", "t.parquet", "parts", "t.arff.gz", "sparse.arff", "t.libsvm.gz"]


def content(path):
    return pq.read_table(path).to_pandas().to_csv() if path.suffix == ".parquet" else path.read_text()


@pytest.mark.parametrize("name", NAMES)
def test_selections_and_outputs(name, files, tiny_blocks, tmp_path, monkeypatch):
    monkeypatch.setattr("fsparity.files.formats.libsvm._CHARACTERS_PER_BLOCK", 1)
    monkeypatch.setattr("fsparity.files.formats.arff_sparse._WORDS_PER_BLOCK", 1)
    monkeypatch.setattr("fsparity.files.formats.arff_sparse._MOST_CELLS_KEPT_DENSE", 0)
    monkeypatch.setattr("fsparity.blocks.base.Site.most_cells", 100)
    whole, blocked = read_table(files / name), read_table(files / name, temp_dir=tmp_path, **tiny_blocks)
    assert (whole.blocked, blocked.blocked is None, blocked.header) == (None, False, whole.header)
    for method in ("cfs", "mrmr", "infogain"):
        assert_same(selection := select(blocked, method=method), select(whole, method=method))
    for ending in (".csv", ".arff", ".parquet"):
        paths = [tmp_path / f"{kind}{ending}" for kind in ("whole", "blocked", "applied", "applied-in-blocks")]
        write_table(whole.take_columns(selection.columns), paths[0])
        write_table(blocked.take_columns(selection.columns), paths[1])
        apply(selection, files / name, paths[2])
        apply(selection, files / name, paths[3], **tiny_blocks)
        assert [*map(content, paths[::2])] == [*map(content, paths[1::2])]


@pytest.mark.parametrize("name", ["t.csv", "t.arff.gz"])
def test_a_long_text_goes_through_arrow(name, files, tiny_blocks, monkeypatch):
    expected = select(read_table(files / name, drop="id"), method="infogain")
    monkeypatch.setattr(arrow, "_WORTH_IMPORTING_ARROW", 0)
    assert_same(select(read_table(files / name, drop="id", **tiny_blocks), method="infogain"), expected)


@pytest.mark.parametrize("file", INPUTS, ids=[file.name for file in INPUTS])
def test_mending_in_blocks(file, tiny_blocks, monkeypatch):
    def outcome(**options):
        try:
            with warnings.catch_warnings(action="ignore"):
                table = read_table(file, **options)
        except InputError as error:
            return str(error)
        cells = table.dense().values.tolist()
        return json.dumps([cells, table.labels.tolist()]), table.header, table.mended, table.left_out

    monkeypatch.setattr("fsparity.blocks.base.Site.most_cells", 60)
    assert outcome(**tiny_blocks) == outcome()


def test_a_folder_is_one_table_in_the_order_of_its_numbers(files):
    pd.testing.assert_frame_equal(
        read_table(files / "parts").X[["a", "id"]], read_table(files / "t.csv").X[["a", "id"]]
    )


def test_a_folder_with_a_subfolder_for_each_class(tmp_path):
    frame = messy_frame().dropna(subset="y")[["a", "b", "y"]].sort_values("y", kind="stable")
    frame.to_parquet(tmp_path / "by-class", partition_cols=["y"], index=False)
    table = read_table(tmp_path / "by-class")
    assert (table.features, table.y.tolist()) == (("a", "b"), frame["y"].tolist())
    frame[["a"]].to_parquet(tmp_path / "by-class" / "other.parquet")
    with pytest.raises(InputError, match="have different columns"):
        read_table(tmp_path / "by-class")


def test_free_space_is_checked_before_any_is_used(files, tiny_blocks, tmp_path, monkeypatch):
    table = read_table(files / "t.parquet", temp_dir=tmp_path, **tiny_blocks)
    monkeypatch.setattr("shutil.disk_usage", lambda _: type("Usage", (), {"free": 10}))
    with pytest.raises(InputError, match=f"{tmp_path} has 0.0 MB free. Name another folder with --temp-dir"):
        select(table, method="cfs")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"memory_limit": "lots"}, "'lots' is not a size"),
        ({"memory_limit": "1MB"}, "is for the whole process.*Give at least"),
        ({"memory_limit": "1TB", "temp_dir": "absent"}, "absent is missing or read-only"),
        ({"temp_dir": "."}, "Add --memory-limit"),
    ],
)
def test_bad_options(options, message, files):
    with pytest.raises(InputError, match=message):
        read_table(files / "t.csv", **options)
