"""`fsparity weka` and real Weka, given the same words."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from real_weka import FILTERS, java, printed_by_weka, spelled_out

from fsparity.catalogue import METHODS
from fsparity.weka_command import echo
from fsparity.weka_command.printout.evaluators import EVALUATOR_LINES
from fsparity.weka_command.printout.searches import SEARCH_LINES
from fsparity.weka_syntax.command_line import Options

COMMANDS = """
iris @InfoGainAttributeEval
labor @InfoGainAttributeEval -B -M -s "@Ranker -N 5 -P 2,4-6"
vote @ChiSquaredAttributeEval -x 5 -n 3
glass @GainRatioAttributeEval -s "@Ranker -T 0.2"
weather.nominal @SymmetricalUncertAttributeEval -c 1 -s "@Ranker -N 99"
credit-g @CorrelationAttributeEval -c first -D
cpu.with.vendor @CorrelationAttributeEval -x 4
diabetes @OneRAttributeEval -S 2 -F 5 -B 4
glass @ReliefFAttributeEval -A 2
cpu @ReliefFAttributeEval -K 5 -W -x 3
diabetes @CfsSubsetEval -s @BestFirst
soybean @CfsSubsetEval -s "@BestFirst -D 2 -P 1-3" -x 3
cpu @CfsSubsetEval -s "@GreedyStepwise -B"
ionosphere @CfsSubsetEval -s "@GreedyStepwise -R -N 6"
vote @CfsSubsetEval -L -s "@GeneticSearch -Z 10 -S 4"
segment-test @CfsSubsetEval -s "@LinearForwardSelection -D 1 -K 8"
breast-cancer @CfsSubsetEval -s "@RankSearch -A @ReliefFAttributeEval -- -K 3"
iris @CfsSubsetEval -M -Z -c 2 -s "@BestFirst -D 0 -S 3"
labor @CfsSubsetEval -s "@BestFirst -P 9,2-3,last -N 2 -S 0"
iris @CfsSubsetEval -s "@GreedyStepwise -R -B -T 0.5"
iris @CfsSubsetEval -s "@GeneticSearch -Z 4 -G 5 -R 2 -P 1 -M 0.0001"
glass @CfsSubsetEval -s @LinearForwardSelection -x 2
labor @CfsSubsetEval -s "@RankSearch -S 2 -I 0.01 -A @InfoGainAttributeEval"
iris @ConsistencySubsetEval -s "@RankSearch -A @OneRAttributeEval"
iris @WrapperSubsetEval -s @BestFirst -B %trees.J48 -E MAE -- -U -batch-size 7
glass @CfsSubsetEval -s @ExhaustiveSearch
glass @CfsSubsetEval -s "@RandomSearch -F 10 -seed 5" -x 2
credit-g @SymmetricalUncertAttributeSetEval -s @FCBFSearch
labor @ConsistencySubsetEval -s @BestFirst -x 3
iris @ConsistencySubsetEval -s @RankSearch
ionosphere @SVMAttributeEval -C 0.5 -Y 30 -Z 8 -s @Ranker
iris @WrapperSubsetEval -s @BestFirst -B %trees.J48 -E AUC -IRClass 2 -- -C 0.1 -M 3
labor @WrapperSubsetEval -s @GreedyStepwise -x 3 -B %bayes.NaiveBayes -E F-MEAS
iris @ClassifierAttributeEval -L -B %bayes.NaiveBayes -E AUC -IRClass 2
iris @ClassifierSubsetEval -s @BestFirst -B %bayes.NaiveBayes -T -E AUPRC
cpu @ClassifierSubsetEval -s @GreedyStepwise -B %lazy.IBk -percentage-split -P 70
cpu @WrapperSubsetEval -s @BestFirst -B %lazy.IBk -E CORR-COEFF -- -K 3
""".strip().splitlines()


@pytest.mark.parametrize("command", COMMANDS)
def test_both_print_the_same(command, run_command, weka_samples):
    sample, evaluator, *options = spelled_out(command)
    words = evaluator, "-i", weka_samples / f"{sample}.arff", *options
    assert run_command("weka", *words)[:2] == (0, printed_by_weka(*words)[0])


@pytest.mark.parametrize("command", COMMANDS)
def test_the_filter_writes_the_same(command, run_command, weka_samples):
    sample, evaluator, *options = spelled_out(command)
    own = Options(options)
    target, search, _, _ = map(own.value, ("-c", "-s", "-x", "-n"))
    words = [f"{FILTERS}.AttributeSelection", "-i", weka_samples / f"{sample}.arff", "-c", target or "last"]
    words += ["-E", " ".join([evaluator, *own.rest]), *["-S", search] * bool(search)]
    assert run_command("weka", *words)[:2] == (0, printed_by_weka(*words)[0])


def test_the_bytes_are_those_of_javas_own_process(weka_samples):
    words = "weka.attributeSelection.CfsSubsetEval", "-i", weka_samples / "vote.arff", "-s", "LinearForwardSelection"
    ours = subprocess.run([Path(sys.executable).with_name("fsparity"), "weka", *words], capture_output=True, check=True)
    assert (ours.stdout.decode(), ours.stderr) == (java(*words), b"")


def test_every_class_has_its_printout_and_its_echo():
    in_weka = [method for method in METHODS.values() if method.original == "weka"]
    evaluators = {method.evaluator.weka.short_name for method in in_weka}
    searches = {search.weka.short_name for method in in_weka for search in method.searches}
    learners = {method.learner.weka.short_name: method.learner.weka.name for method in in_weka if method.learner}
    assert (evaluators, searches, learners) == (EVALUATOR_LINES.keys(), SEARCH_LINES.keys(), echo.LEARNERS)
    assert echo._ECHOES.keys() == evaluators | searches | learners.keys()


def test_it_needs_no_java_and_passes_over_javas_own_options(run_command, weka_samples, monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    words = "-Xmx2g", "-cp", "weka.jar", "weka.Run", ".InfoGainAttributeEval", "-i", weka_samples / "iris.arff"
    status, printed, messages = run_command("weka", *words)
    assert (status, messages) == (0, "")
    assert "Selected attributes: 3,4,1,2 : 4" in printed


def test_cfs_has_two_merits_and_says_which_is_which(run_command, weka_samples):
    file = weka_samples / "diabetes.arff"
    assert "Merit of best subset found:    0.164" in run_command("weka", "CfsSubsetEval", "-i", file)[1]
    selection = json.loads(run_command("select", file, "--method", "cfs", "--json")[1])
    assert (round(selection["merit"], 3), round(selection["search_merit"], 3)) == (0.153, 0.164)
    assert re.search(
        r"merit 0.15\d+ \(0.16\d+ before .* Weka prints", run_command("select", file, "--method", "cfs")[1]
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "No evaluator"),
        ("InfoGainAttributeEval", "Add -i FILE"),
        ("InfoGainAttributeEval -i", "No value was given for -i"),
        ("InfoGainAttributeEval -i absent.arff", "absent.arff"),
        ("InfoGainAttributeEval -i {}/iris.arff -c 6", "-c 6 is beyond the last attribute"),
        ("InfoGainAttributeEval -i {}/iris.arff -c 0", "-c 0 is not valid"),
        ("InfoGainAttributeEval -i {}/iris.arff -x 151", "151 folds need as many labelled rows"),
        ("InfoGainAttributeEval -i {}/iris.arff -s 'Ranker -P 9'", "attributes from 1 to 5"),
        (
            "InfoGainAttributeEval -i {}/cpu.arff",
            "These methods take numbers: correlation, relieff, ftest, mrmr-f, cfs",
        ),
        ("PrincipalComponents -i {}/iris.arff", "PrincipalComponents is not supported: it builds new features"),
        ("WrapperSubsetEval -i {}/iris.arff -B weka.classifiers.trees.RandomForest", "--backend weka"),
        ("CfsSubsetEval -i {}/ionosphere.arff -s 'RandomSearch -F 101'", "search_percent=101"),
        ("CfsSubsetEval -i {}/supermarket.arff -s ExhaustiveSearch", "about 10^65 subsets of 216 features"),
    ],
)
def test_bad_input_is_one_line(words, message, run_command, weka_samples):
    status, printed, messages = run_command("weka", *shlex.split(words.format(weka_samples)))
    assert (status, printed, messages.count("\n")) == (2, "", 1)
    assert message in messages


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("weka.filters.unsupervised.attribute.Remove -i t.json", "does not have the filter"),
        ("weka.classifiers.meta.AttributeSelectedClassifier -t t.json", "fsparity evaluate"),
        ("weka.filters.supervised.attribute.Discretize -i t.json", "The format .json is not read"),
        ("weka.attributeSelection.FilteredSubsetEval -i t.json", "although Weka has it"),
        ("weka.attributeSelection.InfoGainAttributeEval -i t.json", "The format .json is not read"),
    ],
)
def test_what_only_weka_takes_is_named_as_such(run_command, tmp_path, words, message):
    (tmp_path / "t.json").write_text("{}")
    status, _, err = run_command("weka", *words.split())
    assert (status, message in err, "Did you mean" in err) == (2, True, False)
