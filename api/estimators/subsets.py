"""Selectors that choose a subset, and so its size, by themselves."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from fsparity.api.estimators.base import Selector
from fsparity.core.arrays import Indices
from fsparity.core.catalogue import METHODS
from fsparity.core.catalogue.wrappers import CUSTOM_WRAPPER
from fsparity.core.errors import InputError
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Parameter, Params

_WRAPPERS = {method.learner.id: method for method in METHODS.values() if method.learner is not None}
_LEARNERS = f"{', '.join(map(repr, _WRAPPERS))} or a scikit-learn classifier or regressor"


class SubsetSelector(Selector):
    _attributes = """
        subset_ : int array
            The chosen columns, ascending.
        selection_ : Selection
            The whole result.
    """

    @property
    def subset_(self) -> Indices:
        """The chosen columns, ascending."""
        check_is_fitted(self)
        return np.sort(self.selection_.columns)


class CFS(SubsetSelector, method="cfs"):
    """Features that correlate with the class and not with each other, as Weka's CfsSubsetEval finds them."""


class Consistency(SubsetSelector, method="consistency"):
    """Features on which equal rows have equal classes, as Weka's ConsistencySubsetEval finds them."""


class FCBF(SubsetSelector, method="fcbf"):
    """Features that no more relevant one makes redundant, as Weka's FCBFSearch finds them."""


class Interact(SubsetSelector, method="interact"):
    """Features that add at least `threshold` to the consistency of the rest, as Zhao's INTERACT finds them."""


class Wrapper(SubsetSelector, method="wrapper-c45"):
    """The features on which `learner` cross-validates best, as Weka's WrapperSubsetEval finds them.

    A scikit-learn learner runs natively only, with no parity claim.
    """

    _positional = "learner"

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Run the search, and keep the whole result as `selection_`.

        Parameters
        ----------
        X : array, frame or sparse matrix of shape (n_samples, n_features)
            NaN and None are missing.
        y : array of shape (n_samples,)
            Class labels of any type, or numbers.
        groups : array of shape (n_samples,), optional
            Rows that share a group stay on one side of every split. They are passed to a `cv` that is a splitter.

        Returns
        -------
        self
        """
        return self._fit(X, y, groups)

    @classmethod
    def _parameters(cls) -> Sequence[Parameter]:
        of_any = {parameter.name: parameter for method in _WRAPPERS.values() for parameter in method.parameters}
        return Parameter("learner", object, next(iter(_WRAPPERS)), _LEARNERS), *of_any.values()

    def _method(self, params: Params) -> Method:
        method: Method | None
        if not isinstance(learner := params["learner"], str):
            method = CUSTOM_WRAPPER
        elif (method := _WRAPPERS.get(params.pop("learner"))) is None:
            raise InputError(f"Unknown learner {learner!r}. Give {_LEARNERS}.")
        for name in params.keys() - method.defaults.keys():  # the options of other learners
            if params[name] == self._defaults[name]:
                del params[name]
        return method
