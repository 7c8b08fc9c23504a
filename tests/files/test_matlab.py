"""MATLAB files as people have them, and those that we write, which real Octave loads."""

import json
import sys
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
import scipy.io.matlab
from matlab_files import Object, in_octave, save_7, save_73
from scipy import sparse

from fsparity import InputError, apply, read_table, select, write_table
from fsparity.cli.main import main
from fsparity.files.excerpt import Excerpt, Heading
from fsparity.files.formats.matlab import loader, writer
from fsparity.files.write import write_excerpt
from fsparity.study import estimate_study

X = np.array([[1.5, 0, 3], [2.5, 0, 1], [7.5, 4, 3], [8.5, 0, 2]])
Y, WORDS, NAMES = np.array([1.0, 1, 2, 2]), ["ill", "ill", "très bien", "très bien"], ["größe", "年齢", "dose"]
NUMBERED = ("column_1", "column_2", "column_3")


class _InThisProcess(loader.Loader):
    def call(self, name, *arguments):
        return getattr(self, name)(*arguments)

    def worker(self, role):
        return nullcontext(self)

    def close(self):
        pass


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    """These files are whole, so they need no process each. Other tests read through a real one."""
    monkeypatch.setattr(loader, "Supervisor", lambda: _InThisProcess(None))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=[save_7, save_73])
def saved(request):
    def save(name="a.mat", **variables):
        request.param(Path(name), **variables)
        return name

    return save


def test_files_that_octave_saves(tmp_path):
    script = """
        obs = [1.5 0 3; 2.5 0 1; 7.5 4 3; 8.5 0 2]; grp = {'ill'; 'ill'; 'très bien'; 'très bien'};
        genes = {'größe', '年齢', 'dose'}; about = 'a study'; k = 3; options.depth = 2; nothing = [];
        save -v7 seven.mat; save -v6 six.mat; save text.mat; save -hdf5 hdf.mat;
        obs = sparse(obs); grp = logical([0 0 1 1]); save -v7 sparse.mat obs grp
        obs = full(obs); grp = char('ill', 'ill', 'well', 'well'); save -v4 four.mat obs grp; save -v7 char.mat obs grp
    """
    in_octave(script, tmp_path)
    worded, short = (tuple(NAMES), ("ill", "très bien")), (NUMBERED, ("ill", "well"))
    expected = {"seven": worded, "six": worded, "sparse": (NUMBERED, ("0", "1")), "four": short, "char": short}
    for name, words in expected.items():
        table = read_table(f"{name}.mat")
        assert (table.values.tolist(), table.labels.tolist(), table.target) == (X.tolist(), [0, 0, 1, 1], "grp")
        assert (table.features, table.classes) == words
    for name in "text.mat", "hdf.mat":
        with pytest.raises(InputError, match=r"not in MATLAB's format.*-v7"):
            read_table(name)


def test_files_that_matlab_itself_saved():
    """SciPy ships these: a row of nine numbers in version 7.3, big-endian text, and function handles."""
    folder = Path(scipy.io.matlab.__file__).with_name("tests") / "data"
    with loader.opened_matlab(folder / "testhdf5_7.4_GLNX86.mat") as file:
        np.testing.assert_allclose(file.matrix(*file.variables), [np.linspace(0, 2 * np.pi, 9)])
    with loader.opened_matlab(folder / "teststringarray_6.1_SOL2.mat") as file:
        assert file.vector(*file.variables).tolist() == ["one", "two", "three"]
    with pytest.raises(InputError, match=r"holds a \(1x1 double\).*sqr \(1x1 function_handle\)"):
        read_table(folder / "some_functions.mat")


@pytest.mark.parametrize("matrix", [X, X.astype(np.float32), sparse.csc_array(X)], ids=["double", "single", "sparse"])
def test_the_only_reading_is_taken_whatever_else_the_file_holds(saved, matrix):
    others = {"about": Object("string"), "t": Object("table"), "options": {"k": Y}, "patients": [*"abcd"]}
    table = read_table(saved(obs=matrix, grp=WORDS, genes=NAMES, classNames=[*"uvw"], **others))
    assert (table.values.tolist(), table.labels.tolist()) == (X.tolist(), [0, 0, 1, 1])
    assert (table.features, table.target, table.classes) == (tuple(NAMES), "grp", ("ill", "très bien"))


def test_x_and_y_are_taken_before_others(saved):
    table = read_table(saved(A=X * 2, X=X, age=Y * 30, y=Y > 1, site=Object("categorical")))
    assert (table.values.tolist(), table.features, table.target) == (X.tolist(), NUMBERED, "Y")


def test_empty_cells_are_missing_labels_and_unnamed_columns(saved):
    table = read_table(saved(X=X, Y=["a", "", "b", "b"], names=["p", "", "r"]))
    assert (table.features, table.n_samples) == (("p", "column_2", "r"), 3)


@pytest.mark.parametrize(
    ("variables", "message", "options"),
    [
        (
            {"Xtrain": X, "Ytrain": Y, "Xtest": X[:3] + 1, "Ytest": Y[:3]},
            r"Xtrain \(4x3 double\) with Ytrain \(1x4 double\).*--x-variable and --y-variable",
            {"x_variable": "Xtrain"},
        ),
        ({"obs": X, "grp": Y, "age": Y * 30}, "with age", {"y_variable": "grp"}),
        ({"obs": X, "grp": Y, "kind": Object("categorical")}, r"with kind \(categorical\)", {"y_variable": "grp"}),
        ({"X": X, "Y": Y, "ids": [*"abc"], "symbols": NAMES}, "ids .* or symbols", {"names_variable": "ids"}),
        ({"X": X, "Y": Y, "ids": [*"abc"], "symbols": NAMES}, "--no-header", {"header": False}),
        ({"data": X.T, "genes": NAMES, "grp": Y}, "3 samples but grp has 4 labels.*--transpose", {"transpose": True}),
        ({"spectra": X.T, "mz": X[1], "grp": Y}, "with mz .*, or .*with grp", {"transpose": True, "y_variable": "grp"}),
        ({"data": np.column_stack([X, Y])}, "--target -1", {"target": -1}),
    ],
)
def test_several_readings_are_listed_and_an_option_settles_it(saved, variables, message, options):
    with pytest.raises(InputError, match=message):
        read_table(saved(**variables))
    table = read_table("a.mat", **options)
    assert (table.values.tolist(), table.labels.tolist()) == (X.tolist(), [0, 0, 1, 1])


@pytest.mark.parametrize(
    ("variables", "options", "message"),
    [
        ({"X": X, "Y": Object("string")}, {}, r"Y \(string\) is not a vector.*cellstr\(Y\)"),
        ({"obs": X, "grp": Object("categorical")}, {}, r"cellstr\(grp\)"),
        ({"T": Object("table")}, {}, r"writetable\(T,"),
        ({"data": {"X": X, "Y": Y}}, {}, "'-struct', 'data'"),
        ({"X": X, "Y": Y}, {"x_variable": "Z"}, r"unknown variable 'Z'. The file holds X \(4x3 double\), Y"),
        ({"X": X, "Y": Y, "n": [*"ab"]}, {"names_variable": "n"}, "text for each of 3 features"),
        ({"X": X[:3], "Y": Y[:3], "ids": NAMES}, {}, "names may be in ids"),
    ],
)
def test_what_cannot_be_read_is_named_with_a_remedy(saved, variables, options, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(**variables), **options)


def test_names_in_a_string_array_are_not_passed_over_in_silence(saved):
    with pytest.warns(UserWarning, match=r"cellstr\(featureNames\)"):
        assert read_table(saved(X=X, Y=Y, featureNames=Object("string"))).features == NUMBERED


def test_a_file_that_is_cut_short_is_damaged(saved):
    path = Path(saved(X=X, Y=Y))
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="damaged"):
        read_table(path)


@pytest.mark.parametrize("names", [{}, {"names": NAMES}, {"names": ["x1", "x2", "x3"]}])
def test_what_an_earlier_release_saved_means_the_same_columns(names):
    save_7(Path("a.mat"), X=X, Y=Y, **names)
    for old in (
        {"format": 2, "selected": ["x2", "x1"], "features": ["x0", "x1", "x2"], "target": "Y", "classes": ["1", "2"]},
        {"ranking": [2, 1], "features": ["x0", "x1", "x2"]},
    ):
        for data in "a.mat", read_table("a.mat"):
            assert apply(old, data).values.tolist() == X[:, [2, 1]].tolist()
    assert read_table("a.mat", drop="x0").values.tolist() == X[:, 1:].tolist()


def test_a_study_file_chooses_variables_and_may_use_the_former_names():
    save_7(Path("a.mat"), A=np.tile(X, (5, 1)), B=np.tile(X, (5, 1)), grp=np.tile(Y, 5))
    Path("study.toml").write_text(
        'methods = ["infogain"]\nn_features = [3]\nn_samples = [20]\nrepetitions = 2\n'
        'datasets = [{file = "a.mat", x_variable = "B", relevant = ["x0"]}]\n'
    )
    assert estimate_study("study.toml").to_run == 2


@pytest.mark.parametrize(("train", "test"), [({"names": NAMES}, {}), ({}, {"names": NAMES}), ({}, {})])
def test_a_test_file_is_matched_by_position_where_only_one_file_has_names(train, test):
    save_7(Path("train.mat"), Xtrain=X, Ytrain=Y, **train)
    selection = select(read_table("train.mat"), method="relieff", n_features_to_select=1)
    save_7(Path("test.mat"), Xtest=X[1:3], Ytest=Y[1:3], ids=np.array([7, 8]), **test)
    table = apply(selection, "test.mat")
    assert (table.values.tolist(), table.labels.tolist(), table.target) == ([[2.5], [7.5]], [0, 1], "Ytrain")
    save_7(Path("narrow.mat"), Xtest=X[:, 1:], Ytest=Y)
    with pytest.raises(InputError, match="lack"):
        apply(selection, "narrow.mat")


def test_octave_loads_what_select_and_apply_write(tmp_path, monkeypatch, capsys):
    def run(words):
        monkeypatch.setattr(sys, "argv", ["fsparity", *words.split()])
        with pytest.raises(SystemExit, match="0"):
            main()
        return capsys.readouterr().out

    save_73(Path("in.mat"), Xtrain=X, Ytrain=WORDS, Xnew=X[:2] + 1, genes=NAMES, age=Y)
    words = "select in.mat --y-variable Ytrain --method relieff --set n_features_to_select=1 --json --output train.mat"
    Path("s.json").write_text(run(words))
    assert json.loads(Path("s.json").read_text())["selected"] == ["größe"]
    run("apply s.json in.mat --x-variable Xnew --output new.mat")
    Path("in.csv").write_text("hue,zip,code,day,y\nrot,02130,5,2024-01-01,-1\n年,10001,9,,1\n,02130,5,2024-03-01,\n")
    write_table(mixed := read_table("in.csv", categorical="zip,code", use="all"), "mixed.mat")
    Path("in.svm").write_text("1 1:0.5 3:2\n0 2:1\n")
    write_table(read_table("in.svm"), "sparse.mat")
    script = """
        load train.mat; assert(X, [1.5; 2.5; 7.5; 8.5]); assert(featureNames, {'größe'});
        assert(Y, {'ill'; 'ill'; 'très bien'; 'très bien'});
        assert(load('new.mat'), struct('X', [2.5; 3.5], 'featureNames', {{'größe'}}));
        load mixed.mat; assert(X, [1 1 5 datenum(2024, 1, 1); 2 2 9 NaN; NaN 1 5 datenum(2024, 3, 1)]);
        assert(Y, [-1; 1; NaN]); assert(featureLevels(1:2), {{'rot', '年'}, {'02130', '10001'}});
        load sparse.mat; assert(issparse(X)); assert(full(X), [0.5 0 2; 0 1 0]); assert(Y, [1; 0]);
    """
    in_octave(script, tmp_path)
    back = read_table("mixed.mat", use="all")
    assert (back.features, back.levels) == (mixed.features, {0: ("rot", "年"), 1: ("02130", "10001")})


def test_blocks_of_rows_are_joined():
    write_excerpt(Excerpt([*map(Heading, "aby")], [X[:1], X[1:]], False, np.zeros(4, bool)), Path("a.mat"))
    assert scipy.io.loadmat("a.mat")["X"].tolist() == X[:, :2].tolist()


@pytest.mark.parametrize(("n_rows", "message"), [(10**6, "take 8.0 GB.*2 GiB"), (10**5, "takes 2.4 GB of memory")])
def test_a_matrix_too_large_to_write_is_refused_before_it_is_gathered(n_rows, message, monkeypatch):
    monkeypatch.setattr(writer, "free_bytes", lambda: 10**9)
    with pytest.raises(InputError, match=f"{message}.*parquet"):
        write_excerpt(Excerpt([Heading("a")] * 1000, None, False, np.zeros(n_rows, bool)), Path("a.mat"))
    assert not [*Path().iterdir()]


def test_an_integer_that_a_double_would_round_is_refused():
    Path("a.csv").write_text("n,y\n9007199254740993,a\n1,b\n")
    with pytest.raises(InputError, match="9007199254740993, which a matrix of doubles would round"):
        write_table(read_table("a.csv", use="all"), "a.mat")
