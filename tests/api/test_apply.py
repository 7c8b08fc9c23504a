import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from real_weka import java
from scipy import io, sparse

import fsparity
from fsparity import InputError, InputWarning, apply

TRAIN = """noise,dose,colour,grade,outcome
0.3,1.5,red,1,yes
0.1,2.5,red,1,yes
0.2,3.5,green,2,yes
0.3,4.5,blue,2,no
0.1,5.5,blue,3,no
0.2,6.5,blue,3,no
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(name, text):
    Path(name).write_text(text)
    return name


def selection_of(table):
    return fsparity.select(table, method="infogain", n_features_to_select=3)


@pytest.fixture
def chosen():
    table = fsparity.read_table(written("train.csv", TRAIN), categorical=["grade"])
    selection = selection_of(table)
    assert {*selection.names} == {"dose", "colour", "grade"}
    fsparity.write_table(table.take_columns(selection.columns), "train.arff")
    selection.save("selection.json")
    return selection


def test_columns_match_by_name_and_no_row_is_dropped(chosen):
    test = written("test.csv", "outcome,grade,id,colour,dose\nno,3.0,a,blue,7\n,,b,,\nyes,1.0,c,green,1\n")
    apply("selection.json", test, "out.csv")
    result = pd.read_csv("out.csv", dtype=str, na_values="?").fillna("")
    assert [*result] == [*chosen.names, "outcome"]
    assert result[["colour", "grade", "outcome"]].to_numpy().tolist() == [
        ["blue", "3.0", "no"],
        ["", "", ""],
        ["green", "1.0", "yes"],
    ]


@pytest.mark.parametrize("labels", [("", "", ""), (",outcome", ",no", ",no")], ids=["unlabelled", "one class"])
def test_weka_takes_the_test_file_with_the_training_file(chosen, labels):
    test = written("test.csv", "grade,colour,dose{}\n3,blue,7{}\n2,purple,5{}\n".format(*labels))
    with pytest.warns(InputWarning, match="'purple'.*1 cell"):
        apply(chosen, test, "test.arff")
    printed = java("weka.classifiers.bayes.NaiveBayes", "-t", "train.arff", "-T", "test.arff", "-p", "0")
    assert [line.split()[2] for line in printed.splitlines() if ":no" in line] == ["2:no"] * 2


def test_other_formats_keep_new_levels_and_need_no_target(chosen):
    apply(chosen, written("new.csv", "grade,colour,dose\n4,purple,7\n"), "out.csv")
    assert pd.read_csv("out.csv").to_dict("records") == [{"dose": 7, "colour": "purple", "grade": 4}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("grade,Colour,dose\n1,red,2\n", "needs the column 'colour'.*If 'Colour' is meant"),
        ("grade,COLOUR,dose\n1,red,2\n", "If 'COLOUR' is meant"),
        ("grade,colour,dose\n1,red,high\n2,red,low\n", "'dose' was numeric.*'high'"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_and_nothing_is_written(chosen, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        apply(chosen, written("test.csv", text), "out.csv")
    assert not (tmp_path / "out.csv").exists()


def test_words_for_missing_carry_over():
    table = fsparity.read_table(written("train.csv", TRAIN + "0.1,-999,red,1,yes\n"), missing=["-999"])
    reduced = apply(selection_of(table), written("test.csv", "grade,colour,dose\n1,red,-999\n1,red,2\n"))
    assert np.isnan(reduced.values[:, reduced.features.index("dose")]).tolist() == [True, False]


def test_frames_arrays_and_sparse_matrices_keep_their_kind():
    X, y = np.array([[0, 1.0, 0], [1, 1, 0], [0, 0, 5], [1, 0, 5]] * 3), [0, 0, 1, 1] * 3
    selector = fsparity.InfoGain(n_features_to_select=2).fit(X, y)
    columns = selector.selection_.columns
    assert np.array_equal(apply(selector, X), X[:, columns])
    assert np.array_equal(apply(selector, sparse.coo_array(X)).toarray(), X[:, columns])
    frame = pd.DataFrame(X, columns=["x0", "x1", "x2"]).iloc[:, ::-1]
    assert apply(selector, frame).equals(frame[selector.selection_.names])
    with pytest.raises(InputError, match="all 3 features"):
        apply(selector, X[:, :2])


def test_a_libsvm_file_may_stop_short_of_a_selected_column():
    table = fsparity.read_table(written("train.libsvm", "1 1:1 3:2\n0 1:1 2:1\n1 3:2\n0 2:1\n" * 3))
    selection = fsparity.select(table, method="infogain", n_features_to_select=2)
    reduced = apply(selection, written("test.libsvm", "0 2:4\n1 1:1\n"), "out.libsvm")
    assert sorted(selection.columns) == [1, 2]
    assert np.array_equal(reduced.dense().values, np.array([[0, 4, 0], [1, 0, 0]])[:, selection.columns])


def test_without_a_header_all_columns_must_be_there():
    table = fsparity.read_table(written("train.csv", "0.5,1.5,0.1,0\n0.5,2.5,0.1,0\n0.5,7.5,0.1,1\n0.5,8.5,0.1,1\n"))
    selection = fsparity.select(table, method="relieff", n_features_to_select=1)
    assert apply(selection, written("new.csv", "0.5,3.5,0.1\n0.5,4.5,0.1\n")).values.tolist() == [[3.5], [4.5]]
    with pytest.raises(InputError, match="may have shifted"):
        apply(selection, written("short.csv", "3.5,0.1\n4.5,0.1\n"))


def test_a_matlab_file_needs_no_labels():
    X = np.array([[0.5, 1.5], [0.5, 2.5], [0.5, 7.5], [0.5, 8.5]])
    io.savemat("train.mat", {"X": X, "Y": [[1], [1], [2], [2]]})
    io.savemat("new.mat", {"X": X[:3]})
    selection = fsparity.select(fsparity.read_table("train.mat"), method="relieff", n_features_to_select=1)
    assert apply(selection, "new.mat").values.tolist() == [[1.5], [2.5], [7.5]]


def test_what_the_first_release_printed_still_applies():
    released = {"method": "cfs", "features": ["noise", "dose", "colour", "grade"], "subset": [1, 2], "ranking": None}
    apply(written("old.json", json.dumps(released)), written("train.csv", TRAIN), "out.csv")
    assert Path("out.csv").read_text("utf-8-sig").splitlines()[:2] == ["dose,colour,outcome", "1.5,red,yes"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("dose,colour", "is not JSON"), ("[]", "names no selected"), ('{"format": 3}', "Upgrade")],
)
def test_a_file_that_is_no_selection_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        apply(written("selection.json", text), written("train.csv", TRAIN))
