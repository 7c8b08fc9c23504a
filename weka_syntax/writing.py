"""This module turns a method and its parameters into Weka's classes and options."""

import shlex
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from fsparity.catalogue.method_setting import ranking_setting
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.model.parts import Part
from fsparity.model.weka import Flag

if TYPE_CHECKING:
    from fsparity.tabular.table import Table


class Setter(NamedTuple):
    """A `Setter` is a value that reaches Weka through a Java method."""

    parameter: str
    flag: Flag
    value: object


@dataclass(frozen=True)
class Scheme:
    """A `Scheme` is an evaluator or a search, as Weka's command line would name it."""

    class_name: str
    options: tuple[str, ...] = ()
    setters: tuple[Setter, ...] = ()

    def __str__(self) -> str:
        set_words = (word for setter in self.setters for word in setter.flag.words(setter.value))
        return shlex.join((self.class_name, *self.options, *set_words))


def to_weka(method: Method, params: Params, table: "Table | None" = None) -> tuple[Scheme, Scheme]:
    """Return Weka's evaluator and search for a method, given resolved `params`. `table` numbers the columns."""
    return _evaluator(method, params, table), _scheme(method.search(params), params, table)


def _evaluator(method: Method, params: Params, table: "Table | None", sends_idle: bool = True) -> Scheme:
    """Return the evaluator's scheme.

    An evaluator inside a search may run on another version of Weka, which need not know its idle options. Pass
    `sends_idle=False` there.
    """
    evaluator = _scheme(method.evaluator.under(params), params, table, sends_idle)
    if method.learner is not None:
        assert method.evaluator.weka is not None
        assert method.evaluator.weka.learner_flag is not None
        evaluator = _nesting(evaluator, method.evaluator.weka.learner_flag, _scheme(method.learner, params, table))
    return evaluator


def _nesting(outer: Scheme, flag: str, inner: Scheme) -> Scheme:
    after_dash = ("--", *inner.options) if inner.options else ()
    return replace(outer, options=(flag, inner.class_name, *outer.options, *after_dash))


def _scheme(part: Part, params: Params, table: "Table | None", sends_idle: bool = True) -> Scheme:
    assert part.weka is not None
    words, setters, nested = [], [], []
    for parameter in part.parameters:
        flag, value = parameter.flag, params.get(parameter.name, parameter.default)
        if isinstance(flag, Flag) and flag.names_scheme:
            ranker, its_params = ranking_setting(value)
            nested.append((flag.name, _evaluator(ranker, its_params, table, sends_idle=False)))
        elif isinstance(flag, Flag) and (flag.setter or flag.only_if_changed) and value == parameter.default:
            continue
        elif isinstance(flag, Flag) and flag.setter:
            setters += [] if flag.is_unset(value) else [Setter(parameter.name, flag, value)]
        elif flag is not None:
            words += flag.words(parameter.to_weka(value, table))
    for option in part.weka.other_options if sends_idle else ():
        words += [] if option.sent is None else [option.name, option.sent]
    scheme = Scheme(part.weka.name, tuple(words), tuple(setters))
    return _nesting(scheme, *nested[0]) if nested else scheme
