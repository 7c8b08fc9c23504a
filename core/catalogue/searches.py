"""The searches. Each goes with every evaluator that gives what it needs."""

from dataclasses import replace

from fsparity.core.model.parameters import Parameter, Rule, TypicalScores, Wholes
from fsparity.core.model.parts import Search
from fsparity.core.model.weka import NO_THRESHOLD, Fixed, Flag, Idle, Switch, WekaClass

_MOST_COLUMNS_FOR_LONG_SEARCHES = 100

_COUNT = Parameter(
    "n_features_to_select",
    int,
    None,
    "Keep this many, or all if None",
    minimum=1,
    optional=True,
    flag=Flag("-N", unset_up_to=-1),
    draws=(Wholes(1, side="columns"),),
)
_THRESHOLD = Parameter(
    "threshold",
    float,
    None,
    "Keep only features that score strictly above this",
    optional=True,
    flag=Flag("-T", unset_up_to=NO_THRESHOLD),
    draws=(TypicalScores(),),
)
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

RANKER = Search(
    id="ranker",
    citation="Witten and Frank (2005)",
    needs="scores",
    fills=("ranking", "scores"),
    native="searches.ranker:rank",
    weka=WekaClass("weka.attributeSelection.Ranker"),
    parameters=(_COUNT, _THRESHOLD),
    rules=(
        Rule(
            "threshold",
            needs={"n_features_to_select": None},
            message="n_features_to_select and threshold both cut the ranking. Give only one of them.",
            ignored_by_weka=True,
        ),
    ),
)

STABLE_RANKER = Search(
    id="stable-ranker",
    citation="Mejía-Lavalle, Sucar and Arroyo (2006)",
    needs="scores",
    fills=("ranking", "scores"),
    native="searches.ranker:rank_stably",
    parameters=(replace(_COUNT, flag=None),),
)

BEST_FIRST = Search(
    id="best-first",
    citation="Kohavi and John (1997)",
    needs="merits",
    fills=("subset", "merit"),
    native="searches.best_first:best_first",
    weka=WekaClass("weka.attributeSelection.BestFirst", (Idle("-S", takes_value=True),)),
    parameters=(
        _DIRECTION,
        Parameter(
            "stale_limit",
            int,
            5,
            "Best-first stops after this many expansions without gain",
            minimum=1,
            flag=Flag("-N"),
            draws=(1, 2, 3, 9),
        ),
    ),
)

GREEDY = Search(
    id="greedy",
    citation="Kittler (1978)",
    needs="merits",
    fills=("subset", "merit"),
    native="searches.greedy:greedy_stepwise",
    weka=WekaClass(
        "weka.attributeSelection.GreedyStepwise",
        (
            Idle("-T", takes_value=True),  # acts only with -R, as does -N
            Idle("-N", takes_value=True),
            Idle("-num-slots", takes_value=True),
            Idle("-D"),
        ),
    ),
    parameters=(
        replace(_DIRECTION, choices=("forward", "backward"), flag=Switch("-B", "backward")),
        Parameter(
            "conservative",
            bool,
            False,
            "Forward greedy search also adds features that leave the merit equal",
            flag=Switch("-C"),
            draws=(True,),
            drawn_up_to_columns=_MOST_COLUMNS_FOR_LONG_SEARCHES,
        ),
    ),
    rules=(
        Rule(
            "direction",
            value="bidirectional",
            needs={"search": "best-first"},
            message="The greedy search is not bidirectional. Use search='best-first', or another direction.",
        ),
        Rule(
            "conservative",
            needs={"search": "greedy", "direction": "forward"},
            message="conservative applies to the forward greedy search only. Add search='greedy', or drop it.",
            ignored_by_weka=True,
        ),
    ),
)

SUBSET_SEARCHES = (BEST_FIRST, GREEDY)

FCBF = Search(
    id="fcbf",
    citation="Yu and Liu (2003)",
    needs="uncertainty",
    fills=("subset", "order", "scores"),
    native="searches.fcbf:fcbf",
    weka=WekaClass("weka.attributeSelection.FCBFSearch", (Fixed("-N", ("-1",)), Fixed("-D", ("false", "true")))),
    parameters=(_THRESHOLD,),
)

INTERACT = Search(
    id="interact",
    citation="Zhao and Liu (2007)",
    needs="uncertainty",
    fills=("subset", "order"),
    native="searches.interact:interact",
    weka=WekaClass("weka.attributeSelection.INTERACT", ignores_evaluator=True, stand_in="fsparity.Interact"),
    authors_variable="FSPARITY_INTERACT_PATH",
    parameters=(
        Parameter(
            "threshold",
            float,
            1e-4,
            "Drop a feature that adds less consistency; 0 or less means the default",
            flag=Flag("-T", unset_up_to=0, setter="setThreshold"),
            draws=(0.0, 0.01, 0.05, 0.25),
        ),
    ),
)

MRMR = Search(
    id="mrmr",
    citation="Peng, Long and Ding (2005)",
    needs="information",
    fills=("ranking",),
    native="searches.mrmr:mrmr",
    authors_variable="FSPARITY_MRMR_PATH",
    parameters=(
        replace(_COUNT, flag=None),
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
