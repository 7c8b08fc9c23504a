"""These searches need scores or pairs. Each goes with every evaluator that gives what it needs."""

from dataclasses import replace

from fsparity.model.parameters import Parameter, Rule, SomeColumns, TypicalScores, Wholes
from fsparity.model.parts import Search
from fsparity.model.references import ColumnList
from fsparity.model.weka import NO_THRESHOLD, Fixed, Flag, WekaClass

COUNT = Parameter(
    "n_features_to_select",
    int,
    None,
    "Keep this many, or all if None",
    minimum=1,
    optional=True,
    flag=Flag("-N", unset_up_to=-1),
    draws=(Wholes(1, side="columns"),),
    cuts_ranking=True,
)
THRESHOLD = Parameter(
    "threshold",
    float,
    None,
    "Keep only features that score strictly above this",
    optional=True,
    flag=Flag("-T", unset_up_to=NO_THRESHOLD),
    draws=(TypicalScores(),),
    cuts_ranking=True,
)

KEEP = ColumnList("keep", tuple, None, "Features that the subset must hold; native only", is_ours=True)

RANKER = Search(
    id="ranker",
    citation="Witten and Frank (2005)",
    needs="scores",
    fills=("ranking", "scores"),
    native="searches.ranker:rank",
    weka=WekaClass("weka.attributeSelection.Ranker"),
    parameters=(
        COUNT,
        THRESHOLD,
        ColumnList(
            "ignore",
            tuple,
            None,
            "Leave these out of the ranking, although the evaluator sees them",
            flag=Flag("-P"),
            draws=(SomeColumns(),),
        ),
    ),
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
    parameters=(replace(COUNT, flag=None),),
)

FCBF = Search(
    id="fcbf",
    citation="Yu and Liu (2003)",
    needs="uncertainty",
    fills=("subset", "order", "scores"),
    native="searches.fcbf:fcbf",
    weka=WekaClass(
        "weka.attributeSelection.FCBFSearch",
        (Fixed("-N", ("-1",)), Fixed("-D", ("false", "true"))),
    ),
    parameters=(THRESHOLD, KEEP),
)

INTERACT = Search(
    id="interact",
    citation="Zhao and Liu (2007)",
    needs="uncertainty",
    fills=("subset", "order"),
    native="searches.interact:interact",
    holds_codes=True,
    weka=WekaClass(
        "weka.attributeSelection.INTERACT",
        (Fixed("-N", ("-1",)), Fixed("-F", ("null",))),
        ignores_evaluator=True,
        stand_in="fsparity.Interact",
    ),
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
        KEEP,
    ),
)
