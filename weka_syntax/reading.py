"""This module turns the option strings that Weka's Explorer copies into a method and its parameters."""

import shlex
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from fsparity.catalogue import METHODS
from fsparity.catalogue.typed import AS_TYPED
from fsparity.model.method import AS_ORIGINAL, Method
from fsparity.model.parameters import Parameter, Params
from fsparity.model.parts import Part, Search
from fsparity.model.typed_scheme import ONLY_IN_WEKA, refuse_foreign_classes, short_name, split, usual_search
from fsparity.model.weka import OPTIONS_OF_EVERY_CLASS, Fixed, Flag, Idle, Switch, WekaClass
from fsparity.plumbing.errors import InputError, UnsupportedError
from fsparity.plumbing.suggest import choose_from

if TYPE_CHECKING:
    from fsparity.tabular.table import Table

_DEFAULT_LEARNER = "weka.classifiers.rules.ZeroR"
_OTHER_WAY = "If Weka has it, `fsparity select --backend weka` runs it as typed, with no parity claim."
_IN_WEKA = [method for method in METHODS.values() if method.original == "weka"]


class _Typed(NamedTuple):
    """A `_Typed` is a part with the options that followed its class."""

    part: Any
    words: list[str]


def from_weka(evaluator: str | None, search: str | None = None) -> tuple[str, Params]:
    """Translate Weka's option strings, as its Explorer copies them.

    Parameters
    ----------
    evaluator : str
        The class, with or without its package, and its options.
    search : str, optional
        The search's class and options. By default, the usual search for the evaluator.

    Returns
    -------
    method : str
        The method's id.
    params : dict
        The parameters that the strings change, and `as_original=True`, with which they give Weka's very answer.

    Raises
    ------
    InputError
        If a class or option has no native twin.

    Examples
    --------
    >>> method, params = from_weka("CfsSubsetEval -L -P 1 -E 1", "weka.attributeSelection.BestFirst -D 0 -N 5")
    >>> method, params
    ('cfs', {'locally_predictive': False, 'direction': 'backward', 'as_original': True})
    """
    refuse_foreign_classes(f"{evaluator or ''} {search or ''}")
    try:
        method, params = _translated(evaluator, search)
    except UnsupportedError as error:
        raise UnsupportedError(f"{error} {_OTHER_WAY}") from error.__cause__
    return method, params | {AS_ORIGINAL.name: True}


def for_weka_itself(evaluator: str | None, search: str | None) -> tuple[str, Params]:
    """Translate as `from_weka` does, but keep a scheme without a native twin as it was typed."""
    try:
        return from_weka(evaluator, search)
    except UnsupportedError:
        if evaluator is None:
            raise
        return AS_TYPED.id, {"evaluator": evaluator, "search": search or usual_search(evaluator)}


def _translated(evaluator: str | None, search: str | None) -> tuple[str, Params]:
    searches = [each for method in _IN_WEKA for each in method.searches]
    searching = None if search is None else _split(search, "search", searches)
    if searching is not None and _weka(searching.part).ignores_evaluator:
        methods = [_with_search(_IN_WEKA, searching.part)]
        typed = _as_variant(methods[0], evaluator)
    elif evaluator is None:
        raise InputError("A Weka search needs an evaluator. Give --weka-evaluator too.")
    else:
        methods, typed = _with_evaluator(evaluator)
    searching = searching or _Typed(methods[0].searches[0], [])
    method = _with_search(methods, searching.part)
    params: Params = {"search": searching.part.id} if len(method.searches) > 1 else {}
    for part, words in (*typed, searching):
        params |= _read(method, part, words)
    while ignored := [rule for rule in method.broken_rules(params) if rule.ignored_by_weka]:
        del params[ignored[0].parameter]
    method.resolve(params)
    return method.id, method.changed(params)


def _weka(part: Part) -> WekaClass:
    assert part.weka is not None
    return part.weka


def _as_variant(method: Method, evaluator: str | None) -> list[_Typed]:
    """Return the variant that `evaluator` names, if any.

    Even a search that ignores its evaluator may be followed by that evaluator's last step.
    """
    class_name, words = split(evaluator, "evaluator") if evaluator else ("", [])
    variants = (method.evaluator.under(variant.when) for variant in method.evaluator.variants)
    return [_Typed(part, words) for part in variants if _weka(part).short_name == short_name(class_name)]


def _with_evaluator(text: str) -> tuple[list[Method], list[_Typed]]:
    """Return the methods that have this evaluator, and the options typed for it and for any learner that it takes."""
    evaluator, words = _split(text, "evaluator", [method.evaluator for method in reversed(_IN_WEKA)])
    methods = [method for method in _IN_WEKA if method.evaluator.id == evaluator.id]
    if (flag := _weka(evaluator).learner_flag) is None:
        return methods, [_Typed(evaluator, words)]
    own, named = _without_scheme(words, flag, _DEFAULT_LEARNER)
    learner = _split(named, "learner", [method.learner for method in methods if method.learner])
    return [method for method in methods if method.learner is learner.part], [_Typed(evaluator, own), learner]


def _without_scheme(words: list[str], flag: str, default: str) -> tuple[list[str], str]:
    """Split off the class after `flag`, with the options after a double dash. Return the other words, then that."""
    dash = words.index("--") if "--" in words else len(words)
    own, named = words[:dash], default
    if flag in own:
        at = own.index(flag)
        own, named = own[:at] + own[at + 2 :], "".join(own[at + 1 : at + 2])
    return own, f"{named} {shlex.join(words[dash + 1 :])}".strip()


def _with_search(methods: list[Method], search: Search) -> Method:
    for method in methods:
        if any(each is search for each in method.searches):
            return method
    fitting = " or ".join(_weka(each).short_name for method in methods for each in method.searches)
    raise InputError(
        f"{_weka(methods[0].evaluator).short_name} does not go with the search {_weka(search).short_name}. "
        f"Use {fitting}."
    )


def _split(text: str, role: str, parts: Iterable[Part]) -> _Typed:
    class_name, words = split(text, role)
    name, known = short_name(class_name), {_weka(part).short_name: part for part in parts}
    if name not in known and any(name in names for names in ONLY_IN_WEKA.values()):
        raise UnsupportedError(f"{name} is not supported natively, although Weka has it.")
    if name not in known:
        raise UnsupportedError(f"The Weka {role} {class_name} is not supported. {choose_from(name, sorted(known))}")
    return _Typed(known[name], words)


def _read(method: Method, part: Part, words: list[str]) -> Params:
    weka = _weka(part)
    parameters = {parameter.flag.name: parameter for parameter in part.parameters if parameter.flag}
    others = {option.name: option for option in (*weka.other_options, *OPTIONS_OF_EVERY_CLASS)}
    params: Params = {}
    for name, parameter in parameters.items():
        if isinstance(parameter.flag, Switch) and parameter.flag.otherwise is not None:
            is_on = parameter.flag.is_on_if_bare and not words
            params[parameter.name] = parameter.flag.value if is_on else parameter.flag.otherwise
        elif isinstance(parameter.flag, Flag) and parameter.flag.names_scheme:
            words, scheme = _without_scheme(words, name, _weka(METHODS[parameter.default].evaluator).name)
            params[parameter.name] = _as_setting(scheme)
    remaining = iter(words)
    for word in remaining:
        if word in parameters:
            params |= _values(parameters[word], remaining, weka)
        elif word in others:
            _pass_over(others[word], remaining, weka)
        else:
            known = ", ".join([*parameters, *(option.name for option in weka.other_options)]) or "none"
            raise UnsupportedError(
                f"The option {word} of {weka.short_name} is not supported. Leave it out; supported: {known}."
            )
    for word, parameter in parameters.items():
        if parameter.name in method.without and params.pop(parameter.name, parameter.default) != parameter.default:
            raise UnsupportedError(
                f"The option {word} of {weka.short_name} is not supported with {_weka(method.evaluator).short_name}. "
                "Leave it out."
            )
    return params


def _as_setting(evaluator: str) -> str:
    method_id, params = _translated(evaluator, None)
    return " ".join([method_id, *(f"{name}={value}" for name, value in params.items())])


def _values(parameter: Parameter, remaining: Iterator[str], weka: WekaClass) -> Params:
    flag = parameter.flag
    if isinstance(flag, Switch):
        return {parameter.name: flag.value}
    assert flag is not None
    text = next(remaining, "")
    try:
        return {parameter.name: parameter.from_weka(text), **flag.implies}
    except (ValueError, KeyError) as error:
        raise _unsupported_value(flag, text, weka) from error


def _pass_over(option: Idle | Fixed, remaining: Iterator[str], weka: WekaClass) -> None:
    text = next(remaining, "") if option.takes_value else ""
    if not option.accepts(text):
        raise _unsupported_value(option, text, weka)


def _unsupported_value(option: Flag | Idle | Fixed, text: str, weka: WekaClass) -> InputError:
    return UnsupportedError(
        f"The option {option.name} of {weka.short_name} is not supported with the value {text!r}. "
        f"Give {option.expected}."
    )


def within(table: "Table", params: Params) -> Params:
    """Cap the number to select at the number of features, as Weka's Ranker takes a larger count to mean all."""
    count = params.get("n_features_to_select")
    return params if count is None else params | {"n_features_to_select": min(count, table.n_features)}
