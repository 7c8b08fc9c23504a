"""`fsparity weka` and real Weka, given the same words."""

import json
import re
import shlex

import pytest
from real_weka import java

# @ stands for weka.attributeSelection., and % for weka.classifiers.
COMMANDS = """
iris @InfoGainAttributeEval
labor @InfoGainAttributeEval -B -M -s "@Ranker -N 5 -P 2,4-6"
vote @ChiSquaredAttributeEval -x 5 -n 3
glass @GainRatioAttributeEval -s "@Ranker -T 0.2"
weather.nominal @SymmetricalUncertAttributeEval -c 1 -s "@Ranker -N 99"
credit-g @CorrelationAttributeEval -c first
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
glass @CfsSubsetEval -s @ExhaustiveSearch
glass @CfsSubsetEval -s "@RandomSearch -F 10 -seed 5" -x 2
credit-g @SymmetricalUncertAttributeSetEval -s @FCBFSearch
labor @ConsistencySubsetEval -s @BestFirst -x 3
iris @ConsistencySubsetEval -s @RankSearch
ionosphere @SVMAttributeEval -C 0.5 -Y 30 -Z 8 -s @Ranker
iris @WrapperSubsetEval -s @BestFirst -B %trees.J48 -E AUC -IRClass 2 -- -C 0.1 -M 3
labor @WrapperSubsetEval -s @GreedyStepwise -x 3 -B %bayes.NaiveBayes -E F-MEAS
cpu @WrapperSubsetEval -s @BestFirst -B %lazy.IBk -E CORR-COEFF -- -K 3
""".strip().splitlines()


def results(printed):
    """The merit, and everything from the first block of results."""
    start = re.search(r"^(Ranked|Selected) attributes:", printed, re.MULTILINE).start()
    return re.findall(r".*Merit of best subset found.*", printed), printed[start:].rstrip("\n")


@pytest.mark.parametrize("command", COMMANDS)
def test_both_print_the_same(command, run_command, weka_samples):
    spelled_out = command.replace("@", "weka.attributeSelection.").replace("%", "weka.classifiers.")
    sample, evaluator, *options = shlex.split(spelled_out)
    words = evaluator, "-i", weka_samples / f"{sample}.arff", *options
    status, printed, _ = run_command("weka", *words)
    line = "weka36" if re.search("Consistency|SVM", evaluator) else "weka39"
    assert (status, results(printed)) == (0, results(java(*words, line=line)))


@pytest.mark.parametrize(
    ("sample", "saver"), [("credit-g", "CSV"), ("vote", "CSV"), ("labor", "CSV"), ("iris", "LibSVM")]
)
def test_a_file_that_weka_saved_is_read_as_weka_reads_it(sample, saver, run_command, weka_samples, tmp_path):
    file = tmp_path / f"saved.{saver.lower()}"
    file.write_text(java(f"weka.core.converters.{saver}Saver", "-i", weka_samples / f"{sample}.arff"))
    words = "weka.attributeSelection.ReliefFAttributeEval", "-i", file
    assert results(run_command("weka", *words)[1]) == results(java(*words))


def test_a_csv_class_of_numbers_is_numeric_as_in_weka(run_command, tmp_path):
    (tmp_path / "a.csv").write_text("a,b,y\n" + "".join(f"{at % 7},{at % 3 + at % 2},{at % 3}\n" for at in range(30)))
    words = "weka.attributeSelection.ReliefFAttributeEval", "-i", tmp_path / "a.csv"
    _, printed, messages = run_command("weka", *words)
    assert (results(printed), messages) == (results(java(*words)), "")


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
        ("InfoGainAttributeEval -i {}/cpu.arff", "These methods take numbers: correlation, relieff, cfs, wrapper-knn"),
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
        ("weka.filters.supervised.attribute.AttributeSelection -i t.json -b -s out.arff", "is a filter"),
        ("weka.attributeSelection.FilteredSubsetEval -i t.json", "although Weka has it"),
        ("weka.attributeSelection.InfoGainAttributeEval -i t.json", "The format .json is not read"),
    ],
)
def test_what_only_weka_takes_is_named_as_such(run_command, tmp_path, words, message):
    (tmp_path / "t.json").write_text("{}")
    status, _, err = run_command("weka", *words.split())
    assert (status, message in err, "Did you mean" in err) == (2, True, False)
