"""From a method and its parameters to Weka's classes and options."""

import shlex
from dataclasses import dataclass
from typing import NamedTuple

from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Params
from fsparity.core.model.parts import Part
from fsparity.core.model.weka import Flag


class Setter(NamedTuple):
    """A value that reaches Weka through a Java method."""

    parameter: str
    flag: Flag
    value: object


@dataclass(frozen=True)
class Scheme:
    """An evaluator or a search, as Weka's command line would name it."""

    class_name: str
    options: tuple[str, ...] = ()
    setters: tuple[Setter, ...] = ()

    def __str__(self) -> str:
        set_words = (word for setter in self.setters for word in setter.flag.words(setter.value))
        return shlex.join((self.class_name, *self.options, *set_words))


def to_weka(method: Method, params: Params) -> tuple[Scheme, Scheme]:
    """The evaluator and the search of a method that Weka has. `params` are resolved."""
    evaluator = _scheme(method.evaluator, params)
    if method.learner is not None:
        assert method.evaluator.weka is not None
        assert method.evaluator.weka.learner_flag is not None
        learner = _scheme(method.learner, params)
        after_dash = ("--", *learner.options) if learner.options else ()
        options = (method.evaluator.weka.learner_flag, learner.class_name, *evaluator.options, *after_dash)
        evaluator = Scheme(evaluator.class_name, options)
    return evaluator, _scheme(method.search(params), params)


def _scheme(part: Part, params: Params) -> Scheme:
    assert part.weka is not None
    words, setters = [], []
    for parameter in part.parameters:
        flag, value = parameter.flag, params.get(parameter.name, parameter.default)
        if isinstance(flag, Flag) and flag.setter:
            if value != parameter.default and not flag.is_unset(value):
                setters.append(Setter(parameter.name, flag, value))
        elif flag is not None:
            words += flag.words(value)
    for option in part.weka.other_options:
        words += [] if option.sent is None else [option.name, option.sent]
    return Scheme(part.weka.name, tuple(words), tuple(setters))
