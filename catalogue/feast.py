"""This module declares FEAST's criteria as one method, and gives some of them a name of their own."""

from dataclasses import dataclass, replace
from typing import Any

from fsparity.catalogue.information import BY_FREQUENCY, OUR_COUNT
from fsparity.model.cost import Cost, Law
from fsparity.model.method import Method
from fsparity.model.parameters import Parameter, Rule, TypicalScores
from fsparity.model.parts import Accepts, Evaluator, Preparation, Search, Variant
from fsparity.plumbing.errors import InputError

_CITATION = "Brown, Pocock, Zhao and Luján (2012)"
GREEDY = ("mim", "mifs", "mrmr", "cmim", "jmi", "disr", "cife", "icap", "condred", "betagamma", "cmi")
WEIGHTED = ("mim", "cmim", "jmi", "disr", "cmi")


@dataclass(frozen=True)
class _CriterionName(Parameter):
    """As in FEAST, the name may be in any case, and fou is cife."""

    def check(self, value: Any) -> Any:
        name = value.lower() if isinstance(value, str) else value
        if isinstance(name, str) and name == "relief":
            raise InputError(
                "FEAST's relief is left out, as it does not use the nearest hit and miss, and ranks constant columns "
                "first. Use the method relieff."
            )
        return super().check("cife" if isinstance(name, str) and name == "fou" else name)


_CRITERIA = (*GREEDY, "fcbf")
_CRITERION = _CriterionName("criterion", str, "jmi", "FEAST's criterion", choices=_CRITERIA, draws=_CRITERIA)
_MOST_WEIGHT = 1000

_SEARCH = Search(
    id="feast",
    citation=_CITATION,
    needs="pair information",
    fills=("ranking",),
    native="searches.incremental.feast:feast",
    authors_variable="FSPARITY_FEAST_PATH",
    needs_authors_code=True,
    parameters=(
        _CRITERION,
        OUR_COUNT,
        Parameter(
            "beta",
            float,
            1.0,
            "The weight of redundancy, for mifs and betagamma",
            minimum=-_MOST_WEIGHT,
            maximum=_MOST_WEIGHT,
            draws=(0.0, 0.25, 0.7, 3.0, -0.5),
        ),
        Parameter(
            "gamma",
            float,
            1.0,
            "The weight of redundancy given the class, for betagamma",
            minimum=-_MOST_WEIGHT,
            maximum=_MOST_WEIGHT,
            draws=(0.0, 0.3, 0.9, 2.0, -1.0),
        ),
        Parameter(
            "threshold",
            float,
            0.0,
            "For fcbf: keep only features whose symmetrical uncertainty is above this",
            minimum=0,
            maximum=1,
            draws=(TypicalScores(),),
        ),
    ),
    rules=(
        Rule("beta", {"criterion": {"mifs", "betagamma"}}, "beta is for mifs and betagamma. Choose one, or drop it."),
        Rule("gamma", {"criterion": "betagamma"}, "gamma is for criterion='betagamma'. Add that, or drop it."),
        Rule("threshold", {"criterion": "fcbf"}, "threshold is for criterion='fcbf'. Add that, or drop it."),
    ),
    variants=(
        Variant({"criterion": {"mim", "cmim", "jmi", "disr"}}, worthless_steps="filler"),
        Variant({"criterion": "disr"}, merit_is_ratio=True),
        Variant({"criterion": "cmi"}, worthless_steps="dropped"),
        Variant({"criterion": "fcbf"}, fills=("subset", "order", "scores"), native="searches.incremental.feast:fcbf"),
    ),
)

# Through the literal door FEAST gets the numbers themselves, and rounds them down.
_ROUNDED_DOWN = Preparation(
    id="rounded-down", citation=_CITATION, native="preparations.states:rounded_down", in_blocks="in_blocks:states"
)


_USE_A_WEIGHTED_ONE = f"Use feast with a criterion that has a weighted form ({', '.join(WEIGHTED)})"


def _accepting(when: dict[str, Any], **fields: Any) -> tuple[Variant, ...]:
    return (
        Variant(when, accepts=Accepts(sparse=True, if_weighted=_USE_A_WEIGHTED_ONE, **fields)),
        Variant(when | {"criterion": set(WEIGHTED)}, accepts=Accepts(sparse=True, weights=True, **fields)),
        Variant(when | {"criterion": set(WEIGHTED), "weighted_rows": True}, accepts=Accepts(weights=True, **fields)),
    )


FEAST = Method(
    id="feast",
    title="FEAST",
    also_called=("betagamma", "fou", "weighted_feast"),
    searches=(_SEARCH,),
    evaluator=Evaluator(
        id="feast-information",
        citation=_CITATION,
        gives="pair information",
        numbers="finite",
        accepts=Accepts(sparse=True, weights=True),
        preparation=BY_FREQUENCY,
        native="evaluators.pairs.feast:FeastInformation",
        typical_scores=(0.01, 0.1, 0.5),
        variants=(
            *_accepting({}),
            *_accepting({"discretize": "auto"}, missing_values=False),
            Variant({"discretize": "auto"}, preparation=_ROUNDED_DOWN),
        ),
    ),
    m_code="feast",
    runs_only_if_named=True,
    cost=Cost("nm²", Law(1e-3, 3e-3, 0.5, 1.9), Law(0.03, 0.04, 1, 2), Law(2e-3, 0.1, 1, 2)),
    recorded_apart=(
        *({"criterion": name} for name in _CRITERIA),
        *({"criterion": name, "weighted_rows": True} for name in WEIGHTED),
        {"discretize": "quantile"},
    ),
)


def _named(criterion: str, title: str) -> Method:
    """Return FEAST with one criterion, as a method that is called by the criterion's name."""
    fixed = replace(_CRITERION, default=criterion, choices=(criterion,), draws=())
    parameters = tuple(fixed if each is _CRITERION else each for each in _SEARCH.parameters)
    return replace(
        FEAST,
        id=criterion,
        title=title,
        same_as=FEAST.id,
        also_called=(),
        searches=(replace(_SEARCH, parameters=parameters),),
        without=("gamma", "threshold", *["beta"] * (criterion != "mifs")),
    )


METHODS = (FEAST,)
NAMED_CRITERIA = tuple(_named(title.lower(), title) for title in "MIM MIFS DISR CIFE ICAP CondRed CMI".split())  # noqa: SIM905
