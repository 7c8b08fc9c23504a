"""This method hands any scheme to Weka as the user typed it. It has no native twin."""

from fsparity.model.method import Method
from fsparity.model.parts import Accepts, Evaluator, Search, Variant
from fsparity.model.typed_scheme import TypedScheme, gives_ranking, needs_weka_36
from fsparity.model.weka import WekaClass

_TYPED_EVALUATOR = WekaClass("", typed_in="evaluator")
_IN_WEKA_36 = WekaClass("", typed_in="evaluator", line="weka36")

AS_TYPED = Method(
    id="weka",
    title="Weka's scheme",
    evaluator=Evaluator(
        id="typed-evaluator",
        citation="Witten and Frank (2005)",
        gives="merits",
        family="wrapper",  # it may be as slow as a wrapper
        targets=("classes", "numeric"),
        accepts=Accepts(unlabelled_rows=True, weights=True),
        native="",
        weka=_TYPED_EVALUATOR,
        variants=tuple(Variant({name: needs_weka_36}, weka=_IN_WEKA_36) for name in ("evaluator", "search")),
        parameters=(TypedScheme("evaluator", str, "CfsSubsetEval", "The evaluator's class and options"),),
    ),
    searches=(
        Search(
            id="typed-search",
            citation="Witten and Frank (2005)",
            needs="merits",
            fills=("subset", "merit"),
            variants=(Variant({"search": gives_ranking}, fills=("ranking", "scores")),),
            native="",
            weka=WekaClass("", typed_in="search"),
            parameters=(TypedScheme("search", str, "BestFirst", "The search's class and options"),),
        ),
    ),
)
