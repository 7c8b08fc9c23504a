"""Which Weka classes serve each method, and how its parameters become their options."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from fsparity.core.parameters import Params

Line = Literal["weka39", "weka36"]

OUR_INTERACT = "fsparity.Interact"
AUTHORS_INTERACT = "weka.attributeSelection.INTERACT"

_ON_WEKA_36 = ("consistency", "svm-rfe")
_DIRECTIONS = {"backward": 0, "forward": 1, "bidirectional": 2}


@dataclass(frozen=True)
class Scheme:
    """An evaluator or a search, as Weka's command line would name it."""

    class_name: str
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Plan:
    kind: Literal["ranking", "search", "fcbf", "interact"]
    evaluator: Scheme
    search: Scheme
    interact_threshold: float | None = None
    """INTERACT's delta, unless it is the default. It goes through a setter, which is all that both versions share."""

    @property
    def classes(self) -> frozenset[str]:
        """The Java classes that the plan names, a wrapper's learner among them."""
        learners = (option for option in self.evaluator.options if option.startswith("weka."))
        return frozenset((self.evaluator.class_name, self.search.class_name, *learners))


def line_for(method_id: str) -> Line:
    return "weka36" if method_id in _ON_WEKA_36 else "weka39"


def plan_for(method_id: str, params: Params) -> Plan:
    return _PLANS[method_id](params)


def _scheme(name: str, **values: object) -> Scheme:
    """True gives a bare flag; False and None leave the option out. Python prints floats without loss."""
    options: list[str] = []
    for letter, value in values.items():
        if value is True:
            options.append(f"-{letter}")
        elif value is not None and value is not False:
            options += [f"-{letter}", str(value)]
    return Scheme(f"weka.attributeSelection.{name}", tuple(options))


def _ranked(params: Params, evaluator: str, **options: object) -> Plan:
    ranker = _scheme("Ranker", T=params.get("threshold"), N=params["n_features_to_select"])
    return Plan("ranking", _scheme(evaluator, **options), ranker)


def _searched(params: Params, evaluator: str, **options: object) -> Plan:
    if params["search"] == "greedy":
        search = _scheme("GreedyStepwise", B=params["direction"] == "backward", C=params["conservative"])
    else:
        search = _scheme("BestFirst", D=_DIRECTIONS[params["direction"]], N=params["stale_limit"])
    return Plan("search", _scheme(evaluator, **options), search)


def _relieff(params: Params) -> Plan:
    return _ranked(params, "ReliefFAttributeEval", K=params["n_neighbors"], M=params["sample_size"], D=params["seed"])


def _cfs(params: Params) -> Plan:
    one_thread = {"P": 1, "E": 1}
    return _searched(
        params, "CfsSubsetEval", M=params["missing_separate"], L=not params["locally_predictive"], **one_thread
    )


def _wrapper(params: Params, learner: str) -> Plan:
    classifier = f"weka.classifiers.{learner}"
    return _searched(
        params, "WrapperSubsetEval", B=classifier, F=params["folds"], T=params["threshold"], R=params["seed"]
    )


def _fcbf(params: Params) -> Plan:
    return Plan("fcbf", _scheme("SymmetricalUncertAttributeSetEval"), _scheme("FCBFSearch", T=params["threshold"]))


def _interact(params: Params) -> Plan:
    is_default = params["threshold"] <= 0 or params["threshold"] == 1e-4
    evaluator = _scheme("SymmetricalUncertAttributeSetEval")
    return Plan("interact", evaluator, Scheme(OUR_INTERACT), None if is_default else params["threshold"])


_PLANS: dict[str, Callable[[Params], Plan]] = {
    "chi2": lambda params: _ranked(params, "ChiSquaredAttributeEval", M=params["missing_separate"]),
    "infogain": lambda params: _ranked(params, "InfoGainAttributeEval", M=params["missing_separate"]),
    "relieff": _relieff,
    "svm-rfe": lambda params: _ranked(params, "SVMAttributeEval"),
    "cfs": _cfs,
    "consistency": lambda params: _searched(params, "ConsistencySubsetEval"),
    "wrapper-c45": lambda params: _wrapper(params, "trees.J48"),
    "wrapper-knn": lambda params: _wrapper(params, "lazy.IBk"),
    "wrapper-nb": lambda params: _wrapper(params, "bayes.NaiveBayes"),
    "fcbf": _fcbf,
    "interact": _interact,
}
