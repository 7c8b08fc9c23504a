"""Weka repeats a class's options in its printout and in a filtered file's name, in its own order and spelling.

`_ECHOES` lists for each class what it repeats. A switch is repeated if it was typed. A number is always repeated, and
stands here with its default.
"""

from collections.abc import Callable

import numpy as np

from fsparity.model.weka import NO_THRESHOLD
from fsparity.weka_command.quoting import join_options
from fsparity.weka_command.scheme import Typed
from fsparity.weka_syntax.decimals import as_java_double

_Entry = str | tuple[str, int | float | str] | Callable[[Typed], list[str]]

_UNCHECKED = "-do-not-check-capabilities"
_NEIGHBOURS = 'weka.core.neighboursearch.LinearNNSearch -A "weka.core.EuclideanDistance -R first-last"'
LEARNERS = {
    "J48": "weka.classifiers.trees.J48",
    "IBk": "weka.classifiers.lazy.IBk",
    "NaiveBayes": "weka.classifiers.bayes.NaiveBayes",
}
_NOT_IN_WEKA_36 = {"CfsSubsetEval": ("-P", "-E"), "GreedyStepwise": ("-num-slots",), "RankSearch": ("-N", "-I")}
# These classes fill their lists up to a fixed length with empty words, each of which RankSearch prints as a space.
_LEAST_WORDS = {
    "weka39": {"GainRatioAttributeEval": 1, "CorrelationAttributeEval": 1},
    "weka36": {
        "CfsSubsetEval": 2,
        "ChiSquaredAttributeEval": 2,
        "GainRatioAttributeEval": 1,
        "InfoGainAttributeEval": 2,
        "OneRAttributeEval": 7,
        "ReliefFAttributeEval": 9,
        "SymmetricalUncertAttributeEval": 1,
    },
}


def echo(typed: Typed) -> list[str]:
    """Return the options as Weka repeats them after a run."""
    absent = _NOT_IN_WEKA_36.get(typed.name, ()) if typed.line == "weka36" else ()
    entries = [entry for entry in _ECHOES[typed.name] if not (isinstance(entry, tuple) and entry[0] in absent)]
    words = [word for entry in entries for word in _words(entry, typed)]
    return words + [""] * (_LEAST_WORDS[typed.line].get(typed.name, 0) - len(words))


def with_echo(typed: Typed) -> str:
    return f"{typed.full_name} {join_options(echo(typed))}".strip()


def start_set(search: Typed) -> str:
    """Return the attributes after -P as Weka lists them, which is empty if there are none."""
    attributes, target = search.attributes("-P"), search.table.target_attribute
    if not attributes and search.name == "BestFirst" and search.whole("-D", 1) == 0:
        attributes = [*map(search.table.attribute_of, range(search.table.n_features)), 0]
    # Weka means to skip the class, but skips whatever stands at the class's place in this list.
    shown = [str(attribute + 1) for place, attribute in enumerate(attributes) if place != target]
    return ",".join(shown) + "," * (bool(shown) and target == len(attributes) - 1)


def n_candidates(search: Typed) -> int:
    """Return LinearForwardSelection's -K, which it lowers to the number of attributes."""
    return min(search.whole("-K", 50), search.table.n_features + 1)


def search_percent(search: Typed) -> str:
    """Return RandomSearch's -F, after Weka has made a fraction of it and then a percentage again."""
    return as_java_double(search.real("-F", 25) / 100 * 100)


def report_frequency(search: Typed) -> int:
    """Return GeneticSearch's -R, which is by default its number of generations."""
    return search.whole("-R", search.whole("-G", 20))


def inner_ranker(search: Typed) -> Typed:
    return search.inner("-A", "GainRatioAttributeEval")


def _words(entry: _Entry, typed: Typed) -> list[str]:
    match entry:
        case str(flag):
            return [flag] * typed.has(flag)
        case (flag, int(default)):
            return [flag, str(typed.whole(flag, default))]
        case (flag, float(default)):
            return [flag, as_java_double(typed.real(flag, default))]
        case (flag, str(word)):
            return [flag, word]
    assert callable(entry)
    return entry(typed)


def _if_changed(flag: str, default: str = "") -> _Entry:
    return lambda typed: [] if typed.text(flag, default) == default else [flag, typed.text(flag)]


def _start(search: Typed) -> list[str]:
    is_backward = search.name == "BestFirst" and search.whole("-D", 1) == 0
    return ["-P", start_set(search)] if search.text("-P") or is_backward else []


def _by_distance(relieff: Typed) -> bool:
    return relieff.has("-W") or relieff.has("-A")


def _confidence(tree: Typed) -> list[str]:
    as_float32 = float(str(np.float32(tree.real("-C", 0.25))))
    return [] if tree.has("-U") else ["-C", as_java_double(as_float32)]


def _ranker(search: Typed) -> list[str]:
    options = echo(ranker := inner_ranker(search))
    return ["-A", ranker.full_name, *["--"] * bool(options), *options]


def _learner(evaluator: Typed) -> list[str]:
    return ["-B", LEARNERS[evaluator.inner("-B").name]]


def _any_learners_options(evaluator: Typed) -> list[str]:
    options = echo(evaluator.inner("-B"))
    return ["--"] * bool(options) + options


def _hold_out(evaluator: Typed) -> list[str]:
    split = ["-percentage-split", "-P", evaluator.text("-P", "90"), *_words(("-S", 1), evaluator)]
    return ["-H", "Click to set hold out or test instances", *split * evaluator.has("-percentage-split")]


_OF_A_LEARNER = (
    "-output-debug-info",
    _UNCHECKED,
    _if_changed("-num-decimal-places", "2"),
    _if_changed("-batch-size", "100"),
)
_MEASURE: tuple[_Entry, ...] = (
    lambda typed: ["-E", typed.text("-E", "DEFAULT").upper()],
    _if_changed("-IRClass"),
    _UNCHECKED,
)
_WRAPPER = (_learner, ("-F", 5), ("-T", 0.01), ("-R", 1), *_MEASURE, lambda typed: ["--", *echo(typed.inner("-B"))])
_CUT = (("-T", NO_THRESHOLD), ("-N", -1))

_ECHOES: dict[str, tuple[_Entry, ...]] = {
    "CfsSubsetEval": ("-M", "-L", "-Z", ("-P", 1), ("-E", 1), "-D", _UNCHECKED),
    "ChiSquaredAttributeEval": ("-M", "-B"),
    "ClassifierAttributeEval": ("-L", ("-execution-slots", 1), *_WRAPPER),
    "ClassifierSubsetEval": (_learner, "-T", _hold_out, *_MEASURE, _any_learners_options),
    "ConsistencySubsetEval": (),
    "CorrelationAttributeEval": ("-D", _UNCHECKED),
    "GainRatioAttributeEval": ("-M", _UNCHECKED),
    "InfoGainAttributeEval": ("-M", "-B", _UNCHECKED),
    "OneRAttributeEval": ("-D", ("-S", 1), ("-F", 10), ("-B", 6), _UNCHECKED),
    "ReliefFAttributeEval": (
        lambda typed: ["-W"] * _by_distance(typed),
        ("-M", -1),
        ("-D", 1),
        ("-K", 10),
        lambda typed: _words(("-A", 2), typed) * _by_distance(typed),
        _UNCHECKED,
    ),
    "SVMAttributeEval": (("-X", 1), ("-Y", 0), ("-Z", 0), ("-P", 1e-25), ("-T", 1e-10), ("-C", 1.0), ("-N", 0)),
    "SymmetricalUncertAttributeEval": ("-M", _UNCHECKED),
    "SymmetricalUncertAttributeSetEval": (),
    "WrapperSubsetEval": _WRAPPER,
    "IBk": (("-K", 1), ("-W", 0), ("-A", _NEIGHBOURS), *_OF_A_LEARNER),
    "J48": ("-U", _confidence, ("-M", 2), *_OF_A_LEARNER),
    "NaiveBayes": (*_OF_A_LEARNER, "-O"),
    "BestFirst": (_start, ("-D", 1), ("-N", 5)),
    "ExhaustiveSearch": ("-V",),
    "FCBFSearch": (("-D", "false"), *_CUT),
    "GeneticSearch": (
        _start,
        ("-Z", 20),
        ("-G", 20),
        ("-C", 0.6),
        ("-M", 0.033),
        lambda typed: ["-R", str(report_frequency(typed))],
        ("-S", 1),
    ),
    "GreedyStepwise": ("-B", "-C", _start, "-R", *_CUT, ("-num-slots", 1), "-D"),
    "INTERACT": (_if_changed("-T"),),
    "LinearForwardSelection": (
        _start,
        ("-D", 0),
        ("-N", 5),
        lambda typed: ["-I"] * (typed.has("-I") or not typed.words),
        lambda typed: ["-K", str(n_candidates(typed))],
        ("-T", 0),
    ),
    "RandomSearch": ("-V", _start, lambda typed: ["-F", search_percent(typed)], ("-seed", 1)),
    "RankSearch": (("-S", 1), ("-R", 0), ("-N", 0), ("-I", 0.0), "-X", "-D", _ranker),
    "Ranker": (_start, *_CUT),
}
