import json
import shlex
from dataclasses import replace
from functools import partial
from xml.etree import ElementTree

import pytest

from fsparity import Table
from fsparity.catalogue import METHODS
from fsparity.catalogue.subset_searches import SUBSET_SEARCHES
from fsparity.native.implementation import Native
from fsparity.native.searches import ranker


@pytest.fixture
def parity(run_command, tmp_path):
    rows = "".join(f"{'abc'[at % 3]},1,1,{at % 4}.5,{'yn'[at % 2]}\n" for at in range(12))
    (tmp_path / "data.csv").write_text(f"word,one,same,number,class\n{rows}")
    return partial(run_command, "parity")


def test_the_table_names_what_was_compared(parity):
    status, output, _ = parity("--method", "chi2", "--method", "mrmr", "--examples", "3")
    header, _, chi2, mrmr = (line.split() for line in output.splitlines()[:4])
    assert status == 0
    assert header == ["method", "backend", "version", "evidence", "examples", "refusals", "mismatches"]
    assert chi2 == ["chi2", "weka", "Weka", "3.9.7", "original", "3", "0", "0"]
    assert mrmr[:3] + mrmr[4:] == ["mrmr", "octave", "Octave", "recorded", "3", "0", "0"]


def test_a_file_goes_through_every_method_and_one_refusal_is_shown_but_tolerated(parity, feast_is_here):
    n_methods = len(METHODS) - (not feast_is_here)
    status, output, _ = parity("data.csv", "--json", "--junit", "out.xml")
    results = json.loads(output)["methods"]
    assert (status, len(results)) == (0, n_methods)
    assert [result["method"] for result in results if not result["examples"]] == ["svm-rfe"]
    suite = ElementTree.parse("out.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite.get("skipped")) == (str(n_methods), "0", "1")
    assert parity("data.csv", "--method", "svm-rfe")[0] == 1


@pytest.mark.parametrize(
    ("needs_the_setting", "last_words"), [(True, "--set threshold=-1.0"), (False, "--method chi2")]
)
def test_a_mismatch_exits_1_with_a_command_that_repeats_it(needs_the_setting, last_words, parity, monkeypatch):
    def faulty(ranking, scores, count, threshold, sound=ranker.cut_ranking):
        return sound(ranking if needs_the_setting and threshold is None else ranking[::-1], scores, count, threshold)

    with monkeypatch.context() as planted:
        planted.setattr(ranker, "cut_ranking", faulty)
        status, output, _ = parity("data.csv", "--method", "chi2", "--set", "threshold=-1", "--junit", "out.xml")
        repeat = shlex.split(output.split("To repeat it: ")[1].splitlines()[0])[2:]
        assert (status, parity(*repeat)[0]) == (1, 1)
    assert repeat[-3:] == [*last_words.split(), "--as-original"]
    assert "the ranking is" in ElementTree.parse("out.xml").find(".//failure").get("message")
    assert parity(*repeat)[0] == 0


def test_strings_go_to_weka_as_typed_on_a_file_and_on_generated_inputs(parity, weka_samples):
    strings = "--weka-evaluator", "ReliefFAttributeEval -A 3 -K 4", "--weka-search", "Ranker -N 2"
    assert parity(weka_samples / "glass.arff", *strings, "--cv", 2)[0] == 0
    [result] = json.loads(parity(*strings, "--examples", 5, "--json")[1])["methods"]
    assert (result["examples"], result["mismatches"]) == (5, [])


def test_the_witness_catches_a_flag_that_both_of_our_sides_get_wrong(parity, weka_samples, monkeypatch):
    monkeypatch.delitem(METHODS["relieff"].parameter("sigma").flag.implies, "by_distance")
    status, output, _ = parity(weka_samples / "glass.arff", "--weka-evaluator", "ReliefFAttributeEval -A 2")
    assert (status, "relieff mismatch" in output) == (1, True)


def test_the_witness_catches_a_file_that_we_read_wrongly(parity, inputs, monkeypatch):
    monkeypatch.setattr(Table, "weka_dates", frozenset())
    status, output, _ = parity(inputs / "date-relieff.arff", "--method", "relieff", "--as-original")
    assert (status, "relieff mismatch" in output) == (1, True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent.csv"], "absent.csv"),
        (["--method", "gini"], "Unknown method 'gini'"),
        (["--examples", "0"], "at least 1"),
        (["data.csv", "--examples", "5"], "for generated inputs"),
        (["data.csv", "--cv", "3"], "an ARFF file"),
        (["--weka-evaluator", "CfsSubsetEval", "--method", "cfs"], "one or the other"),
        (["--weka-evaluator", "CfsSubsetEval", "--set", "stale_limit=2"], "into the string"),
        (["--backend", "native"], "another backend"),
        (["--junit", "nowhere/out.xml"], "does not exist"),
        (["--method", "svm-rfe", "--set", "solver=fast"], "no parity claim"),
    ],
)
def test_bad_input_is_one_line(parity, words, message):
    status, output, messages = parity(*words)
    assert (status, output, messages.count("\n")) == (2, "", 1)
    assert message in messages


def test_a_missing_java_is_an_error_not_a_skip(parity, monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    status, _, messages = parity("--method", "cfs")
    assert (status, messages.count("\n")) == (2, 1)
    assert "JAVA_HOME" in messages


@pytest.mark.parametrize("words", ["--examples 40", "counts.csv"])
def test_a_fault_that_only_the_plain_door_reaches_is_caught(words, parity, inputs, monkeypatch):
    def faulty(self, table, method, params, *running, sound=Native.fit):
        selection = sound(self, table, method, params, *running)
        return (
            replace(selection, ranking=selection.ranking[::-1]) if params["discretize"] == "supervised" else selection
        )

    monkeypatch.setattr(Native, "fit", faulty)
    words = [inputs / "as_saved" / words] if words.endswith(".csv") else words.split()
    words += ["--method", "mrmr", "--set", "discretize=auto"]
    status, output, _ = parity(*words)
    assert (status, parity(*words, "--as-original")[0]) == (1, 0)
    assert parity(*shlex.split(output.split("To repeat it: ")[1].splitlines()[0])[2:])[0] == 1


def test_a_refusal_beside_a_match_passes_and_junit_has_the_times(run_command, weka_samples, tmp_path):
    words = "--method", "cfs", "--method", "svm-rfe", "--junit", "parity.xml", "--json"
    status, out, _ = run_command("parity", weka_samples / "weather.nominal.arff", *words)
    seconds = json.loads(out)["methods"][0]["seconds"]
    assert (status, seconds > 0, f'time="{seconds:.3f}"' in (tmp_path / "parity.xml").read_text()) == (0, True, True)


@pytest.mark.parametrize("search", [each.weka.name for each in SUBSET_SEARCHES])
def test_a_search_with_no_options_at_all_selects_as_in_weka(run_command, inputs, search):
    words = "--weka-evaluator", "CfsSubsetEval", "--weka-search", search
    status, out, _ = run_command("parity", inputs / "linear-forward.arff", *words)
    assert status == 0, out
