"""These selectors choose a subset, and decide its size themselves."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from fsparity.api.estimators.base import Selector
from fsparity.api.estimators.with_learner import WithLearner
from fsparity.catalogue.wrappers import CUSTOM_WRAPPER
from fsparity.plumbing.arrays import Indices
from fsparity.source.memory import Columns


class SubsetSelector(Selector):
    _attributes = """
        subset_ : int array
            The chosen columns, ascending.
        selection_ : Selection
            The whole result.
    """

    @property
    def subset_(self) -> Indices:
        """Return the chosen columns in ascending order."""
        check_is_fitted(self)
        return np.sort(self.selection_.columns)


class CFS(SubsetSelector, method="cfs"):
    """Select features that correlate with the class and not with each other, as Weka's CfsSubsetEval does."""

    def __init__(
        self,
        *,
        search: str = "best-first",
        direction: str = "forward",
        stale_limit: int = 5,
        start: Columns | None = None,
        keep: Columns | None = None,
        conservative: bool = False,
        full_ranking: bool = False,
        n_features_to_select: int | None = None,
        least_merit: float | None = None,
        population_size: int = 20,
        generations: int = 20,
        crossover: float = 0.6,
        mutation: float = 0.033,
        search_seed: int = 1,
        n_candidates: int = 50,
        rank_first: bool = True,
        fixed_width: bool = False,
        floating: bool = False,
        rank_by: str = "gainratio",
        rank_step: int = 1,
        rank_offset: int = 0,
        least_gain: float = 0.0,
        patience: int = 0,
        skip_failures: bool = False,
        search_percent: float = 25.0,
        locally_predictive: bool = True,
        missing_separate: bool = False,
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.search = search
        self.direction = direction
        self.stale_limit = stale_limit
        self.start = start
        self.keep = keep
        self.conservative = conservative
        self.full_ranking = full_ranking
        self.n_features_to_select = n_features_to_select
        self.least_merit = least_merit
        self.population_size = population_size
        self.generations = generations
        self.crossover = crossover
        self.mutation = mutation
        self.search_seed = search_seed
        self.n_candidates = n_candidates
        self.rank_first = rank_first
        self.fixed_width = fixed_width
        self.floating = floating
        self.rank_by = rank_by
        self.rank_step = rank_step
        self.rank_offset = rank_offset
        self.least_gain = least_gain
        self.patience = patience
        self.skip_failures = skip_failures
        self.search_percent = search_percent
        self.locally_predictive = locally_predictive
        self.missing_separate = missing_separate
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class Consistency(SubsetSelector, method="consistency"):
    """Select features on which equal rows have equal classes, as Weka's ConsistencySubsetEval does."""

    def __init__(
        self,
        *,
        search: str = "best-first",
        direction: str = "forward",
        stale_limit: int = 5,
        start: Columns | None = None,
        keep: Columns | None = None,
        conservative: bool = False,
        full_ranking: bool = False,
        n_features_to_select: int | None = None,
        least_merit: float | None = None,
        population_size: int = 20,
        generations: int = 20,
        crossover: float = 0.6,
        mutation: float = 0.033,
        search_seed: int = 1,
        n_candidates: int = 50,
        rank_first: bool = True,
        fixed_width: bool = False,
        floating: bool = False,
        rank_by: str = "gainratio",
        rank_step: int = 1,
        rank_offset: int = 0,
        search_percent: float = 25.0,
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.search = search
        self.direction = direction
        self.stale_limit = stale_limit
        self.start = start
        self.keep = keep
        self.conservative = conservative
        self.full_ranking = full_ranking
        self.n_features_to_select = n_features_to_select
        self.least_merit = least_merit
        self.population_size = population_size
        self.generations = generations
        self.crossover = crossover
        self.mutation = mutation
        self.search_seed = search_seed
        self.n_candidates = n_candidates
        self.rank_first = rank_first
        self.fixed_width = fixed_width
        self.floating = floating
        self.rank_by = rank_by
        self.rank_step = rank_step
        self.rank_offset = rank_offset
        self.search_percent = search_percent
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class FCBF(SubsetSelector, method="fcbf"):
    """Select the features that no more relevant feature makes redundant, as Weka's FCBFSearch does."""

    def __init__(
        self,
        *,
        threshold: float | None = None,
        keep: Columns | None = None,
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.threshold = threshold
        self.keep = keep
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class Interact(SubsetSelector, method="interact"):
    """Select features that add at least `threshold` to the consistency of the rest, as Zhao's INTERACT does."""

    def __init__(
        self,
        *,
        threshold: float = 0.0001,
        keep: Columns | None = None,
        locally_predictive: bool = False,
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.threshold = threshold
        self.keep = keep
        self.locally_predictive = locally_predictive
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class Wrapper(WithLearner, SubsetSelector, method="wrapper-c45"):
    """Select the features on which `learner` cross-validates best, as Weka's WrapperSubsetEval does.

    A scikit-learn learner runs natively only, with no parity claim.
    """

    _for_other_learners = CUSTOM_WRAPPER

    def __init__(
        self,
        learner: Any = "c45",
        *,
        search: str = "best-first",
        direction: str = "forward",
        stale_limit: int = 5,
        start: Columns | None = None,
        keep: Columns | None = None,
        conservative: bool = False,
        full_ranking: bool = False,
        n_features_to_select: int | None = None,
        least_merit: float | None = None,
        population_size: int = 20,
        generations: int = 20,
        crossover: float = 0.6,
        mutation: float = 0.033,
        search_seed: int = 1,
        n_candidates: int = 50,
        rank_first: bool = True,
        fixed_width: bool = False,
        floating: bool = False,
        rank_by: str = "gainratio",
        rank_step: int = 1,
        rank_offset: int = 0,
        least_gain: float = 0.0,
        patience: int = 0,
        skip_failures: bool = False,
        search_percent: float = 25.0,
        folds: int = 5,
        threshold: float = 0.01,
        seed: int = 1,
        scoring: str | Callable[..., float] | None = "auto",
        positive_class: Any = None,
        cv: Any = None,
        confidence: float = 0.25,
        least_leaf: int = 2,
        pruned: bool = True,
        n_neighbors: int = 1,
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.learner = learner
        self.search = search
        self.direction = direction
        self.stale_limit = stale_limit
        self.start = start
        self.keep = keep
        self.conservative = conservative
        self.full_ranking = full_ranking
        self.n_features_to_select = n_features_to_select
        self.least_merit = least_merit
        self.population_size = population_size
        self.generations = generations
        self.crossover = crossover
        self.mutation = mutation
        self.search_seed = search_seed
        self.n_candidates = n_candidates
        self.rank_first = rank_first
        self.fixed_width = fixed_width
        self.floating = floating
        self.rank_by = rank_by
        self.rank_step = rank_step
        self.rank_offset = rank_offset
        self.least_gain = least_gain
        self.patience = patience
        self.skip_failures = skip_failures
        self.search_percent = search_percent
        self.folds = folds
        self.threshold = threshold
        self.seed = seed
        self.scoring = scoring
        self.positive_class = positive_class
        self.cv = cv
        self.confidence = confidence
        self.least_leaf = least_leaf
        self.pruned = pruned
        self.n_neighbors = n_neighbors
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:  # type: ignore[override]
        """Run the search, and keep the whole result as `selection_`.

        Parameters
        ----------
        X : array, frame or sparse matrix of shape (n_samples, n_features)
            NaN and None are missing.
        y : array of shape (n_samples,)
            Class labels of any type, or numbers.
        groups : array of shape (n_samples,), optional
            Rows that share a group stay on one side of every split. They are passed to a `cv` that is a splitter.
        sample_weight : array of shape (n_samples,), optional
            How much each row counts, for the learner and in the measure.

        Returns
        -------
        self
        """
        return self._fit(X, y, groups, sample_weight)
