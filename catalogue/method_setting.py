"""This module defines a parameter whose value is another method, which the rank search needs."""

from dataclasses import dataclass
from typing import Any

from fsparity.catalogue.registry import find_method
from fsparity.model.method import Method
from fsparity.model.parameters import Parameter, Params
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted


@dataclass(frozen=True)
class MethodSetting(Parameter):
    """The value is a method's id with any of its parameters, as in "relieff n_neighbors=5"."""

    @property
    def expectation(self) -> str:
        return "a method's id, followed by any NAME=VALUE"

    def check(self, value: Any) -> Any:
        if not isinstance(value, str) or not value.strip():
            raise InputError(f"{self.name}={quoted(value)} is not valid. Give {self.expectation}.")
        ranking_setting(value)
        return value

    def parse(self, text: str) -> Any:
        return self.check(text)


def ranking_setting(text: str) -> tuple[Method, Params]:
    """Return the method that a `MethodSetting` names, and the resolved parameters that make it rank every feature."""
    method_id, *assignments = text.split()
    method = find_method(method_id)
    ranks_greedily = {"search": "greedy", "full_ranking": True} if "full_ranking" in method.defaults else {}
    params = method.resolve(method.parse(assignments) | ranks_greedily)
    is_cut = method.cuts_ranking(params) or params.get("ignore") is not None
    if method.original != "weka" or method.output(params) != "ranking" or is_cut:
        raise InputError(
            f"{text!r} does not rank all features with one of Weka's evaluators. Give one, such as infogain."
        )
    return method, params


def ranks_for_numbers(text: str) -> bool:
    method, params = ranking_setting(text)
    return "numeric" in method.targets(params)


def ranks_any_numbers(text: str) -> bool:
    method, params = ranking_setting(text)
    return method.numbers(params) == "any"


def ranks_with_unlabelled_rows(text: str) -> bool:
    method, params = ranking_setting(text)
    return method.evaluator.under(params).accepts.unlabelled_rows


def ranks_with_weights(text: str) -> bool:
    method, params = ranking_setting(text)
    return method.takes_weights(params)
