"""Translates the configuration strings that Weka's Explorer copies into a method and its parameters."""

import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from fsparity.core.catalogue import find_method
from fsparity.core.errors import InputError
from fsparity.core.parameters import Params
from fsparity.core.suggest import choose_from

_NO_THRESHOLD = -1.7976931348623157e308


@dataclass(frozen=True)
class _Option:
    """What one option means here. With no `parameter`, it cannot change the selection."""

    parameter: str | None = None
    read: Callable[[str], Any] | None = None
    """Reads the option's value, or raises ValueError or KeyError. None for a switch, which takes no value."""
    switched: Any = True
    supported: str = "a number"


def _only(*values: str) -> _Option:
    """An option that is supported at Weka's default alone."""
    accepted = {_normalised(value): None for value in values}
    return _Option(None, lambda text: accepted[_normalised(text)], supported=values[0])


def _normalised(text: str) -> object:
    try:
        return float(text)
    except ValueError:
        return tuple(word.rpartition(".")[2].lower() for word in text.replace('"', " ").split())


def _count(text: str) -> int | None:
    return None if int(text) < 0 else int(text)


def _threshold(text: str) -> float | None:
    return None if float(text) <= _NO_THRESHOLD else float(text)


_IDLE_SWITCH, _IDLE_NUMBER = _Option(), _Option(read=float)
_MISSING = _Option("missing_separate")
_EVERYWHERE = {
    "-do-not-check-capabilities": _IDLE_SWITCH,
    "-output-debug-info": _IDLE_SWITCH,
    "-num-decimal-places": _IDLE_NUMBER,
    "-batch-size": _IDLE_NUMBER,
}
_DIRECTIONS = {"0": "backward", "1": "forward", "2": "bidirectional"}
_NEIGHBOUR_SEARCH = _only(
    'LinearNNSearch -A "EuclideanDistance -R first-last"', "LinearNNSearch -A EuclideanDistance", "LinearNNSearch"
)
_SUBSET_SEARCHES = ("BestFirst", "GreedyStepwise")

# fmt: off
_OPTIONS: dict[str, Mapping[str, _Option]] = {
    "ChiSquaredAttributeEval": {"-M": _MISSING},
    "InfoGainAttributeEval": {"-M": _MISSING},
    "ReliefFAttributeEval": {
        "-M": _Option("sample_size", _count), "-D": _Option("seed", int), "-K": _Option("n_neighbors", int),
        "-A": _IDLE_NUMBER,  # acts only with -W
    },
    "SVMAttributeEval": {
        "-X": _only("1"), "-Y": _only("0"), "-Z": _only("0"), "-P": _only("1.0E-25"), "-T": _only("1.0E-10"),
        "-C": _only("1.0"), "-N": _only("0"),
    },
    "CfsSubsetEval": {
        "-M": _MISSING, "-L": _Option("locally_predictive", switched=False),
        "-Z": _IDLE_SWITCH, "-D": _IDLE_SWITCH, "-P": _IDLE_NUMBER, "-E": _IDLE_NUMBER,
    },
    "ConsistencySubsetEval": {},
    "SymmetricalUncertAttributeSetEval": {},
    "WrapperSubsetEval": {
        "-B": _Option("learner", str), "-F": _Option("folds", int), "-T": _Option("threshold", float),
        "-R": _Option("seed", int), "-E": _only("DEFAULT", "ACC"),
    },
    "Ranker": {"-T": _Option("threshold", _threshold), "-N": _Option("n_features_to_select", _count)},
    "BestFirst": {
        "-D": _Option("direction", _DIRECTIONS.__getitem__, supported="0, 1 or 2"),
        "-N": _Option("stale_limit", int), "-S": _IDLE_NUMBER,
    },
    "GreedyStepwise": {
        "-B": _Option("direction", switched="backward"), "-C": _Option("conservative"),
        "-T": _IDLE_NUMBER, "-N": _IDLE_NUMBER,  # act only with -R
        "-num-slots": _IDLE_NUMBER, "-D": _IDLE_SWITCH,
    },
    "FCBFSearch": {"-T": _Option("threshold", _threshold), "-N": _only("-1"), "-D": _only("false", "true")},
    "INTERACT": {"-T": _Option("threshold", float)},
    "J48": {"-C": _only("0.25"), "-M": _only("2")},
    "IBk": {"-K": _only("1"), "-W": _only("0"), "-A": _NEIGHBOUR_SEARCH},
    "NaiveBayes": {"-O": _IDLE_SWITCH},
}
# fmt: on

# Each evaluator's method, and the searches that go with it, the usual one first.
_EVALUATORS = {
    "ChiSquaredAttributeEval": ("chi2", ("Ranker",)),
    "InfoGainAttributeEval": ("infogain", ("Ranker",)),
    "ReliefFAttributeEval": ("relieff", ("Ranker",)),
    "SVMAttributeEval": ("svm-rfe", ("Ranker",)),
    "CfsSubsetEval": ("cfs", _SUBSET_SEARCHES),
    "ConsistencySubsetEval": ("consistency", _SUBSET_SEARCHES),
    "SymmetricalUncertAttributeSetEval": ("fcbf", ("FCBFSearch",)),
    "WrapperSubsetEval": ("wrapper", _SUBSET_SEARCHES),
}
_SEARCHES = ("Ranker", *_SUBSET_SEARCHES, "FCBFSearch", "INTERACT")
_LEARNERS = {"J48": "wrapper-c45", "IBk": "wrapper-knn", "NaiveBayes": "wrapper-nb"}


def from_weka(evaluator: str | None, search: str | None = None) -> tuple[str, Params]:
    """The method's id, and those of its parameters that the strings change. The search defaults to the usual one.

    >>> method, params = from_weka("CfsSubsetEval -L -P 1 -E 1", "weka.attributeSelection.BestFirst -D 0 -N 5")
    >>> method, params
    ('cfs', {'locally_predictive': False, 'direction': 'backward'})
    """
    search_name, search_words = _split(search, "search", _SEARCHES) if search is not None else (None, [])
    if search_name == "INTERACT":  # it brings its own evaluation and, in Weka too, ignores the evaluator
        return _checked("interact", _read("INTERACT", search_words))
    if evaluator is None:
        raise InputError("A Weka search needs an evaluator. Give --weka-evaluator too.")
    name, words = _split(evaluator, "evaluator", tuple(_EVALUATORS))
    method_id, searches = _EVALUATORS[name]
    search_name = search_name or searches[0]
    if search_name not in searches:
        raise InputError(f"{name} does not go with the search {search_name}. Use {' or '.join(searches)}.")
    method_id, params = _read_wrapper(words) if method_id == "wrapper" else (method_id, _read(name, words))
    return _checked(method_id, params | _read_search(search_name, search_words, method_id))


def _checked(method_id: str, params: Params) -> tuple[str, Params]:
    method = find_method(method_id)
    method.resolve(params)
    return method_id, method.changed(params)


def _split(text: str, role: str, known: tuple[str, ...]) -> tuple[str, list[str]]:
    """The class's short name, and its options."""
    try:
        class_name, *words = shlex.split(text)
    except ValueError as error:
        raise InputError(
            f"The Weka {role} {text!r} is empty or leaves a quote open. Paste all of it, in single quotes."
        ) from error
    name = class_name.rpartition(".")[2]
    if name not in known:
        raise InputError(f"The Weka {role} {class_name} is not supported. {choose_from(name, known)}")
    return name, words


def _read(class_name: str, words: list[str]) -> Params:
    options = {**_OPTIONS[class_name], **_EVERYWHERE}
    params: Params = {}
    remaining = iter(words)
    for flag in remaining:
        if flag not in options:
            known = ", ".join(_OPTIONS[class_name]) or "none"
            raise InputError(f"The option {flag} of {class_name} is not supported. Leave it out; supported: {known}.")
        option = options[flag]
        text = next(remaining, "") if option.read else ""
        try:
            value = option.read(text) if option.read else option.switched
        except (ValueError, KeyError) as error:
            raise InputError(
                f"The option {flag} of {class_name} is not supported with the value {text!r}. Give {option.supported}."
            ) from error
        if option.parameter:
            params[option.parameter] = value
    return params


def _read_wrapper(words: list[str]) -> tuple[str, Params]:
    """The learner's own options follow a double dash."""
    dash = words.index("--") if "--" in words else len(words)
    params = _read("WrapperSubsetEval", words[:dash])
    learner, learner_words = _split(params.pop("learner", "weka.classifiers.rules.ZeroR"), "learner", tuple(_LEARNERS))
    _read(learner, learner_words + words[dash + 1 :])
    return _LEARNERS[learner], params


def _read_search(name: str, words: list[str], method_id: str) -> Params:
    params = _read(name, words)
    if name == "GreedyStepwise":
        params["search"] = "greedy"
        if "direction" in params:  # going backward, Weka ignores -C
            params.pop("conservative", None)
    if name == "Ranker" and (params.get("threshold") is None or params.get("n_features_to_select") is not None):
        params.pop("threshold", None)  # given both, Weka goes by -N
    if method_id == "svm-rfe" and "threshold" in params:
        raise InputError("The option -T of Ranker is not supported with SVMAttributeEval. Cut the ranking with -N.")
    return params
