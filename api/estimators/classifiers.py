"""These selectors judge by one of the wrapper's learners, but otherwise than the wrapper does."""

from collections.abc import Callable
from typing import Any, Self

from fsparity.api.estimators.rankers import Ranker
from fsparity.api.estimators.subsets import SubsetSelector
from fsparity.api.estimators.with_learner import WithLearner
from fsparity.source.memory import Columns


class ClassifierRanker(WithLearner, Ranker, method="classifier-attribute-c45"):
    """Rank features by how well `learner` cross-validates on each, as Weka's ClassifierAttributeEval does."""

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        learner: str = "c45",
        threshold: float | None = None,
        ignore: Columns | None = None,
        leave_one_out: bool = False,
        folds: int = 5,
        repeat_threshold: float = 0.01,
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
        self.n_features_to_select = n_features_to_select
        self.learner = learner
        self.threshold = threshold
        self.ignore = ignore
        self.leave_one_out = leave_one_out
        self.folds = folds
        self.repeat_threshold = repeat_threshold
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

    def fit(self, X: Any, y: Any, groups: Any = None, **of_rows: Any) -> Self:
        """Score the features, and keep the whole result as `selection_`.

        Parameters
        ----------
        X : array, frame or sparse matrix of shape (n_samples, n_features)
            NaN and None are missing.
        y : array of shape (n_samples,)
            Class labels of any type, or numbers.
        groups : array of shape (n_samples,), optional
            Rows that share a group stay on one side of every split. They are passed to a `cv` that is a splitter.
        **of_rows
            A `sample_weight` is refused, as in Weka.

        Returns
        -------
        self
        """
        return super().fit(X, y, groups=groups, **of_rows)


class ClassifierSubset(WithLearner, SubsetSelector, method="classifier-subset-c45"):
    """Select the features on which `learner` does best on one split, as Weka's ClassifierSubsetEval does."""

    def __init__(
        self,
        learner: str = "c45",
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
        hold_out: bool = True,
        train_percent: int = 90,
        seed: int = 1,
        scoring: str | Callable[..., float] | None = "auto",
        positive_class: Any = None,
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
        self.hold_out = hold_out
        self.train_percent = train_percent
        self.seed = seed
        self.scoring = scoring
        self.positive_class = positive_class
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:  # type: ignore[override]
        """Run the search, and keep the whole result as `selection_`.

        Parameters
        ----------
        X : array, frame or sparse matrix of shape (n_samples, n_features)
            NaN and None are missing.
        y : array of shape (n_samples,)
            Class labels of any type, or numbers.
        sample_weight : array of shape (n_samples,), optional
            How much each row counts, for the learner and in the measure.

        Returns
        -------
        self
        """
        return self._fit(X, y, sample_weight=sample_weight)
