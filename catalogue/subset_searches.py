"""These searches move through subsets. Each goes with every evaluator that gives merits."""

from dataclasses import replace
from fractions import Fraction

from fsparity.catalogue.common import seed
from fsparity.catalogue.method_setting import (
    MethodSetting,
    ranks_any_numbers,
    ranks_for_numbers,
    ranks_with_unlabelled_rows,
    ranks_with_weights,
)
from fsparity.catalogue.searches import COUNT, KEEP, THRESHOLD
from fsparity.model.parameters import Parameter, Params, Rule, SomeColumns, Wholes
from fsparity.model.parts import Search, Variant
from fsparity.model.references import ColumnList
from fsparity.model.weka import Flag, Idle, Switch, WekaClass

_MOST_COLUMNS_FOR_LONG_SEARCHES = 100
_MOST_COLUMNS_TO_ENUMERATE = 8

_DIRECTION = Parameter(
    "direction",
    str,
    "forward",
    "Add features, remove them, or both",
    choices=("forward", "backward", "bidirectional"),
    flag=Flag("-D", codes={"0": "backward", "1": "forward", "2": "bidirectional"}),
    draws=("backward", "bidirectional"),
    drawn_up_to_columns=_MOST_COLUMNS_FOR_LONG_SEARCHES,
)
_STALE_LIMIT = Parameter(
    "stale_limit",
    int,
    5,
    "Stop after this many expansions without gain",
    minimum=1,
    flag=Flag("-N"),
    draws=(1, 2, 3, 9),
)
_START = ColumnList("start", tuple, None, "The subset to start from", flag=Flag("-P"), draws=(SomeColumns(),))


def _weka(name: str, *idle: Idle) -> WekaClass:
    return WekaClass(f"weka.attributeSelection.{name}", idle)


def _needs_full_ranking(name: str) -> Rule:
    message = f"{name} cuts the ranking of search='greedy' with full_ranking=True. Add those, or drop it."
    return Rule(name, {"full_ranking": True}, message, ignored_by_weka=True)


BEST_FIRST = Search(
    id="best-first",
    citation="Kohavi and John (1997)",
    needs="merits",
    fills=("subset", "merit"),
    native="searches.best_first:best_first",
    weka=_weka("BestFirst", Idle("-S", takes_value=True)),
    parameters=(_DIRECTION, _STALE_LIMIT, _START),
)

GREEDY = Search(
    id="greedy",
    citation="Kittler (1978)",
    needs="merits",
    fills=("subset", "merit"),
    native="searches.greedy:greedy_stepwise",
    variants=(Variant({"full_ranking": True}, native="searches.greedy:greedy_ranking", fills=("ranking", "scores")),),
    weka=_weka("GreedyStepwise", Idle("-num-slots", takes_value=True), Idle("-D")),
    parameters=(
        replace(_DIRECTION, choices=("forward", "backward"), flag=Switch("-B", "backward")),
        replace(_STALE_LIMIT, flag=None, draws=()),  # it has no effect, but has always been accepted
        Parameter(
            "conservative",
            bool,
            False,
            "Going forward, also add features that leave the merit equal",
            flag=Switch("-C"),
            draws=(True,),
            drawn_up_to_columns=_MOST_COLUMNS_FOR_LONG_SEARCHES,
        ),
        _START,
        Parameter(
            "full_ranking",
            bool,
            False,
            "Go on when the merit falls, and rank the features in the order of the changes",
            flag=Switch("-R"),
            draws=(True,),
            drawn_up_to_columns=_MOST_COLUMNS_FOR_LONG_SEARCHES,
        ),
        replace(COUNT, draws=(1, *COUNT.draws)),  # Weka refuses more than a start set leaves
        replace(THRESHOLD, name="least_merit", help="Keep as many as have a merit above this", draws=(0.0, 0.3, 0.7)),
    ),
    rules=(
        Rule(
            "direction",
            value="bidirectional",
            needs={"search": lambda search: search != "greedy"},
            message="The greedy search is not bidirectional. Use search='best-first', or another direction.",
        ),
        Rule(
            "conservative",
            needs={"search": "greedy", "direction": "forward"},
            message="conservative applies to the forward greedy search only. Add search='greedy', or drop it.",
            ignored_by_weka=True,
        ),
        Rule("keep", {"full_ranking": False}, "keep is for subsets, and full_ranking ranks. Use start instead."),
        _needs_full_ranking("n_features_to_select"),
        _needs_full_ranking("least_merit"),
        Rule(
            "least_merit",
            needs={"n_features_to_select": None},
            message="n_features_to_select and least_merit both cut the ranking. Give only one of them.",
            ignored_by_weka=True,
        ),
    ),
)

GENETIC = Search(
    id="genetic",
    citation="Goldberg (1989)",
    needs="merits",
    fills=("subset", "merit"),
    native="searches.genetic:genetic",
    weka=_weka("GeneticSearch", Idle("-R", takes_value=True)),
    n_subsets=lambda _, params: params["population_size"] * params["generations"],
    parameters=(
        Parameter(
            "population_size",
            int,
            20,
            "Subsets in a generation",
            minimum=2,
            maximum=1_000_000,
            even=True,
            flag=Flag("-Z"),
            draws=(2, 4, 10),
        ),
        Parameter("generations", int, 20, "Most generations to breed", minimum=1, flag=Flag("-G"), draws=(1, 3, 8)),
        Parameter(
            "crossover",
            float,
            0.6,
            "Chance that two parents exchange features",
            minimum=0,
            maximum=1,
            flag=Flag("-C"),
            draws=(0.0, 0.2, 1.0),
        ),
        Parameter(
            "mutation",
            float,
            0.033,
            "Chance that a child gains or loses any one feature",
            minimum=0,
            maximum=1,
            flag=Flag("-M"),
            draws=(0.0, 0.3, 1.0),
        ),
        seed("-S", "search_seed"),
        _START,
    ),
)

LINEAR_FORWARD = Search(
    id="linear-forward",
    citation="Gütlein et al. (2009)",
    needs="merits",
    fills=("subset", "merit"),
    native="searches.linear_forward:linear_forward",
    weka=_weka("LinearForwardSelection", Idle("-S", takes_value=True), Idle("-Z")),
    parameters=(
        Parameter(
            "n_candidates",
            int,
            50,
            "Only this many features can be added",
            minimum=2,
            flag=Flag("-K"),
            draws=(Wholes(2, side="columns", beyond=2),),
        ),
        Parameter(
            "rank_first",
            bool,
            True,
            "Take those that are best alone, and not the first in the table",
            flag=Switch("-I", otherwise=False, is_on_if_bare=True),
            draws=(False,),
        ),
        Parameter(
            "fixed_width",
            bool,
            False,
            "Admit another candidate for each one that is added",
            flag=Flag("-T", codes={"0": False, "1": True}),
            draws=(True,),
        ),
        Parameter(
            "floating",
            bool,
            False,
            "After adding, try removing",
            flag=Flag("-D", codes={"0": False, "1": True}),
            draws=(True,),
        ),
        _STALE_LIMIT,
        _START,
    ),
)

_RANK_SEARCH = _weka("RankSearch", Idle("-D"))

RANK = Search(
    id="rank",
    citation="Hall and Holmes (2003)",
    needs="merits",
    fills=("subset", "merit"),
    native="searches.rank:best_prefix",
    variants=(
        Variant({"weka_line": "weka36"}, native="searches.rank:best_prefix_as_in_weka_36"),
        Variant({"rank_by": lambda setting: not ranks_for_numbers(setting)}, targets=("classes",)),
        Variant({"rank_by": lambda setting: not ranks_any_numbers(setting)}, numbers="below 1e150"),
        Variant({"rank_by": lambda setting: not ranks_with_weights(setting)}, takes_weights=False),
        Variant({"weka_line": "weka39", "rank_by": ranks_with_unlabelled_rows}, weka=_RANK_SEARCH),
    ),
    weka=replace(_RANK_SEARCH, refuses=("unlabelled rows",)),  # as do most of the rankers
    parameters=(
        MethodSetting(
            "rank_by",
            str,
            "gainratio",
            "The ranking whose beginnings are tried",
            flag=Flag("-A", names_scheme=True),
            draws=("infogain missing_separate=True", "symuncert", "chi2", "relieff", "relieff n_neighbors=2", "cfs"),
            drawn_up_to_columns=_MOST_COLUMNS_FOR_LONG_SEARCHES,
        ),
        Parameter("rank_step", int, 1, "Features added at a time", minimum=1, flag=Flag("-S"), draws=(2, 3, 7)),
        Parameter(
            "rank_offset",
            int,
            0,
            "Features that every subset starts with",
            minimum=0,
            flag=Flag("-R"),
            draws=(Wholes(0, side="columns", beyond=-1),),
        ),
        Parameter(
            "least_gain",
            float,
            0.0,
            "A longer subset must gain more merit than this",
            flag=Flag("-I", only_if_changed=True),
            draws=(0.001, 0.05),
        ),
        Parameter(
            "patience",
            int,
            0,
            "Stop after more failures than this in a row; 0 never stops",
            minimum=0,
            flag=Flag("-N", only_if_changed=True),
            draws=(1, 3),
        ),
        Parameter(
            "skip_failures", bool, False, "Leave out features that failed to gain", flag=Switch("-X"), draws=(True,)
        ),
    ),
)
NOT_IN_WEKA_36 = ("least_gain", "patience", "skip_failures")

EXHAUSTIVE = Search(
    id="exhaustive",
    citation="Witten and Frank (2005)",
    needs="merits",
    fills=("subset", "merit"),
    native="searches.enumeration:exhaustive",
    weka=_weka("ExhaustiveSearch", Idle("-V")),
    n_subsets=lambda n_features, _: 2**n_features,
    drawn_up_to_columns=_MOST_COLUMNS_TO_ENUMERATE,
)

RANDOM = Search(
    id="random",
    citation="Liu and Setiono (1996)",
    needs="merits",
    fills=("subset", "merit"),
    native="searches.enumeration:random_subsets",
    weka=_weka("RandomSearch", Idle("-V")),
    n_subsets=lambda n_features, params: int(Fraction(params["search_percent"]) / 100 * 2**n_features),
    drawn_up_to_columns=_MOST_COLUMNS_TO_ENUMERATE,
    parameters=(
        Parameter(
            "search_percent",
            float,
            25.0,
            "Subsets to draw, as a percentage of all",
            minimum=0,
            maximum=100,
            flag=Flag("-F"),
            draws=(1.0, 10.0, 100.0),
        ),
        seed("-seed", "search_seed"),
        _START,
    ),
)

SUBSET_SEARCHES = tuple(
    replace(search, parameters=(*search.parameters, KEEP))
    for search in (BEST_FIRST, GREEDY, GENETIC, LINEAR_FORWARD, RANK, EXHAUSTIVE, RANDOM)
)

RECORDED_SEARCHES: tuple[Params, ...] = (
    *({"search": search.id} for search in SUBSET_SEARCHES[2:]),
    {"search": "linear-forward", "floating": True},
    {"search": "greedy", "full_ranking": True},
    {"start": (0,)},
)
