"""Files on which Weka does something of its own. The literal door gives its answer."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import fsparity

RELIEFF_IN_WEKA = {
    "missing-labels": {"acidity": 0.1764, "sugar": 0.1415, "weight": 0.0372, "firmness": -0.0132},
    "numeric-class": {"grind": 0.1147, "brew": 0.0522, "roast": 0.024, "dose": -0.0013, "water": -0.0149},
    "sparse": {"goal": 0.3222, "tax": 0.2903, "match": 0.1, "coach": 0.0917, "vote": -0.0431},
    "date-relieff": {"depth": 0.2179, "rain": 0.119, "spacing": 0.0028, "sown": 0},
}


def selected(run_command, file, *words):
    status, printed, messages = run_command("select", file, "--json", *words)
    assert status == 0
    result = json.loads(printed)
    columns = result["ranking"] or result["subset"]
    scores = {result["features"][at]: result["scores"] and round(result["scores"][at], 4) for at in columns}
    return scores, "".join(line for line in messages.splitlines(keepends=True) if line.startswith("Warning"))


@pytest.mark.parametrize("name", RELIEFF_IN_WEKA)
@pytest.mark.parametrize(
    "words", ["--method relieff --as-original", "--weka-evaluator ReliefFAttributeEval"], ids=["flag", "Weka's words"]
)
def test_relieff_gives_wekas_answer(name, words, run_command, inputs):
    scores, warnings = selected(run_command, inputs / f"{name}.arff", *words.split())
    assert (list(scores.items()), warnings) == (list(RELIEFF_IN_WEKA[name].items()), "")


@pytest.mark.parametrize("name", RELIEFF_IN_WEKA)
def test_so_does_python_whichever_way_it_is_asked(name, inputs):
    table = fsparity.read_table(inputs / f"{name}.arff")
    method, params = fsparity.from_weka("ReliefFAttributeEval")
    for result in (
        fsparity.select(table, method="relieff", as_original=True),
        fsparity.select(table, method=method, **params),
        fsparity.select(table, method="weka", backend="weka", evaluator="ReliefFAttributeEval", search="Ranker"),
    ):
        assert (result.names, result.mended) == (list(RELIEFF_IN_WEKA[name]), ())
        assert result.scores[result.ranking].round(4).tolist() == list(RELIEFF_IN_WEKA[name].values())


@pytest.mark.parametrize("name", RELIEFF_IN_WEKA)
@pytest.mark.parametrize("method", ["relieff", "wrapper-knn", "correlation"])
def test_weka_reading_the_file_itself_agrees(name, method, run_command, inputs):
    assert run_command("parity", inputs / f"{name}.arff", "--method", method, "--cv", 3)[0] == 0


@pytest.mark.parametrize("name", RELIEFF_IN_WEKA)
def test_weka_agrees_through_the_plain_door_too(name, run_command, inputs):
    assert run_command("parity", inputs / f"{name}.arff", "--method", "relieff", "--method", "wrapper-knn")[0] == 0


def test_a_class_declared_numeric_is_numbers_unless_the_user_or_the_method_says_otherwise(run_command, inputs):
    file = inputs / "numeric-class.arff"
    assert set(selected(run_command, file, "--method", "cfs")[0]) == {"grind", "brew", "water"}
    as_classes, messages = selected(run_command, file, "--method", "cfs", "--target-type", "classes")
    assert (set(as_classes), messages) == ({"roast", "grind", "brew"}, "")
    result = fsparity.select(fsparity.read_table(file), method="infogain")
    assert [mend[:2] for mend in result.mended] == [("class codes", ("rating",))]


def test_the_quirks_of_arff_stay_with_arff(inputs):
    table = fsparity.read_table(inputs / "sparse.arff")
    scores = fsparity.select(sparse.csr_array(table.X), table.y, "relieff").scores
    assert round(scores[table.features.index("goal")], 4) == 0.2427
    table = fsparity.read_table(inputs / "date-relieff.arff")
    frame = pd.DataFrame(table.X, columns=table.features)
    frame["sown"] = pd.to_datetime(frame["sown"], unit="ms")
    assert round(fsparity.select(frame, table.y, "relieff").scores[table.features.index("sown")], 4) == 0.4122


def test_sigma_alone_switches_the_weights_on(run_command, weka_samples):
    words = "--weka-evaluator", "ReliefFAttributeEval -A 2", "--json"
    assert json.loads(run_command("select", weka_samples / "glass.arff", *words)[1])["ranking"][:5] == [2, 3, 6, 0, 7]


def test_an_ignored_column_still_counts_in_relieffs_distances(weka_samples):
    table = fsparity.read_table(weka_samples / "iris.arff")
    whole, ignoring = (fsparity.select(table, method="relieff", ignore=each) for each in (None, ["petalwidth"]))
    assert ignoring.ranking.tolist() == whole.ranking[1:].tolist()
    dropped = fsparity.select(table.take_columns([0, 1, 2]), method="relieff")
    assert np.array_equal(ignoring.scores[:3], whole.scores[:3])
    assert not np.allclose(dropped.scores, whole.scores[:3])
