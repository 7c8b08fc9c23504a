"""This module turns the option strings that Weka's Explorer copies into a method and its parameters."""

import shlex
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, NamedTuple

from fsparity.catalogue import METHODS
from fsparity.catalogue.typed import AS_TYPED
from fsparity.model.method import AS_ORIGINAL, Method
from fsparity.model.parameters import Parameter, Params
from fsparity.model.parts import Part, Search
from fsparity.model.typed_scheme import refuse_foreign_classes, short_name, split, usual_search
from fsparity.model.weka import OPTIONS_OF_EVERY_CLASS, Fixed, Flag, Idle, Switch, WekaClass
from fsparity.model.weka_classes import LEARNERS, ONLY_IN_WEKA, role_of
from fsparity.plumbing.errors import InputError, UnsupportedError

if TYPE_CHECKING:
    from fsparity.tabular.table import Table

_DEFAULT_LEARNER = "weka.classifiers.rules.ZeroR"
_OTHER_WAY = "`fsparity select --backend weka` runs it as typed, with no parity claim."
_IN_WEKA = [method for method in METHODS.values() if method.original == "weka"]
_PLACES = {
    "learner": "follows -B, as in WrapperSubsetEval -B J48",
    "evaluator": "comes first, or follows --weka-evaluator",
    "search": "follows -s or --weka-search",
}


class _OnlyInWekaError(UnsupportedError):
    """Weka is known to have the class."""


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
        way = _OTHER_WAY if isinstance(error, _OnlyInWekaError) else f"If Weka has it, {_OTHER_WAY}"
        raise UnsupportedError(f"{error} {way}") from error.__cause__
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
    if flag not in words:
        raise _OnlyInWekaError(
            f"Without {flag}, the learner is ZeroR, which ignores the features. It is not supported natively, although "
            f"Weka has it. Add a learner, as in {flag} weka.classifiers.trees.J48."
        )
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
    if name not in known:
        raise _not_native(class_name, role, sorted(known))
    return _Typed(known[name], words)


def _not_native(class_name: str, role: str, native: list[str]) -> InputError:
    """Say whether the class is one that only Weka has, one that is out of place, a misspelling, or unknown."""
    name, choices = short_name(class_name), f"The native ones are {', '.join(native)}."
    ours = (part.weka.short_name for method in _IN_WEKA for part in method.parts if part.weka)
    real = {*ours, *LEARNERS, *ONLY_IN_WEKA["weka39"], *ONLY_IN_WEKA["weka36"]}
    if name in real and role_of(name) != role:
        return InputError(f"To Weka, {name} is no {role}. It is the {role_of(name)}, which {_PLACES[role_of(name)]}.")
    if name in real:
        return _OnlyInWekaError(f"{name} is not supported natively, although Weka has it. {choices}")
    # A class from one of Weka's packages may be like ours, so only a name that is nearly the same is a misspelling.
    by_lower_case = {each.lower(): each for each in real if role_of(each) == role and each[0] == name[:1].upper()}
    near = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.88)
    hint = f"Did you mean {by_lower_case[near[0]]!r}?" if near else "If it comes from a package, run it in Weka."
    return UnsupportedError(f"The Weka {role} {class_name} is not supported. {hint} {choices}")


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
            _pass_over(others[word], remaining, weka, words)
        else:
            known = ", ".join([*parameters, *(option.name for option in weka.other_options)]) or "none"
            raise UnsupportedError(
                f"The option {word} of {weka.short_name} is not supported. Leave it out; supported: {known}."
            )
    for word, parameter in parameters.items():
        needed = parameter.flag.else_needs if isinstance(parameter.flag, Switch) else None
        if needed and needed not in words and word not in words:
            raise InputError(
                f"{weka.short_name} needs {needed} or {word}, here as in Weka. Add one, before any double dash."
            )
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
        raise _unsupported_value(
            flag, text, weka, "a whole number" * (parameter.kind is int and not flag.codes)
        ) from error


def _pass_over(option: Idle | Fixed, remaining: Iterator[str], weka: WekaClass, words: list[str]) -> None:
    text = next(remaining, "") if option.takes_value else ""
    if option.accepts(text) or (isinstance(option, Fixed) and option.ignored_with in words):
        return
    if isinstance(option, Fixed) and option.names:
        raise UnsupportedError(
            f"The option {option.name} of {weka.short_name} names {option.names}, which is not supported natively. "
            "Leave it out."
        )
    raise _unsupported_value(option, text, weka)


def _unsupported_value(option: Flag | Idle | Fixed, text: str, weka: WekaClass, expected: str = "") -> InputError:
    return UnsupportedError(
        f"The option {option.name} of {weka.short_name} is not supported with the value {text!r}. "
        f"Give {expected or option.expected}."
    )


def within(table: "Table", params: Params) -> Params:
    """Cap the number to select at the number of features, as Weka's Ranker takes a larger count to mean all."""
    count = params.get("n_features_to_select")
    return params if count is None else params | {"n_features_to_select": min(count, table.n_features)}
