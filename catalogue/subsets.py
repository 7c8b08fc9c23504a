"""These filters choose a subset."""

from dataclasses import replace

from fsparity.catalogue.common import MDL_BINS, MDL_IN_NUMPY, MISSING_SEPARATE, SPARSE_TOO, discretising
from fsparity.catalogue.searches import FCBF, INTERACT
from fsparity.catalogue.subset_searches import NOT_IN_WEKA_36, RECORDED_SEARCHES, SUBSET_SEARCHES
from fsparity.model.cost import Cost, Law
from fsparity.model.method import Method
from fsparity.model.parameters import Parameter
from fsparity.model.parts import Accepts, Evaluator, Variant
from fsparity.model.weka import Idle, Switch, WekaClass

_OTHER_SEARCHES = ({"direction": "backward"}, {"direction": "bidirectional"}, {"search": "greedy"})

_UNCERTAINTY = Evaluator(
    id="uncertainty",
    citation="Press et al. (1988)",
    gives="uncertainty",
    accepts=SPARSE_TOO,
    preparation=MDL_BINS,
    native="evaluators.uncertainty:Uncertainty",
    weka=discretising("SymmetricalUncertAttributeSetEval"),
    typical_scores=(0.0, 0.1, 0.5),
)

_CFS_IN_WEKA = WekaClass(
    "weka.attributeSelection.CfsSubsetEval",
    (
        Idle("-Z"),
        Idle("-D"),
        Idle("-P", takes_value=True, sent="1"),  # -P and -E both count threads
        Idle("-E", takes_value=True, sent="1"),
    ),
)
_LOCALLY_PREDICTIVE = Parameter(
    "locally_predictive",
    bool,
    True,
    "Add locally predictive features at the end",
    flag=Switch("-L", False, otherwise=True),
    draws=(False,),
)

# Weka's INTERACT evaluates by itself, but CFS as the evaluator still has the last word.
_OPTIONAL_CFS_STEP = replace(_LOCALLY_PREDICTIVE, default=False, draws=(True,))
_UNCERTAINTY_OR_CFS = replace(
    _UNCERTAINTY,
    parameters=(replace(_OPTIONAL_CFS_STEP, flag=None),),
    variants=(
        Variant(
            {"locally_predictive": True},
            weka=replace(_CFS_IN_WEKA, refuses=("unlabelled rows",)),
            parameters=(_OPTIONAL_CFS_STEP,),
        ),
    ),
)

METHODS = (
    Method(
        id="cfs",
        title="CFS",
        also_called=("correlation-based feature selection",),
        searches=SUBSET_SEARCHES,
        evaluator=Evaluator(
            id="cfs",
            citation="Hall (1999)",
            gives="merits",
            accepts=SPARSE_TOO,
            preparation=MDL_BINS,
            native="evaluators.cfs.evaluator:CorrelationMerit",
            targets=("classes", "numeric"),
            variants=(
                Variant(
                    {"target_type": "numeric"},
                    native="evaluators.cfs.regression:PearsonMerit",
                    preparation=None,
                    numbers="below 1e150",
                    accepts=Accepts(),
                ),
            ),
            weka=_CFS_IN_WEKA,
            parameters=(_LOCALLY_PREDICTIVE, MISSING_SEPARATE),
        ),
        cost=Cost("nm²", Law(5e-4, 3e-3, 0.4, 0.6), Law(3e-3, 0.04, 0.9, 1.3), numpy=MDL_IN_NUMPY),
        recorded_apart=(*RECORDED_SEARCHES, {"target_type": "numeric"}),
        recorded=_OTHER_SEARCHES,
    ),
    Method(
        id="fcbf",
        title="FCBF",
        also_called=("fast correlation-based filter",),
        searches=(FCBF,),
        evaluator=_UNCERTAINTY,
        cost=Cost("nm log m", Law(4e-4, 2e-3, 0.6, 0.8), Law(3e-3, 0.04), numpy=MDL_IN_NUMPY),
    ),
    Method(
        id="interact",
        title="INTERACT",
        searches=(INTERACT,),
        evaluator=_UNCERTAINTY_OR_CFS,
        recorded_apart=({"locally_predictive": True},),
        cost=Cost("nm²", Law(4e-4, 2.5e-3, 0.5, 0.7), Law(3e-3, 0.25, 1, 1.3), numpy=MDL_IN_NUMPY),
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
            baseline="guessing",
            holds_codes=True,
            native="evaluators.consistency:ConsistencyMerit",
            weka=WekaClass("weka.attributeSelection.ConsistencySubsetEval", line="weka36"),
        ),
        cost=Cost("nm²", Law(4e-4, 2.6e-3, 0.7, 0.7), Law(3e-3, 0.25, 1, 1.1), numpy=MDL_IN_NUMPY),
        recorded_apart=RECORDED_SEARCHES,
        without=NOT_IN_WEKA_36,
        recorded=_OTHER_SEARCHES,
    ),
)
