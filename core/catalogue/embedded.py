"""The methods that rank features by a model's weights."""

from fsparity.core.catalogue.searches import RANKER, STABLE_RANKER
from fsparity.core.model.cost import Cost, Law
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Parameter
from fsparity.core.model.parts import Evaluator
from fsparity.core.model.weka import Fixed, WekaClass

METHODS = (
    Method(
        id="svm-rfe",
        title="SVM-RFE",
        searches=(RANKER,),
        without=("threshold",),  # its scores are only places
        evaluator=Evaluator(
            id="svm-rfe",
            citation="Guyon et al. (2002)",
            gives="scores",
            family="embedded",
            native="evaluators.svm_rfe.elimination:svm_rfe",
            weka=WekaClass(
                "weka.attributeSelection.SVMAttributeEval",
                (
                    Fixed("-X", ("1",)),
                    Fixed("-Y", ("0",)),
                    Fixed("-Z", ("0",)),
                    Fixed("-P", ("1.0E-25",)),
                    Fixed("-T", ("1.0E-10",)),
                    Fixed("-C", ("1.0",)),
                    Fixed("-N", ("0",)),
                ),
                line="weka36",
                two_levels_only=True,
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
            ),
        ),
        cost=Cost(
            "max(n,m)m²",
            Law(2e-3, 10, 1.8, 1.5),
            Law(0.02, 50, 1.8, 1.5),
            native_with=(({"solver": "fast"}, Law(7e-4, 3e-3, 1.2, 1.1)),),
        ),
    ),
    Method(
        id="fsp",
        title="FS-P",
        searches=(STABLE_RANKER,),
        evaluator=Evaluator(
            id="fsp",
            citation="Mejía-Lavalle, Sucar and Arroyo (2006)",
            gives="scores",
            family="embedded",
            native="evaluators.fsp:perceptron_weights",
            parameters=(
                Parameter("max_epochs", int, 100, "Most passes through the rows", minimum=1, draws=(1, 3, 20, 150)),
            ),
        ),
        m_code="fsp",
        cost=Cost("nm", Law(4e-4, 2.5e-3, 1.15), Law(0.03, 1.2, 1, 0.1)),
        parity_sizes="filter",
    ),
)
