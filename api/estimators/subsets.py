"""Selectors that choose a subset, and so its size, by themselves.

Each also takes `backend`, `categorical` and `n_jobs`, as `fsparity.select` does.
"""

from typing import Any

from sklearn.utils.validation import check_is_fitted

from fsparity.api.estimators.base import Selector
from fsparity.core.arrays import Indices
from fsparity.core.catalogue import CUSTOM_WRAPPER, METHODS, Method
from fsparity.core.convert import Categorical
from fsparity.core.errors import InputError
from fsparity.core.parameters import Params


class SubsetSelector(Selector):
    @property
    def subset_(self) -> Indices:
        """The chosen columns, ascending."""
        check_is_fitted(self)
        return self.selection_.columns


class CFS(SubsetSelector):
    """Features that correlate with the class and not with each other, as Weka's CfsSubsetEval finds them."""

    _method_id = "cfs"

    def __init__(
        self,
        *,
        search: str = "best-first",
        direction: str = "forward",
        stale_limit: int = 5,
        conservative: bool = False,
        locally_predictive: bool = True,
        missing_separate: bool = False,
        backend: str = "native",
        categorical: Categorical = "auto",
        n_jobs: int | None = 1,
    ) -> None:
        self._store(locals())


class Consistency(SubsetSelector):
    """Features on which equal rows have equal classes, as Weka's ConsistencySubsetEval finds them."""

    _method_id = "consistency"

    def __init__(
        self,
        *,
        search: str = "best-first",
        direction: str = "forward",
        stale_limit: int = 5,
        conservative: bool = False,
        backend: str = "native",
        categorical: Categorical = "auto",
        n_jobs: int | None = 1,
    ) -> None:
        self._store(locals())


class FCBF(SubsetSelector):
    """Features that no more relevant one makes redundant, as Weka's FCBFSearch finds them."""

    _method_id = "fcbf"

    def __init__(
        self,
        *,
        threshold: float | None = None,
        backend: str = "native",
        categorical: Categorical = "auto",
        n_jobs: int | None = 1,
    ) -> None:
        self._store(locals())


class Interact(SubsetSelector):
    """Features that add at least `threshold` to the consistency of the rest, as Zhao's INTERACT finds them."""

    _method_id = "interact"

    def __init__(
        self,
        *,
        threshold: float = 1e-4,
        backend: str = "native",
        categorical: Categorical = "auto",
        n_jobs: int | None = 1,
    ) -> None:
        self._store(locals())


class Wrapper(SubsetSelector):
    """The features on which `learner` cross-validates best, as Weka's WrapperSubsetEval finds them.

    `learner` is "c45", "knn" or "nb". Any scikit-learn classifier also works: natively only, with no parity claim.
    """

    def __init__(
        self,
        learner: Any = "c45",
        *,
        search: str = "best-first",
        direction: str = "forward",
        stale_limit: int = 5,
        conservative: bool = False,
        folds: int = 5,
        threshold: float = 0.01,
        seed: int = 1,
        backend: str = "native",
        categorical: Categorical = "auto",
        n_jobs: int | None = 1,
    ) -> None:
        self._store(locals())

    def _method(self, params: Params) -> Method:
        if not isinstance(params["learner"], str):
            return CUSTOM_WRAPPER
        learner = params.pop("learner")
        if f"wrapper-{learner}" not in METHODS:
            raise InputError(f"Unknown learner {learner!r}. Give 'c45', 'knn', 'nb' or a scikit-learn classifier.")
        return METHODS[f"wrapper-{learner}"]
