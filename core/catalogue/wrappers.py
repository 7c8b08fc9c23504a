"""The wrapper, with its learners and metrics."""

from fsparity.core.catalogue.common import seed
from fsparity.core.catalogue.searches import SUBSET_SEARCHES
from fsparity.core.model.cost import Cost, Law
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Parameter, Wholes
from fsparity.core.model.parts import Evaluator, Learner, Metric
from fsparity.core.model.weka import Fixed, Flag, Idle, WekaClass

_WRAPPER = Evaluator(
    id="wrapper",
    citation="Kohavi and John (1997)",
    gives="merits",
    family="wrapper",
    native="evaluators.wrapper:CrossValidatedMerit",
    weka=WekaClass("weka.attributeSelection.WrapperSubsetEval", (Fixed("-E", ("DEFAULT", "ACC")),), learner_flag="-B"),
    parameters=(
        Parameter(
            "folds", int, 5, "Folds of the cross-validation", minimum=2, flag=Flag("-F"), draws=(Wholes(2, 10, "rows"),)
        ),
        Parameter(
            "threshold",
            float,
            0.01,
            "Repeat, up to 5 times, while the errors vary by a larger share",
            flag=Flag("-T"),
            draws=(-1.0, 0.0, 0.1, 0.5),
        ),
        seed("-R"),
    ),
)

_ACCURACY = Metric(id="accuracy", citation="Kohavi and John (1997)", native="metrics.accuracy:ACCURACY")

_C45 = Learner(
    id="c45",
    citation="Quinlan (1993)",
    native="learners.c45.learner:C45",
    weka=WekaClass("weka.classifiers.trees.J48", (Fixed("-C", ("0.25",)), Fixed("-M", ("2",)))),
)
_EUCLIDEAN = (
    'LinearNNSearch -A "EuclideanDistance -R first-last"',
    "LinearNNSearch -A EuclideanDistance",
    "LinearNNSearch",
)
_KNN = Learner(
    id="knn",
    citation="Aha, Kibler and Albert (1991)",
    native="learners.knn.learner:NearestNeighbour",
    weka=WekaClass("weka.classifiers.lazy.IBk", (Fixed("-K", ("1",)), Fixed("-W", ("0",)), Fixed("-A", _EUCLIDEAN))),
)
_NAIVE_BAYES = Learner(
    id="nb",
    citation="John and Langley (1995)",
    native="learners.nb.learner:NaiveBayes",
    weka=WekaClass("weka.classifiers.bayes.NaiveBayes", (Idle("-O"),)),
)
_SCIKIT_LEARN = Learner(
    id="scikit-learn",
    citation="Pedregosa et al. (2011)",
    native="learners.scikit_learn:ScikitLearner",
    parameters=(Parameter("learner", object, None, "A scikit-learn classifier"),),
)


def _around(learner: Learner, method_id: str, title: str, cost: Cost) -> Method:
    return Method(
        id=method_id,
        title=f"Wrapper, {title}",
        evaluator=_WRAPPER,
        searches=SUBSET_SEARCHES,
        learner=learner,
        metric=_ACCURACY,
        cost=cost,
    )


METHODS = (
    _around(_C45, "wrapper-c45", "C4.5", Cost(native=Law(1e-3, 0.5, 0.9, 1.3), original=Law(0.05, 20, 1.1, 1.2))),
    _around(_KNN, "wrapper-knn", "k-NN", Cost(native=Law(1e-3, 0.06, 0.7, 1.1), original=Law(0.05, 170, 2))),
    _around(_NAIVE_BAYES, "wrapper-nb", "naive Bayes", Cost(native=Law(1e-3, 0.09, 0.7, 1.4), original=Law(0.05, 13))),
)

CUSTOM_WRAPPER = _around(_SCIKIT_LEARN, "wrapper", "scikit-learn learner", Cost())
"""Reached through the selector `Wrapper` alone, as its learner is an object."""
