"""The filters that choose a subset."""

from fsparity.core.catalogue.common import MDL_BINS, MISSING_SEPARATE, SPARSE_TOO
from fsparity.core.catalogue.searches import FCBF, INTERACT, SUBSET_SEARCHES
from fsparity.core.model.cost import Cost, Law
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Parameter
from fsparity.core.model.parts import Evaluator
from fsparity.core.model.weka import Idle, Switch, WekaClass

_OTHER_SEARCHES = ({"direction": "backward"}, {"direction": "bidirectional"}, {"search": "greedy"})

_UNCERTAINTY = Evaluator(
    id="uncertainty",
    citation="Press et al. (1988)",
    gives="uncertainty",
    accepts=SPARSE_TOO,
    preparation=MDL_BINS,
    native="evaluators.uncertainty:Uncertainty",
    weka=WekaClass("weka.attributeSelection.SymmetricalUncertAttributeSetEval"),
    typical_scores=(0.0, 0.1, 0.5),
)

METHODS = (
    Method(
        id="cfs",
        title="CFS",
        searches=SUBSET_SEARCHES,
        evaluator=Evaluator(
            id="cfs",
            citation="Hall (1999)",
            gives="merits",
            accepts=SPARSE_TOO,
            preparation=MDL_BINS,
            native="evaluators.cfs.evaluator:CorrelationMerit",
            weka=WekaClass(
                "weka.attributeSelection.CfsSubsetEval",
                (
                    Idle("-Z"),
                    Idle("-D"),
                    Idle("-P", takes_value=True, sent="1"),  # threads, as is -E
                    Idle("-E", takes_value=True, sent="1"),
                ),
            ),
            parameters=(
                Parameter(
                    "locally_predictive",
                    bool,
                    True,
                    "Add locally predictive features at the end",
                    flag=Switch("-L", False),
                    draws=(False,),
                ),
                MISSING_SEPARATE,
            ),
        ),
        cost=Cost("nm²", Law(5e-4, 3e-3, 0.4, 0.6), Law(3e-3, 0.04, 0.9, 1.3)),
        recorded=_OTHER_SEARCHES,
    ),
    Method(
        id="fcbf",
        title="FCBF",
        searches=(FCBF,),
        evaluator=_UNCERTAINTY,
        cost=Cost("nm log m", Law(4e-4, 2e-3, 0.6, 0.8), Law(3e-3, 0.04)),
    ),
    Method(
        id="interact",
        title="INTERACT",
        searches=(INTERACT,),
        evaluator=_UNCERTAINTY,
        cost=Cost("nm²", Law(4e-4, 2.5e-3, 0.5, 0.7), Law(3e-3, 0.25, 1, 1.3)),
    ),
    Method(
        id="consistency",
        title="Consistency",
        searches=SUBSET_SEARCHES,
        evaluator=Evaluator(
            id="consistency",
            citation="Liu and Setiono (1996)",
            gives="merits",
            accepts=SPARSE_TOO,
            preparation=MDL_BINS,
            native="evaluators.consistency:ConsistencyMerit",
            weka=WekaClass("weka.attributeSelection.ConsistencySubsetEval", line="weka36"),
        ),
        cost=Cost("nm²", Law(4e-4, 2.6e-3, 0.7, 0.7), Law(3e-3, 0.25, 1, 1.1)),
        recorded=_OTHER_SEARCHES,
    ),
)
