"""This module declares the learners, and the three evaluators that judge features by one."""

from dataclasses import replace

from fsparity.catalogue.common import seed
from fsparity.catalogue.metrics import METRICS, POSITIVE_CLASS, POSITIVE_CLASS_RULE, SCORING
from fsparity.catalogue.models import MODELS
from fsparity.catalogue.searches import RANKER
from fsparity.catalogue.subset_searches import RECORDED_SEARCHES, SUBSET_SEARCHES
from fsparity.model.cost import Cost, Law
from fsparity.model.method import Method
from fsparity.model.parameters import Parameter, Params, Rule, Wholes
from fsparity.model.parts import Accepts, Evaluator, Learner, PlainDefault, Search, Variant
from fsparity.model.references import Splits
from fsparity.model.weka import Fixed, Flag, Idle, Switch, WekaClass

_NEVER_ENDS: tuple[Params, ...] = (  # Weka's greedy ranking loops on a merit that is NaN
    {"full_ranking": True, "scoring": {"f-meas", "auc"}},
    {"full_ranking": True, "positive_class": lambda label: label is not None},
)


def _replaced_by_cv(*names: str) -> list[Rule]:
    return [
        Rule(name, {"cv": None}, f"{name} is for Weka's folds, which cv replaces. Give only one of them.")
        for name in names
    ]


_WRAPPER = Evaluator(
    id="wrapper",
    citation="Kohavi and John (1997)",
    gives="merits",
    family="wrapper",
    targets=("classes", "numeric"),
    accepts=Accepts(unlabelled_rows=True, weights=True),
    baseline="guessing",
    native="evaluators.wrapper:CrossValidatedMerit",
    weka=WekaClass("weka.attributeSelection.WrapperSubsetEval", learner_flag="-B", never_ends=_NEVER_ENDS),
    parameters=(
        Parameter(
            "folds",
            int,
            5,
            "Folds of the cross-validation",
            minimum=2,
            flag=Flag("-F"),
            draws=(Wholes(2, 10, "labelled rows"),),
        ),
        Parameter(
            "threshold",
            float,
            0.01,
            "Repeat, up to 5 times, while the measure varies by a larger share",
            flag=Flag("-T"),
            draws=(-1.0, 0.0, 0.1, 0.5),
        ),
        seed("-R"),
        SCORING,
        POSITIVE_CLASS,
        Splits("cv", int, None, "scikit-learn's splits, in place of Weka's folds; native only", is_ours=True),
    ),
    rules=(POSITIVE_CLASS_RULE, *_replaced_by_cv("folds", "threshold", "seed")),
)

_RENAMED = {"threshold": "repeat_threshold"}  # a ranking has a threshold of its own
_FOR_ATTRIBUTES = replace(
    _WRAPPER,
    id="classifier-attribute",
    gives="scores",
    accepts=Accepts(unlabelled_rows=True),  # Weka refuses weights here, although the wrapper inside would take them
    baseline="zero",
    native="evaluators.classifier_attribute:gains_in_merit",
    weka=WekaClass(
        "weka.attributeSelection.ClassifierAttributeEval",
        (Idle("-execution-slots", takes_value=True),),
        learner_flag="-B",
    ),
    parameters=(
        Parameter(
            "leave_one_out",
            bool,
            False,
            "Score what all features lose without the feature, and not what it gains alone",
            flag=Switch("-L"),
            draws=(True,),
            drawn_up_to_columns=100,
        ),
        *(replace(each, name=_RENAMED.get(each.name, each.name)) for each in _WRAPPER.parameters),
    ),
    rules=(POSITIVE_CLASS_RULE, *_replaced_by_cv("folds", "repeat_threshold", "seed")),
    typical_scores=(0.0, 0.05, 0.2),
)

_FOR_SUBSETS = replace(
    _WRAPPER,
    id="classifier-subset",
    native="evaluators.classifier_subset:HeldOutMerit",
    weka=WekaClass(
        "weka.attributeSelection.ClassifierSubsetEval",
        (
            Idle("-T"),
            Fixed("-H", ("Click to set hold out or test instances",), names="a hold-out file", ignored_with="-T"),
        ),
        learner_flag="-B",
        # Every measure is NaN if the held-out rows have no label or no weight.
        never_ends=(*_NEVER_ENDS, {"full_ranking": True, "hold_out": lambda held: held is not False}),
    ),
    parameters=(
        Parameter(
            "hold_out",
            bool,
            True,
            "Measure on rows that the learner has not seen, and not on its training rows",
            flag=Switch("-percentage-split", otherwise=False, else_needs="-T"),
            draws=(False,),
        ),
        Parameter(
            "train_percent",
            int,
            90,
            "The percentage of the rows that is not held out",
            minimum=1,
            maximum=99,
            flag=Flag("-P"),
            draws=(10, 50, 66),
        ),
        seed("-S"),
        SCORING,
        POSITIVE_CLASS,
    ),
    rules=(
        POSITIVE_CLASS_RULE,
        Rule(
            "train_percent",
            {"hold_out": True},
            "train_percent is for hold_out=True. Drop one or the other.",
            ignored_by_weka=True,
        ),
    ),
)

# Accuracy rewards ignoring a rare class. Where a learner gives graded probabilities, the area under the ROC curve mends
# that. A tree does not even split for such a class, and a user's learner may give no probabilities.
_AUC_IF_RARE = PlainDefault("scoring", "auc", if_rare_class=True)
_BALANCED_IF_RARE = Variant({"scoring": "auto"}, balanced_samples=1)

_C45 = Learner(
    id="c45",
    citation="Quinlan (1993)",
    targets=("classes",),
    native="learners.c45.learner:c45",
    variants=(_BALANCED_IF_RARE,),
    weka=WekaClass("weka.classifiers.trees.J48"),
    parameters=(
        Parameter(
            "confidence",
            float,
            0.25,
            "Smaller values prune more",
            minimum=0,
            maximum=1,
            exclusive=True,
            flag=Flag("-C", only_if_changed=True),
            draws=(0.01, 0.1, 0.5, 0.7),
        ),
        Parameter(
            "least_leaf",
            int,
            2,
            "Rows that two branches of a test must get",
            minimum=1,
            flag=Flag("-M"),
            draws=(1, 3, 5, 30),
        ),
        Parameter("pruned", bool, True, "Prune the tree", flag=Switch("-U", False), draws=(False,)),
    ),
    rules=(Rule("confidence", {"pruned": True}, "confidence is for pruning, which is off. Drop one or the other."),),
)
_EUCLIDEAN = (
    'LinearNNSearch -A "EuclideanDistance -R first-last"',
    "LinearNNSearch -A EuclideanDistance",
    "LinearNNSearch",
)
_KNN = Learner(
    id="knn",
    citation="Aha, Kibler and Albert (1991)",
    numbers="of finite range",
    native="learners.knn.learner:nearest_neighbours",
    measures_distances=True,
    plain_defaults=(_AUC_IF_RARE,),
    weka=WekaClass("weka.classifiers.lazy.IBk", (Fixed("-W", ("0",)), Fixed("-A", _EUCLIDEAN))),
    parameters=(
        Parameter(
            "n_neighbors",
            int,
            1,
            "Neighbours that vote, with any as near",
            minimum=1,
            flag=Flag("-K"),
            draws=(2, 3, 5, 40),
        ),
    ),
)
_NAIVE_BAYES = Learner(
    id="nb",
    citation="John and Langley (1995)",
    targets=("classes",),
    numbers="of finite range",
    native="learners.nb.learner:naive_bayes",
    variants=(Variant({"weighted_rows": True}, native="learners.nb.compiled_learner:NaiveBayes"),),
    plain_defaults=(_AUC_IF_RARE,),
    weka=WekaClass("weka.classifiers.bayes.NaiveBayes", (Idle("-O"),), refuses=("dates",)),
)


def _is_regressor(learner: object) -> bool:
    from sklearn.base import BaseEstimator, is_regressor

    return isinstance(learner, BaseEstimator) and bool(is_regressor(learner))


def _names_a_regressor_too(learner: object) -> bool:
    return learner is None or (isinstance(learner, str) and (learner not in MODELS or bool(MODELS[learner].regressor)))


_SCIKIT_LEARN = Learner(
    id="scikit-learn",
    citation="Pedregosa et al. (2011)",
    targets=("classes",),
    variants=(
        Variant({"learner": _is_regressor}, targets=("numeric",)),
        Variant({"learner": _names_a_regressor_too}, targets=("classes", "numeric")),
        _BALANCED_IF_RARE,
    ),
    native="learners.scikit_learn:ScikitLearner",
    parameters=(
        Parameter("learner", object, None, "A scikit-learn estimator, or a model's name such as logistic or forest"),
    ),
)

_RECORDED_MEASURES: tuple[Params, ...] = (
    *({"scoring": name} for name in ("rmse", "mae", "auc", "auprc")),
    {"scoring": "f-meas", "direction": "backward"},
    {"scoring": "auc", "positive_class": "-IRClass 2"},
    {"weighted_rows": True},
    {"weighted_rows": True, "scoring": "auc"},
)


def _around(learner: Learner, method_id: str, title: str, cost: Cost, *recorded: Params) -> Method:
    return Method(
        id=method_id,
        title=f"Wrapper, {title}",
        evaluator=_WRAPPER,
        searches=SUBSET_SEARCHES,
        learner=learner,
        metrics=METRICS,
        cost=cost,
        recorded_apart=(*_RECORDED_MEASURES, *RECORDED_SEARCHES, *recorded),
    )


_WRAPPERS = (
    _around(
        _C45,
        "wrapper-c45",
        "C4.5",
        Cost(native=Law(1e-3, 0.5, 0.9, 1.3), original=Law(0.05, 20, 1.1, 1.2), numpy=Law(0.02, 6), compiling=14),
        {"confidence": 0.1},
        {"least_leaf": 1},
        {"pruned": False},
    ),
    _around(
        _KNN,
        "wrapper-knn",
        "k-NN",
        Cost(native=Law(1e-3, 0.06, 0.7, 1.1), original=Law(0.05, 170, 2), numpy=Law(0.01, 3, 2), compiling=4),
        {"n_neighbors": 3},
        {"target_type": "numeric"},
        {"target_type": "numeric", "n_neighbors": 3, "scoring": "corr-coeff"},
        {"target_type": "numeric", "n_neighbors": 3, "weighted_rows": True},
    ),
    _around(
        _NAIVE_BAYES,
        "wrapper-nb",
        "naive Bayes",
        Cost(native=Law(1e-3, 0.09, 0.7, 1.4), original=Law(0.05, 13), numpy=Law(5e-3, 1.5, 0.7, 1.3)),
    ),
)


def _like(wrapper: Method, evaluator: Evaluator, title: str, searches: tuple[Search, ...], *recorded: Params) -> Method:
    """Declare a method that has the wrapper's learner, under another evaluator."""
    assert wrapper.learner is not None
    numeric = [{"target_type": "numeric"}] * ("numeric" in wrapper.learner.targets)
    return replace(
        wrapper,
        id=f"{evaluator.id}-{wrapper.learner.id}",
        title=wrapper.title.replace("Wrapper", title),
        evaluator=evaluator,
        searches=searches,
        runs_only_if_named=True,
        recorded=recorded,
        recorded_apart=(*[{"weighted_rows": True}] * evaluator.accepts.weights, *numeric),
    )


METHODS = (
    *_WRAPPERS,
    *(
        _like(each, _FOR_ATTRIBUTES, "One feature at a time", (RANKER,), {"leave_one_out": True}, {"scoring": "auc"})
        for each in _WRAPPERS
    ),
    *(
        _like(
            each,
            _FOR_SUBSETS,
            "Wrapper on one split",
            SUBSET_SEARCHES,
            {"hold_out": False},
            {"train_percent": 66, "scoring": "rmse"},
        )
        for each in _WRAPPERS
    ),
)

CUSTOM_WRAPPER = replace(
    _around(_SCIKIT_LEARN, "wrapper", "scikit-learn learner", Cost(native=Law(1, 100), compiling=None)),
    evaluator=replace(
        _WRAPPER,
        parameters=tuple(replace(SCORING, aliases={}) if one is SCORING else one for one in _WRAPPER.parameters),
    ),
)
"""It has no original, so it is not among `METHODS`, and it needs no aliases for scikit-learn's scorers."""
