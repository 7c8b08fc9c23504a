import pytest

from fsparity.plumbing.errors import InputError
from fsparity.weka_syntax.reading import from_weka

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
        ("CorrelationAttributeEval ", RANKER, "correlation"),
        ("OneRAttributeEval -S 1 -F 10 -B 6", RANKER, "oner"),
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
    assert (method, params) == (method_id, {"as_original": True})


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
        (None, "INTERACT -T 0.01 -N -1 -F null", {"threshold": 0.01}),
        ("CfsSubsetEval -P 1 -E 1", "INTERACT", {"locally_predictive": True}),
        ("CfsSubsetEval -L", "INTERACT", {}),
        ("ChiSquaredAttributeEval -B", "Ranker -P 1,3-last", {"binarize": True, "ignore": "-P 1,3-last"}),
        ("OneRAttributeEval -S 2 -F 3 -B 4", None, {"seed": 2, "folds": 3, "least_bucket": 4}),
        ("ReliefFAttributeEval -A 2", None, {"by_distance": True}),
        ("ReliefFAttributeEval -W -A 3", None, {"by_distance": True, "sigma": 3}),
        ("SVMAttributeEval -C 2 -Y 10 -Z 50", None, {"C": 2, "step_percent": 10, "percent_until": 50}),
        (
            "CfsSubsetEval",
            "GeneticSearch -Z 10 -R 20 -S 4",
            {"search": "genetic", "population_size": 10, "search_seed": 4},
        ),
        ("CfsSubsetEval", GREEDY.format("-R"), {"search": "greedy", "full_ranking": True}),
        (
            "CfsSubsetEval",
            "RankSearch -A ReliefFAttributeEval -- -K 3",
            {"search": "rank", "rank_by": "relieff n_neighbors=3"},
        ),
        (
            "WrapperSubsetEval -B J48 -E AUC -IRClass 2 -- -U",
            None,
            {"scoring": "auc", "positive_class": "-IRClass 2", "pruned": False},
        ),
        (
            "ClassifierAttributeEval -L -execution-slots 4 -B J48 -F 3 -T 0.5 -R 1 -E DEFAULT -- -U",
            "Ranker -T 0.1",
            {"leave_one_out": True, "folds": 3, "repeat_threshold": 0.5, "pruned": False, "threshold": 0.1},
        ),
        (
            'ClassifierSubsetEval -B IBk -T -H "Click to set hold out or test instances" -E DEFAULT',
            None,
            {"hold_out": False},
        ),
        ("ClassifierSubsetEval -B IBk -T -H unread.arff -P 50", None, {"hold_out": False}),
        ("ClassifierSubsetEval -B IBk -T -percentage-split -P 66 -S 3", None, {"train_percent": 66, "seed": 3}),
        (WRAPPER.format("lazy.IBk", IBK.replace("-K 1", "-K 3")), None, {"n_neighbors": 3}),
        ("WrapperSubsetEval -B J48 -F 3 -T -1 -R 7", None, {"folds": 3, "threshold": -1, "seed": 7}),
    ],
)
def test_options_become_parameters(evaluator, search, params):
    assert from_weka(evaluator, search)[1] == params | {"as_original": True}


@pytest.mark.parametrize(
    ("evaluator", "search", "message"),
    [
        (PACKAGE + "PrincipalComponents", RANKER, "PrincipalComponents is not supported"),
        ("CfsSubsetEval", "RaceSearch", "RaceSearch is not supported.*--backend weka"),
        ("CfsSubsetEval", "GeneticSearch -Z 21", "an even number"),
        ("WrapperSubsetEval -B com.example.Mine", None, "not one of Weka's own"),
        ("CfsSubsetEval", RANKER, "does not go with the search Ranker. Use BestFirst"),
        ("CfsSubsetEval", "BestFirst -P one", "-P of BestFirst is not supported"),
        ("CfsSubsetEval", "BestFirst -D 3", "-D of BestFirst .* '3'. Give 0, 1 or 2"),
        ("CfsSubsetEval", "BestFirst -N", "-N of BestFirst"),
        ("ConsistencySubsetEval", "RankSearch -X", "-X of RankSearch is not supported with ConsistencySubsetEval"),
        ("ReliefFAttributeEval -K 0", RANKER, "n_neighbors=0"),
        (SVM.replace("-N 0", "-N 1"), RANKER, "-N of SVMAttributeEval .* Give 0"),
        (SVM, "Ranker -T 3", "-T of Ranker"),
        (WRAPPER.format("rules.ZeroR", ""), None, "ZeroR is not supported"),
        (WRAPPER.format("trees.J48", "-R -M 2"), None, "-R of J48"),
        (WRAPPER.format("lazy.IBk", IBK + " -I"), None, "-I of IBk"),
        (WRAPPER.format("lazy.IBk", IBK.replace("Euclidean", "Manhattan")), None, "-A of IBk"),
        (WRAPPER.format("trees.J48", "").replace("DEFAULT", "KAPPA"), None, "-E of WrapperSubsetEval"),
        ("ClassifierAttributeEval", None, "Without -B, the learner is ZeroR.*--backend weka"),
        ("ClassifierSubsetEval -B J48", None, "needs -T or -percentage-split"),
        ("ClassifierSubsetEval -B J48 -H test.arff", None, "-H .* names a hold-out file.*--backend weka"),
        ("ClassifierSubsetEval -B J48 -percentage-split -P 66.5", None, "Give a whole number"),
        ('CfsSubsetEval "', None, "quote"),
        ("", None, "empty"),
        (None, BEST_FIRST, "--weka-evaluator"),
    ],
)
def test_what_is_not_supported_is_named(evaluator, search, message):
    with pytest.raises(InputError, match=message):
        from_weka(evaluator, search)
