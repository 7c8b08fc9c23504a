"""A selector that takes a `learner` stands for several methods, which share an evaluator."""

from collections.abc import Sequence
from typing import ClassVar

from fsparity.api.estimators.base import Selector
from fsparity.catalogue import METHODS
from fsparity.catalogue.models import MODELS
from fsparity.model.method import Method
from fsparity.model.parameters import Parameter, Params
from fsparity.plumbing.errors import InputError


class WithLearner(Selector):
    _for_other_learners: ClassVar[Method | None] = None
    """This method takes scikit-learn's learners, if any does."""

    @classmethod
    def _by_learner(cls) -> dict[str, Method]:
        return {
            one.learner.id: one for one in METHODS.values() if one.learner and one.evaluator is cls._declared.evaluator
        }

    @classmethod
    def _learners(cls) -> str:
        if cls._for_other_learners is None:
            return f"one of {', '.join(map(repr, cls._by_learner()))}"
        names = dict.fromkeys([*cls._by_learner(), *MODELS])
        return f"{', '.join(map(repr, names))} or a scikit-learn classifier or regressor"

    @classmethod
    def _parameters(cls) -> Sequence[Parameter]:
        methods = cls._by_learner()
        of_any = {parameter.name: parameter for method in methods.values() for parameter in method.parameters}
        return Parameter("learner", object, next(iter(methods)), cls._learners()), *of_any.values()

    def _method(self, params: Params) -> Method:
        learner, built_in = params["learner"], self._by_learner()
        if isinstance(learner, str) and learner in built_in:
            method = built_in[params.pop("learner")]
        elif self._for_other_learners is not None and (not isinstance(learner, str) or learner in MODELS):
            method = self._for_other_learners
        else:
            raise InputError(f"Unknown learner {learner!r}. Give {self._learners()}.")
        for name in params.keys() - method.defaults.keys():  # the options of other learners
            if params[name] == self._defaults[name]:
                del params[name]
        return method
