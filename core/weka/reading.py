"""From the option strings that Weka's Explorer copies to a method and its parameters."""

import shlex
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from fsparity.core.catalogue import METHODS
from fsparity.core.errors import InputError
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Parameter, Params
from fsparity.core.model.parts import Part, Search
from fsparity.core.model.weka import OPTIONS_OF_EVERY_CLASS, Fixed, Flag, Idle, Switch, WekaClass
from fsparity.core.suggest import choose_from

_DEFAULT_LEARNER = "weka.classifiers.rules.ZeroR"


class _Typed(NamedTuple):
    """A part, and the options that followed its class."""

    part: Any
    words: list[str]


def from_weka(evaluator: str | None, search: str | None = None) -> tuple[str, Params]:
    """The method's id, and those of its parameters that the strings change. The search defaults to the usual one.

    >>> method, params = from_weka("CfsSubsetEval -L -P 1 -E 1", "weka.attributeSelection.BestFirst -D 0 -N 5")
    >>> method, params
    ('cfs', {'locally_predictive': False, 'direction': 'backward'})
    """
    methods = [method for method in METHODS.values() if method.original == "weka"]
    searches = [each for method in methods for each in method.searches]
    searching = None if search is None else _split(search, "search", searches)
    typed: list[_Typed] = []
    if searching is None or not _weka(searching.part).ignores_evaluator:
        if evaluator is None:
            raise InputError("A Weka search needs an evaluator. Give --weka-evaluator too.")
        methods, typed = _with_evaluator(methods, evaluator)
    searching = searching or _Typed(methods[0].searches[0], [])
    method = _with_search(methods, searching.part)
    params: Params = {}
    for part, words in (*typed, searching):
        params |= _read(method, part, words)
    if len(method.searches) > 1:
        params["search"] = searching.part.id
    for rule in method.broken_rules(params):
        if rule.ignored_by_weka:
            del params[rule.parameter]
    method.resolve(params)
    return method.id, method.changed(params)


def _weka(part: Part) -> WekaClass:
    assert part.weka is not None
    return part.weka


def _with_evaluator(methods: list[Method], text: str) -> tuple[list[Method], list[_Typed]]:
    """The methods that have this evaluator, with its learner if it takes one."""
    evaluator, words = _split(text, "evaluator", [method.evaluator for method in methods])
    methods = [method for method in methods if method.evaluator is evaluator]
    if (flag := _weka(evaluator).learner_flag) is None:
        return methods, [_Typed(evaluator, words)]
    dash = words.index("--") if "--" in words else len(words)
    own, named = words[:dash], _DEFAULT_LEARNER
    if flag in own:
        at = own.index(flag)
        own, named = own[:at] + own[at + 2 :], "".join(own[at + 1 : at + 2])
    learner, learner_words = _split(named, "learner", [method.learner for method in methods if method.learner])
    typed = [_Typed(evaluator, own), _Typed(learner, learner_words + words[dash + 1 :])]
    return [method for method in methods if method.learner is learner], typed


def _with_search(methods: list[Method], search: Search) -> Method:
    for method in methods:
        if search in method.searches:
            return method
    fitting = " or ".join(_weka(each).short_name for method in methods for each in method.searches)
    raise InputError(
        f"{_weka(methods[0].evaluator).short_name} does not go with the search {_weka(search).short_name}. "
        f"Use {fitting}."
    )


def _split(text: str, role: str, parts: Iterable[Part]) -> _Typed:
    try:
        class_name, *words = shlex.split(text)
    except ValueError as error:
        raise InputError(
            f"The Weka {role} {text!r} is empty or leaves a quote open. Paste all of it, in single quotes."
        ) from error
    name, known = class_name.rpartition(".")[2], {_weka(part).short_name: part for part in parts}
    if name not in known:
        raise InputError(f"The Weka {role} {class_name} is not supported. {choose_from(name, known)}")
    return _Typed(known[name], words)


def _read(method: Method, part: Part, words: list[str]) -> Params:
    weka = _weka(part)
    parameters = {parameter.flag.name: parameter for parameter in part.parameters if parameter.flag}
    others = {option.name: option for option in (*weka.other_options, *OPTIONS_OF_EVERY_CLASS)}
    params: Params = {}
    remaining = iter(words)
    for word in remaining:
        if word in parameters:
            params[parameters[word].name] = _value(parameters[word], remaining, weka)
        elif word in others:
            _pass_over(others[word], remaining, weka)
        else:
            known = ", ".join([*parameters, *(option.name for option in weka.other_options)]) or "none"
            raise InputError(
                f"The option {word} of {weka.short_name} is not supported. Leave it out; supported: {known}."
            )
    for word, parameter in parameters.items():
        if parameter.name in method.without and params.pop(parameter.name, parameter.default) != parameter.default:
            raise InputError(
                f"The option {word} of {weka.short_name} is not supported with {_weka(method.evaluator).short_name}. "
                "Leave it out."
            )
    return params


def _value(parameter: Parameter, remaining: Iterator[str], weka: WekaClass) -> Any:
    flag = parameter.flag
    if isinstance(flag, Switch):
        return flag.value
    assert flag is not None
    text = next(remaining, "")
    try:
        value = flag.codes[text] if flag.codes else parameter.kind(text)
    except (ValueError, KeyError) as error:
        raise _unsupported_value(flag, text, weka) from error
    return None if parameter.optional and flag.is_unset(value) else value


def _pass_over(option: Idle | Fixed, remaining: Iterator[str], weka: WekaClass) -> None:
    text = next(remaining, "") if option.takes_value else ""
    if not option.accepts(text):
        raise _unsupported_value(option, text, weka)


def _unsupported_value(option: Flag | Idle | Fixed, text: str, weka: WekaClass) -> InputError:
    return InputError(
        f"The option {option.name} of {weka.short_name} is not supported with the value {text!r}. "
        f"Give {option.expected}."
    )
