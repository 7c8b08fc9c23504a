import pytest

from fsparity.core.errors import InputError
from fsparity.core.weka.reading import from_weka

# The option strings are what getOptions() gives in Weka 3.9.7 and 3.6.14.
PACKAGE = "weka.attributeSelection."
RANKER = "Ranker -T -1.7976931348623157E308 -N -1"
BEST_FIRST = "BestFirst -D 1 -N 5"
GREEDY = "GreedyStepwise {} -T -1.7976931348623157E308 -N -1 -num-slots 1"
WRAPPER = "WrapperSubsetEval -B weka.classifiers.{} -F 5 -T 0.01 -R 1 -E DEFAULT -- {}"
IBK = r'-K 1 -W 0 -A "weka.core.neighboursearch.LinearNNSearch -A \"weka.core.EuclideanDistance -R first-last\""'
SVM = "SVMAttributeEval -X 1 -Y 0 -Z 0 -P 1.0E-25 -T 1.0E-10 -C 1.0 -N 0"


@pytest.mark.parametrize("package", [PACKAGE, ""])
@pytest.mark.parametrize(
    ("evaluator", "search", "method_id"),
    [
        ("ChiSquaredAttributeEval ", RANKER, "chi2"),
        ("InfoGainAttributeEval ", RANKER, "infogain"),
        ("GainRatioAttributeEval ", RANKER, "gainratio"),
        ("SymmetricalUncertAttributeEval ", RANKER, "symuncert"),
        ("ReliefFAttributeEval -M -1 -D 1 -K 10", RANKER, "relieff"),
        (SVM, RANKER, "svm-rfe"),
        ("CfsSubsetEval -P 1 -E 1", BEST_FIRST, "cfs"),
        ("ConsistencySubsetEval ", BEST_FIRST, "consistency"),
        ("SymmetricalUncertAttributeSetEval ", "FCBFSearch -D false -T -1.7976931348623157E308 -N -1", "fcbf"),
        ("SymmetricalUncertAttributeSetEval ", "INTERACT", "interact"),
        (WRAPPER.format("trees.J48", "-C 0.25 -M 2"), BEST_FIRST, "wrapper-c45"),
        (WRAPPER.format("lazy.IBk", IBK), BEST_FIRST, "wrapper-knn"),
        (WRAPPER.format("bayes.NaiveBayes", ""), BEST_FIRST, "wrapper-nb"),
    ],
)
def test_wekas_defaults_are_ours(package, evaluator, search, method_id):
    method, params = from_weka(package + evaluator, package + search)
    assert (method, params) == (method_id, {})


@pytest.mark.parametrize(
    ("evaluator", "search", "params"),
    [
        ("InfoGainAttributeEval -M", "Ranker -T 0.02 -N -1", {"missing_separate": True, "threshold": 0.02}),
        ("InfoGainAttributeEval", "Ranker -T 0.02 -N 6", {"n_features_to_select": 6}),
        ("ReliefFAttributeEval -M 50 -D 3 -K 4", None, {"sample_size": 50, "seed": 3, "n_neighbors": 4}),
        ("CfsSubsetEval -L -Z", "BestFirst -N 9 -S 2", {"locally_predictive": False, "stale_limit": 9}),
        ("CfsSubsetEval", "BestFirst -D 2", {"direction": "bidirectional"}),
        ("CfsSubsetEval", GREEDY.format("-C"), {"search": "greedy", "conservative": True}),
        ("CfsSubsetEval", GREEDY.format("-B -C"), {"search": "greedy", "direction": "backward"}),
        ("SymmetricalUncertAttributeSetEval", "FCBFSearch -T 0.1", {"threshold": 0.1}),
        (None, "INTERACT -T 0.01", {"threshold": 0.01}),
        ("WrapperSubsetEval -B J48 -F 3 -T -1 -R 7", None, {"folds": 3, "threshold": -1, "seed": 7}),
    ],
)
def test_options_become_parameters(evaluator, search, params):
    assert from_weka(evaluator, search)[1] == params


@pytest.mark.parametrize(
    ("evaluator", "search", "message"),
    [
        (PACKAGE + "PrincipalComponents", RANKER, "PrincipalComponents is not supported"),
        ("CfsSubsetEval", "GeneticSearch -Z 20", "GeneticSearch is not supported"),
        ("CfsSubsetEval", RANKER, "does not go with the search Ranker. Use BestFirst"),
        ("CfsSubsetEval", "BestFirst -P 1,3", "-P of BestFirst is not supported"),
        ("CfsSubsetEval", "BestFirst -D 3", "-D of BestFirst .* '3'. Give 0, 1 or 2"),
        ("CfsSubsetEval", "BestFirst -N", "-N of BestFirst"),
        ("CfsSubsetEval", GREEDY.format("-R"), "-R of GreedyStepwise"),
        ("ReliefFAttributeEval -W -M -1 -D 1 -K 10 -A 2", RANKER, "-W of ReliefFAttributeEval"),
        ("ReliefFAttributeEval -K 0", RANKER, "n_neighbors=0"),
        (SVM.replace("-C 1.0", "-C 2.0"), RANKER, "-C of SVMAttributeEval .* Give 1.0"),
        (SVM, "Ranker -T 3", "-T of Ranker"),
        (WRAPPER.format("rules.ZeroR", ""), None, "ZeroR is not supported"),
        (WRAPPER.format("trees.J48", "-U -M 2"), None, "-U of J48"),
        (WRAPPER.format("lazy.IBk", IBK.replace("-K 1", "-K 3")), None, "-K of IBk"),
        (WRAPPER.format("lazy.IBk", IBK.replace("Euclidean", "Manhattan")), None, "-A of IBk"),
        (WRAPPER.format("trees.J48", "").replace("DEFAULT", "AUC"), None, "-E of WrapperSubsetEval"),
        ('CfsSubsetEval "', None, "quote"),
        ("", None, "empty"),
        (None, BEST_FIRST, "--weka-evaluator"),
    ],
)
def test_what_is_not_supported_is_named(evaluator, search, message):
    with pytest.raises(InputError, match=message):
        from_weka(evaluator, search)
