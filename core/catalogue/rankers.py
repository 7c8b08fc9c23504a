"""The filters that rank features."""

from fsparity.core.catalogue.common import MDL_BINS, MISSING_SEPARATE, MRMR_STATES, SPARSE_TOO, seed
from fsparity.core.catalogue.searches import MRMR, RANKER
from fsparity.core.model.cost import Cost, Law
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Parameter, Wholes
from fsparity.core.model.parts import Evaluator
from fsparity.core.model.weka import Flag, Idle, WekaClass

METHODS = (
    Method(
        id="chi2",
        title="Chi-squared",
        searches=(RANKER,),
        evaluator=Evaluator(
            id="chi2",
            citation="Liu and Setiono (1995)",
            gives="scores",
            accepts=SPARSE_TOO,
            preparation=MDL_BINS,
            native="evaluators.chi2:chi_squared",
            weka=WekaClass("weka.attributeSelection.ChiSquaredAttributeEval"),
            parameters=(MISSING_SEPARATE,),
            typical_scores=(0.0, 2.0, -1.0),
        ),
        cost=Cost("nm", Law(4e-4, 1.5e-3, 0.7), Law(3e-3, 0.02)),
    ),
    Method(
        id="infogain",
        title="Information gain",
        searches=(RANKER,),
        evaluator=Evaluator(
            id="infogain",
            citation="Quinlan (1986)",
            gives="scores",
            accepts=SPARSE_TOO,
            preparation=MDL_BINS,
            native="evaluators.infogain:information_gain",
            weka=WekaClass("weka.attributeSelection.InfoGainAttributeEval"),
            parameters=(MISSING_SEPARATE,),
            typical_scores=(0.0, 0.1, 1.0),
        ),
        cost=Cost("nm", Law(4e-4, 1.5e-3, 0.7), Law(3e-3, 0.025)),
    ),
    Method(
        id="gainratio",
        title="Gain ratio",
        searches=(RANKER,),
        evaluator=Evaluator(
            id="gainratio",
            citation="Quinlan (1986)",
            gives="scores",
            accepts=SPARSE_TOO,
            preparation=MDL_BINS,
            native="evaluators.gainratio:gain_ratio",
            weka=WekaClass("weka.attributeSelection.GainRatioAttributeEval"),
            parameters=(MISSING_SEPARATE,),
            typical_scores=(0.0, 0.1, 0.5),
        ),
        cost=Cost(native=Law(4e-4, 1.5e-3, 0.7), original=Law(3e-3, 0.025)),
    ),
    Method(
        id="symuncert",
        title="Symmetrical uncertainty",
        searches=(RANKER,),
        evaluator=Evaluator(
            id="symuncert",
            citation="Press et al. (1988)",
            gives="scores",
            accepts=SPARSE_TOO,
            preparation=MDL_BINS,
            native="evaluators.symuncert:symmetrical_uncertainty",
            weka=WekaClass("weka.attributeSelection.SymmetricalUncertAttributeEval"),
            parameters=(MISSING_SEPARATE,),
            typical_scores=(0.0, 0.1, 0.5),
        ),
        cost=Cost(native=Law(4e-4, 1.5e-3, 0.7), original=Law(3e-3, 0.025)),
    ),
    Method(
        id="relieff",
        title="ReliefF",
        searches=(RANKER,),
        evaluator=Evaluator(
            id="relieff",
            citation="Kononenko (1994)",
            gives="scores",
            native="evaluators.relieff.weights:relieff",
            weka=WekaClass("weka.attributeSelection.ReliefFAttributeEval", (Idle("-A", takes_value=True),)),
            parameters=(
                Parameter(
                    "n_neighbors",
                    int,
                    10,
                    "Neighbours from each class",
                    minimum=1,
                    flag=Flag("-K"),
                    draws=(1, 2, 3, 5, 25),
                ),
                Parameter(
                    "sample_size",
                    int,
                    None,
                    "Rows to draw, or every row once if None",
                    minimum=1,
                    optional=True,
                    flag=Flag("-M", unset_up_to=-1),
                    draws=(Wholes(1, side="rows", beyond=2),),
                ),
                seed("-D"),
            ),
            typical_scores=(0.0, 0.05, -0.05),
        ),
        cost=Cost("n²m", Law(7e-4, 6e-3, 1.6, 0.5), Law(3e-3, 0.9, 2)),
    ),
    Method(
        id="mrmr",
        title="mRMR",
        searches=(MRMR,),
        evaluator=Evaluator(
            id="mutual-information",
            citation="Peng, Long and Ding (2005)",
            gives="information",
            preparation=MRMR_STATES,
            native="evaluators.mutual_information:MutualInformation",
        ),
        m_code="mrmr",
        cost=Cost("nm²", Law(5e-4, 1.7e-3, 0.2, 1.9), Law(0.03, 0.4, 0.5, 2)),
        recorded=({"pool": None}, {"scheme": "miq"}, {"pool": None, "scheme": "miq"}),
    ),
)
