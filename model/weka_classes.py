"""This module names the classes in Weka's jars, so that one without a native twin is not taken for a misspelling."""

from collections.abc import Mapping

ONLY_IN_WEKA = {
    "weka39": ("SubsetSizeForwardSelection",),
    "weka36": (
        "CostSensitiveAttributeEval",
        "CostSensitiveSubsetEval",
        "FilteredAttributeEval",
        "FilteredSubsetEval",
        "RaceSearch",
        "ScatterSearchV1",
    ),
}
"""These evaluators and searches have no native twin. They are listed by the Weka that runs them."""


def _full_names(by_package: Mapping[str, str]) -> dict[str, str]:
    return {
        name: f"weka.classifiers.{package}.{name}" for package, names in by_package.items() for name in names.split()
    }


LEARNERS_ONLY_IN_WEKA_36 = _full_names(
    {
        "bayes": "AODE AODEsr BayesianLogisticRegression ComplementNaiveBayes DMNBtext HNB NaiveBayesSimple WAODE",
        "functions": "IsotonicRegression LeastMedSq LibLINEAR LibSVM PLSClassifier PaceRegression RBFNetwork "
        "SPegasos Winnow",
        "lazy": "IB1 LBR",
        "meta": "ClassificationViaClustering Dagging Decorate END Grading GridSearch MetaCost MultiBoostAB "
        "OrdinalClassClassifier RacedIncrementalLogitBoost RotationForest StackingC "
        "ThresholdSelector",
        "meta.nestedDichotomies": "ClassBalancedND DataNearBalancedND ND",
        "mi": "CitationKNN MDD MIBoost MIDD MIEMDD MILR MINND MIOptimalBall MISMO MISVM MIWrapper SimpleMI",
        "misc": "HyperPipes VFI",
        "rules": "ConjunctiveRule DTNB NNge Prism Ridor",
        "trees": "ADTree BFTree FT Id3 J48graft LADTree NBTree SimpleCart UserClassifier",
    }
)
"""Later versions moved these into packages. Like `LEARNERS`, this maps each short name to the full one."""

LEARNERS = LEARNERS_ONLY_IN_WEKA_36 | _full_names(
    {
        "bayes": "BayesNet NaiveBayes NaiveBayesMultinomial NaiveBayesMultinomialText "
        "NaiveBayesMultinomialUpdateable NaiveBayesUpdateable",
        "bayes.net": "BIFReader BayesNetGenerator EditableBayesNet",
        "functions": "GaussianProcesses LinearRegression Logistic MultilayerPerceptron SGD SGDText SMO SMOreg "
        "SimpleLinearRegression SimpleLogistic VotedPerceptron",
        "lazy": "IBk KStar LWL",
        "meta": "AdaBoostM1 AdditiveRegression AttributeSelectedClassifier Bagging CVParameterSelection "
        "ClassificationViaRegression CostSensitiveClassifier FilteredClassifier "
        "IterativeClassifierOptimizer LogitBoost MultiClassClassifier "
        "MultiClassClassifierUpdateable MultiScheme RandomCommittee RandomSubSpace "
        "RandomizableFilteredClassifier RegressionByDiscretization Stacking Vote "
        "WeightedInstancesHandlerWrapper",
        "misc": "InputMappedClassifier SerializedClassifier",
        "rules": "DecisionTable JRip M5Rules OneR PART ZeroR",
        "trees": "DecisionStump HoeffdingTree J48 LMT M5P REPTree RandomForest RandomTree",
        "trees.lmt": "LogisticBase",
    }
)


def role_of(name: str) -> str:
    """Return whether the short name of a class that Weka has is that of a learner, an evaluator or a search."""
    return "learner" if name in LEARNERS else "evaluator" if name.endswith("Eval") else "search"
