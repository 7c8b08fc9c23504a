"""The rankers that add one feature at a time, by information over ready-made states."""

from dataclasses import replace

from fsparity.core.catalogue.common import MDL_IN_NUMPY, SPARSE_TOO
from fsparity.core.catalogue.searches import COUNT
from fsparity.core.model.cost import Cost, Law
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Parameter, Wholes
from fsparity.core.model.parts import Evaluator, Preparation, Search, Variant

_COUNT = replace(COUNT, flag=None)

_STATES = Preparation(
    id="states",
    citation="Peng, Long and Ding (2005)",
    native="preparations.states:state_table",
    for_every_backend=True,
    parameters=(
        Parameter(
            "discretize",
            str,
            "auto",
            "Cut at the mean plus and minus one deviation, or by MDL; auto is sd, but never cuts whole numbers",
            choices=("auto", "sd", "mdl"),
            draws=("sd", "mdl"),
        ),
    ),
    variants=(
        Variant(
            {"discretize": "auto"},
            quirks={
                "counts": "Each whole number counts as a level, which favours the columns with the most values. "
                "If they are counts or measurements, set discretize to 'mdl' or 'sd'."
            },
        ),
    ),
)

_MRMR = Search(
    id="mrmr",
    citation="Peng, Long and Ding (2005)",
    needs="information",
    fills=("ranking",),
    native="searches.mrmr:mrmr",
    authors_variable="FSPARITY_MRMR_PATH",
    parameters=(
        _COUNT,
        Parameter(
            "scheme", str, "mid", "Relevance minus redundancy, or over it", choices=("mid", "miq"), draws=("miq",)
        ),
        Parameter(
            "pool",
            int,
            1000,
            "Only this many most relevant features compete; all if None",
            minimum=1,
            optional=True,
            draws=(None, Wholes(1, side="columns", beyond=1)),
        ),
    ),
)

_PAIRS = Evaluator(
    id="pair-information",
    citation="Brown, Pocock, Zhao and Luján (2012)",
    gives="pair information",
    numbers="finite",
    accepts=SPARSE_TOO,
    preparation=_STATES,
    native="evaluators.pairs.information:PairInformation",
)


def _by_pairs(name: str, citation: str, full_name: str, cost: Cost) -> Method:
    own = name.lower()
    search = Search(
        id=own,
        citation=citation,
        needs="pair information",
        fills=("ranking",),
        native=f"searches.{own}:{own}",
        parameters=(_COUNT,),
    )
    return Method(
        id=own, title=name, also_called=(full_name,), evaluator=_PAIRS, searches=(search,), tribuo=name, cost=cost
    )


METHODS = (
    Method(
        id="mrmr",
        title="mRMR",
        also_called=("minimum redundancy maximum relevance",),
        searches=(_MRMR,),
        evaluator=Evaluator(
            id="mutual-information",
            citation="Peng, Long and Ding (2005)",
            gives="information",
            numbers="finite",
            accepts=SPARSE_TOO,
            preparation=_STATES,
            native="evaluators.mutual_information:MutualInformation",
        ),
        m_code="mrmr",
        tribuo="mRMR",
        cost=Cost("nm²", Law(5e-4, 1.7e-3, 0.2, 1.9), Law(0.03, 0.4, 0.5, 2), MDL_IN_NUMPY),
        recorded=({"pool": None}, {"scheme": "miq"}, {"pool": None, "scheme": "miq"}),
    ),
    _by_pairs(
        "JMI",
        "Yang and Moody (1999)",
        "joint mutual information",
        Cost("nm²", Law(5e-4, 1.7e-3, 0.2, 1.9), Law(0.03, 0.4, 1, 2), Law(1e-3, 0.1, 1, 2)),
    ),
    _by_pairs(
        "CMIM",
        "Fleuret (2004)",
        "conditional mutual information maximisation",
        Cost("nm²", Law(5e-4, 1.7e-3, 0.2, 1.9), Law(0.03, 0.4, 1, 2), Law(1e-3, 0.1, 1, 2)),
    ),
)
