"""Schemes without a native twin, which Weka runs as they were typed."""

import json
import re
from pathlib import Path
from zipfile import ZipFile

import pytest
from real_weka import jars, java
from studies import all_fits

import fsparity
from fsparity.study import run_study

PACKAGE = "weka.attributeSelection."
LOGISTIC = "WrapperSubsetEval -B weka.classifiers.functions.Logistic -F 3"


@pytest.mark.parametrize(
    ("sample", "evaluator", "search", "line"),
    [
        ("iris", LOGISTIC, "GreedyStepwise", "weka39"),
        ("labor", "WrapperSubsetEval -B weka.classifiers.trees.RandomForest -F 2 -- -I 3", "GreedyStepwise", "weka39"),
        ("cpu", "ClassifierAttributeEval -B weka.classifiers.functions.LinearRegression", "Ranker -N 3", "weka39"),
        ("vote", "CfsSubsetEval", "SubsetSizeForwardSelection", "weka39"),
        ("iris", "FilteredSubsetEval", "BestFirst", "weka36"),
    ],
)
def test_select_gives_what_wekas_command_line_does(sample, evaluator, search, line, run_command, weka_samples):
    file, (name, *options) = weka_samples / f"{sample}.arff", evaluator.split()
    words = "select", file, "--weka-evaluator", evaluator, "--weka-search", search, "--json"
    status, printed, messages = run_command(*words, "--backend", "weka")
    assert (status, "no parity claim" in messages) == (0, True)
    result = json.loads(printed)
    by_weka = java(PACKAGE + name, "-i", file, "-s", PACKAGE + search, *options, line=line)
    numbers = re.search(r"Selected attributes: ([\d,]+)", by_weka)[1]
    assert [column + 1 for column in result["ranking"] or result["subset"]] == [*map(int, numbers.split(","))]
    status, _, messages = run_command(*words)
    assert (status, "--backend weka" in messages) == (2, True)


@pytest.mark.parametrize(
    ("evaluator", "message"),
    [
        ("PrincipalComponents", "builds new features"),
        ("weka.attributeSelection.LatentSemanticAnalysis", "builds new features"),
        ("java.lang.Thread", "not one of Weka's own"),
        ("weka.classifiers.trees.J48", "J48 is no evaluator"),
        ("weka.core.Instances", "not in weka.attributeSelection"),
        ("WrapperSubsetEval -B org.example.Tree", "not one of Weka's own"),
        ("WrapperSubsetEval -B weka.classifiers.misc.SerializedClassifier -- -model x", "serialised"),
        ("NoSuchEval", "NoSuchEval"),
        ("CfsSubsetEval -bogus", "bogus"),
    ],
)
def test_what_may_not_or_cannot_run_is_named(evaluator, message, run_command, weka_samples):
    words = "select", weka_samples / "iris.arff", "--weka-evaluator", evaluator, "--backend", "weka"
    status, printed, messages = run_command(*words)
    assert (status, printed, "Traceback" in messages) == (2, "", False)
    assert message in messages.splitlines()[-1]


def test_it_runs_on_weka_alone(weka_samples):
    table = fsparity.read_table(weka_samples / "iris.arff")
    assert 3 in fsparity.select(table, method="weka", evaluator=LOGISTIC, backend="weka").subset
    with pytest.raises(fsparity.InputError, match="Use the backend 'weka'"):
        fsparity.select(table, method="weka", evaluator=LOGISTIC)
    with pytest.raises(fsparity.InputError, match="no native twin"):
        fsparity.assert_parity(table, method="weka", evaluator=LOGISTIC)


@pytest.mark.deep
def test_a_study_runs_it_on_weka_and_marks_it(tmp_path):
    scheme = {"id": "logistic", "method": "weka", "params": {"evaluator": LOGISTIC, "search": "GreedyStepwise"}}
    grid = {"datasets": ["corral"], "n_features": [8], "n_samples": [32, 64], "repetitions": 2}
    run_study({"methods": ["infogain", scheme], "backends": ["native", "weka"], **grid}, tmp_path, jobs=1)
    fits = {key[:2]: fit.status for key, fit in all_fits(tmp_path).items()}
    assert fits == {("infogain", "native"): "ok", ("infogain", "weka"): "ok", ("logistic", "weka"): "ok"}
    assert "no parity claim" in (tmp_path / "report.html").read_text()


def test_the_manual_lists_every_evaluator_and_search_in_wekas_jars():
    entries = [name for line in ("weka39", "weka36") for jar in jars(line) for name in ZipFile(jar).namelist()]
    names = set(re.findall(r"weka/attributeSelection/([A-Za-z]+)\.class", " ".join(entries)))
    abstract = re.compile(
        r"Evaluator$|Evaluation$|^ASSearch$|AttributeSelection$|Transformer$|Handler$|^LFS|^RankedOut"
    )
    manual = (Path(__file__).parents[2] / "docs" / "from-weka.md").read_text()
    assert len(names) > 40
    assert [name for name in names if not abstract.search(name) and f"`{name}`" not in manual] == []
