import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from fsparity import select
from fsparity.files import limits, read_table
from fsparity.plumbing.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

TEXT = 'a,"b,c",kind,z\n3,1,u,0\n1,2,v,1\n3,2,?,1\n2,1,u,0\n'


def two_columns(name, features, labels):
    return f"{name},y\n" + "".join(f"{feature},{label}\n" for feature, label in zip(features, labels, strict=True))


@pytest.mark.parametrize("target", ["kind", 2, "2", -2])
def test_target_by_name_or_position_and_unlabelled_rows(read, target):
    table = read(TEXT, target=target)
    assert (table.features, table.classes, table.dropped_rows) == (("a", "b,c", "z"), ("u", "v"), 1)


def test_drop_and_categorical(read):
    assert read(TEXT, drop="z").target == "kind"
    assert read(TEXT, drop=["b,c"]).features == ("a", "kind")
    assert read(TEXT, drop=["a,kind"]).features == ("b,c",)
    assert read(TEXT, categorical=[0]).levels == {0: ("3", "1", "2"), 2: ("u", "v")}
    assert set(read(TEXT, categorical="all").levels) == {0, 1, 2}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "kinds"}, "--target names the unknown column 'kinds'. Did you mean 'kind'"),
        ({"categorical": [9]}, "--categorical names the unknown column 9"),
        ({"drop": "z", "target": "z"}, "is the target"),
        ({"drop": [0, 1, 2, 3]}, "leaves no column"),
        ({"drop": [0, 1, 2]}, "0 feature"),
        ({"sheet": "one"}, "--sheet does not apply"),
        ({"decimal": ";"}, "--decimal"),
        ({"delimiter": "::"}, "--delimiter"),
        ({"encoding": "hex"}, "--encoding"),
        ({"skip_rows": -1}, "--skip-rows"),
    ],
)
def test_bad_option(read, options, message):
    with pytest.raises(InputError, match=message):
        read(TEXT, **options)


def test_path_that_is_no_file(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: The file was not found"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)


@pytest.mark.parametrize("labels", [[-1, 1], [1.0, 0.0, 1.0], [0.5, 1.5, 0.5], range(6)])
def test_numbers_can_be_classes(read, labels):
    table = read(two_columns("x", [0] * len(labels), labels))
    assert table.classes == tuple(dict.fromkeys(map(str, labels)))


@pytest.mark.parametrize("labels", [[0.1, 2.3, 4.5, 6.7, 8.9], [*range(100, 160)] * 2, [*range(200)] * 9])
def test_a_continuous_target_is_numeric_unless_declared_in_a_file_or_an_array(read, labels):
    text = two_columns("x", [0] * len(labels), labels)
    assert read(text).y.tolist() == labels
    assert read(text, categorical="y").n_classes == read(text, target_type="classes").n_classes == len(set(labels))
    for given in ([read(text)], [[[0]] * len(labels), labels]):
        with pytest.raises(InputError, match=r"looks continuous.*--target-type classes.*correlation, relieff"):
            select(*given, method="infogain")
        with pytest.warns(UserWarning, match="Every feature scores 0"):
            select(*given, method="infogain", target_type="classes")


def test_a_target_of_names_is_refused_unless_declared(read):
    text = two_columns("x", [0] * 30, [f"s{at}" for at in range(30)])
    with pytest.raises(InputError, match=r"'y' looks like a row id.*--target.*--categorical 'y'"):
        read(text)
    assert read(text, categorical="y").n_classes == 30
    with pytest.raises(InputError, match="'s0', which is not a number"):
        read(text, target_type="numeric")


def test_many_numbered_classes_stop_only_a_method_that_could_take_them_as_numbers(read):
    table = read(two_columns("x", [*range(4)] * 100, [*range(40)] * 10))
    assert (table.n_classes, select(table, method="infogain").scores.tolist()) == (40, [pytest.approx(2)])
    with pytest.raises(InputError, match=r"40 whole numbers.*--target-type classes or --target-type numeric"):
        select(table, method="correlation")
    as_classes, as_numbers = (select(table, method="correlation", target_type=kind) for kind in ("classes", "numeric"))
    assert as_classes.scores[0] != as_numbers.scores[0]


def test_too_many_columns(read, monkeypatch):
    monkeypatch.setattr(limits, "MOST_COLUMNS", 3)
    with pytest.raises(InputError, match="more than 3 columns"):
        read(TEXT)


def test_file_too_large_for_memory_is_refused_from_its_first_lines(tmp_path, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=2**28))
    with (tmp_path / "large.csv").open("w") as stream:
        stream.write("1,2,3,a\n" * 300_000)
        stream.truncate(2**28)
    with pytest.raises(
        InputError, match=r"268 MB of text, in 34,000,000 lines, takes 2.1 GB of memory, and 268 MB is free"
    ):
        read_table(tmp_path / "large.csv")


def test_text_is_read_without_heavy_libraries(tmp_path):
    (tmp_path / "data.csv").write_text(TEXT)
    script = "import sys; from fsparity.files import read_table; read_table('data.csv'); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert not {"pandas", "scipy", "sklearn", "pyarrow", "openpyxl", "numba"} & set(run.stdout.split())


@pytest.mark.parametrize(
    ("name", "shape", "n_classes", "nominal"),
    [
        ("colon.csv.gz", (62, 2000), 2, []),
        ("kddcup.data_10_percent.gz", (494_021, 41), 23, [1, 2, 3]),
        ("madelon.mat", (2600, 500), 2, []),
        ("leukemia.mat", (72, 7070), 2, []),
    ],
)
def test_real_data(shared_data, name, shape, n_classes, nominal):
    table = read_table(shared_data / name)
    assert (table.values.shape, table.n_classes, sorted(table.levels)) == (shape, n_classes, nominal)
