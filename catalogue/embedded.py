"""These methods rank features by a model's weights."""

from fsparity.catalogue.searches import RANKER, STABLE_RANKER
from fsparity.model.cost import Cost, Law
from fsparity.model.method import Method
from fsparity.model.parameters import Parameter, Rule, Wholes
from fsparity.model.parts import Evaluator
from fsparity.model.weka import Fixed, Flag, WekaClass

_OF_EXACT_SOLVER = (
    Parameter("C", float, 1.0, "The SVM's cost", minimum=0, exclusive=True, flag=Flag("-C"), draws=(0.01, 0.3, 5.0)),
    Parameter("step", int, 1, "Features dropped in each round", minimum=1, flag=Flag("-X"), draws=(2, 3, 50)),
    Parameter(
        "step_percent",
        int,
        0,
        "If above 0, drop this percentage of the features in each round",
        minimum=0,
        maximum=100,
        flag=Flag("-Y"),
        draws=(10, 30, 50, 100),
    ),
    Parameter(
        "percent_until",
        int,
        0,
        "Go from step_percent to step when this many features are left",
        minimum=0,
        flag=Flag("-Z"),
        draws=(Wholes(1, side="columns", beyond=2),),
    ),
)

METHODS = (
    Method(
        id="svm-rfe",
        title="SVM-RFE",
        also_called=("rfe", "svm", "recursive feature elimination"),
        searches=(RANKER,),
        without=("threshold",),  # its scores are only places
        evaluator=Evaluator(
            id="svm-rfe",
            citation="Guyon et al. (2002)",
            gives="scores",
            family="embedded",
            numbers="of finite range and mean",
            baseline=None,
            native="evaluators.svm_rfe.elimination:svm_rfe",
            weka=WekaClass(
                "weka.attributeSelection.SVMAttributeEval",
                (
                    Fixed("-P", ("1.0E-25",)),
                    Fixed("-T", ("1.0E-10",)),
                    Fixed("-N", ("0",)),
                ),
                line="weka36",
                refuses=("many levels", "dates", "long cuts"),
            ),
            parameters=(
                Parameter(
                    "solver",
                    str,
                    "exact",
                    "Weka's SMO step for step, or a fast one without parity",
                    choices=("exact", "fast"),
                    native_only=("fast",),
                ),
                *_OF_EXACT_SOLVER,
            ),
            rules=tuple(
                Rule(each.name, {"solver": "exact"}, f"{each.name} is for solver='exact'. Drop one or the other.")
                for each in _OF_EXACT_SOLVER
            ),
        ),
        cost=Cost(
            "max(n,m)m²",
            Law(2e-3, 10, 1.8, 1.5),
            Law(0.02, 50, 1.8, 1.5),
            Law(2e-3, 40, 1.5, 1.2),
            compiling=3.5,
            native_with=(({"solver": "fast"}, Law(7e-4, 3e-3, 1.2, 1.1)),),
        ),
        recorded_apart=({"C": 0.3}, {"step": 2}, {"step_percent": 50, "percent_until": 2}),
    ),
    Method(
        id="fsp",
        title="FS-P",
        also_called=("perceptron",),
        searches=(STABLE_RANKER,),
        evaluator=Evaluator(
            id="fsp",
            citation="Mejía-Lavalle, Sucar and Arroyo (2006)",
            gives="scores",
            family="embedded",
            numbers="of finite range and mean",
            native="evaluators.fsp:perceptron_weights",
            parameters=(
                Parameter("max_epochs", int, 100, "Most passes through the rows", minimum=1, draws=(1, 3, 20, 150)),
            ),
        ),
        m_code="fsp",
        cost=Cost("nm", Law(4e-4, 2.5e-3, 1.15), Law(0.03, 1.2, 1, 0.1), Law(1e-3, 0.2, 1, 0.1), compiling=1),
        parity_sizes="filter",
    ),
)
