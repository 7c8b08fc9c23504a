"""These rankers add one feature at a time, most of them by information measures on discrete columns."""

from dataclasses import replace

from fsparity.catalogue.common import MDL_IN_NUMPY, SPARSE_TOO
from fsparity.catalogue.searches import COUNT
from fsparity.model.cost import Cost, Law
from fsparity.model.method import Method
from fsparity.model.parameters import Parameter, Wholes
from fsparity.model.parts import Evaluator, PlainDefault, Preparation, Search, Variant

OUR_COUNT = replace(COUNT, flag=None)

_STATES = Preparation(
    id="states",
    citation="Peng, Long and Ding (2005)",
    native="preparations.states:state_table",
    in_blocks="in_blocks:states",
    for_every_backend=True,
    parameters=(
        Parameter(
            "discretize",
            str,
            "auto",
            "How numbers become states; auto is supervised for mrmr, and otherwise quantile",
            choices=("auto", "supervised", "quantile", "sd", "mdl"),
            draws=("sd", "mdl", "supervised", "quantile"),
        ),
    ),
    variants=(Variant({"discretize": {"supervised", "quantile"}}, ranks_constants_last=True),),
)

# The originals take each whole number for a level, which favours the columns with the most values. mRMR weighs one
# feature at a time against the class, which suits MDL. JMI and CMIM weigh features in pairs, and MDL would make
# constant those that are weak alone. `benchmarks/states.py` measures the rules.
_BY_THE_CLASS = replace(_STATES, plain_defaults=(PlainDefault("discretize", "supervised"),))
BY_FREQUENCY = replace(_STATES, plain_defaults=(PlainDefault("discretize", "quantile"),))

_MRMR = Search(
    id="mrmr",
    citation="Peng, Long and Ding (2005)",
    needs="information",
    fills=("ranking",),
    native="searches.incremental.criteria:mrmr",
    authors_variable="FSPARITY_MRMR_PATH",
    parameters=(
        OUR_COUNT,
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

_MRMR_F = Search(
    id="mrmr-f",
    citation="Ding and Peng (2005)",
    needs="correlations",
    fills=("ranking",),
    native="searches.incremental.criteria:mrmr_f",
    drawn_up_to_columns=16,  # our .m function takes nominal and gappy columns one pair at a time
    parameters=(
        OUR_COUNT,
        Parameter(
            "scheme", str, "fcq", "F over the mean correlation, or minus it", choices=("fcq", "fcd"), draws=("fcd",)
        ),
        Parameter(
            "least_correlation",
            float,
            0.001,
            "For fcq: a smaller correlation counts as this; if None, 1 over the root of the number of rows",
            minimum=1e-12,
            maximum=1,
            optional=True,
            draws=(None, 0.3),
        ),
    ),
    # Among many features, some useless one has next to no correlation by chance, and would win the quotient.
    plain_defaults=(PlainDefault("least_correlation", None),),
)

_PAIRS = Evaluator(
    id="pair-information",
    citation="Brown, Pocock, Zhao and Luján (2012)",
    gives="pair information",
    numbers="finite",
    accepts=SPARSE_TOO,
    preparation=BY_FREQUENCY,
    native="evaluators.pairs.tribuo:TribuoInformation",
)


def _by_pairs(name: str, citation: str, full_name: str, cost: Cost) -> Method:
    own = name.lower()
    search = Search(
        id=own,
        citation=citation,
        needs="pair information",
        fills=("ranking",),
        native=f"searches.incremental.criteria:{own}",
        parameters=(OUR_COUNT,),
    )
    return Method(
        id=own,
        title=name,
        also_called=(full_name,),
        evaluator=_PAIRS,
        searches=(search,),
        tribuo=name,
        cost=cost,
        recorded_apart=({"discretize": "quantile"},),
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
            preparation=_BY_THE_CLASS,
            native="evaluators.pairs.peng:PengInformation",
        ),
        m_code="mrmr",
        tribuo="mRMR",
        cost=Cost("nm²", Law(5e-4, 1.7e-3, 0.2, 1.9), Law(0.03, 0.4, 0.5, 2), MDL_IN_NUMPY),
        recorded=({"pool": None}, {"scheme": "miq"}, {"pool": None, "scheme": "miq"}),
        recorded_apart=({"discretize": "supervised"},),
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
    Method(
        id="mrmr-f",
        title="mRMR by F-test",
        also_called=("fcq", "fcd", "mrmr_regression"),
        searches=(_MRMR_F,),
        evaluator=Evaluator(
            id="correlations",
            citation="Ding and Peng (2005)",
            gives="correlations",
            targets=("classes", "numeric"),
            numbers="finite",
            native="evaluators.pairs.correlations:Correlations",
        ),
        m_code="mrmr_f",
        cost=Cost("nm²", Law(5e-4, 0.02, 0.7, 2), Law(0.03, 10, 0.2, 2), Law(5e-4, 0.1, 1, 2)),
        runs_only_if_named=True,
        recorded=({"scheme": "fcd"}, {"least_correlation": None}),
        recorded_apart=({"target_type": "numeric"},),
    ),
)
