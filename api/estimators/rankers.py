"""These selectors rank every feature and keep the best `n_features_to_select`, or all by default."""

from sklearn.utils.validation import check_is_fitted

from fsparity.api.estimators.base import Selector
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.source.memory import Columns


class Ranker(Selector):
    _attributes = """
        ranking_ : int array
            The kept columns, best first. It is not scikit-learn's rank for each column.
        scores_ : float array of shape (n_features,)
            Higher is better. A method without scores gives each column's place, counted from the worst.
        selection_ : Selection
            The whole result.
    """

    @property
    def ranking_(self) -> Indices:
        """Return the kept columns, best first."""
        check_is_fitted(self)
        return self.selection_.columns if self.selection_.order is None else self.selection_.order

    @property
    def scores_(self) -> Floats:
        """Return a score for each column; higher is better. A method without scores, such as mRMR, gives places."""
        check_is_fitted(self)
        scores = self.selection_.scores
        return self.selection_.places(self.n_features_in_) if scores is None else scores


class ChiSquared(Ranker, method="chi2"):
    """Rank features by the chi-squared statistic against the class, as Weka's ChiSquaredAttributeEval does."""

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        threshold: float | None = None,
        ignore: Columns | None = None,
        missing_separate: bool = False,
        binarize: bool = False,
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.threshold = threshold
        self.ignore = ignore
        self.missing_separate = missing_separate
        self.binarize = binarize
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class InfoGain(Ranker, method="infogain"):
    """Rank features by information gain in bits, as Weka's InfoGainAttributeEval does."""

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        threshold: float | None = None,
        ignore: Columns | None = None,
        missing_separate: bool = False,
        binarize: bool = False,
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.threshold = threshold
        self.ignore = ignore
        self.missing_separate = missing_separate
        self.binarize = binarize
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class GainRatio(Ranker, method="gainratio"):
    """Rank features by information gain divided by their own entropy, as Weka's GainRatioAttributeEval does."""

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        threshold: float | None = None,
        ignore: Columns | None = None,
        missing_separate: bool = False,
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.threshold = threshold
        self.ignore = ignore
        self.missing_separate = missing_separate
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class SymmetricalUncertainty(Ranker, method="symuncert"):
    """Rank features by symmetrical uncertainty with the class, as Weka's SymmetricalUncertAttributeEval does."""

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        threshold: float | None = None,
        ignore: Columns | None = None,
        missing_separate: bool = False,
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.threshold = threshold
        self.ignore = ignore
        self.missing_separate = missing_separate
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class Correlation(Ranker, method="correlation"):
    """Rank features by Pearson's correlation with the target, as Weka's CorrelationAttributeEval does."""

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        threshold: float | None = None,
        ignore: Columns | None = None,
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.threshold = threshold
        self.ignore = ignore
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class OneR(Ranker, method="oner"):
    """Rank each feature by the accuracy of a rule on that feature alone, as Weka's OneRAttributeEval does."""

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        threshold: float | None = None,
        ignore: Columns | None = None,
        folds: int = 10,
        seed: int = 1,
        on_training_rows: bool = False,
        least_bucket: int = 6,
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.threshold = threshold
        self.ignore = ignore
        self.folds = folds
        self.seed = seed
        self.on_training_rows = on_training_rows
        self.least_bucket = least_bucket
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class ReliefF(Ranker, method="relieff"):
    """Rank features by how well they separate near rows of different classes, as Weka's ReliefFAttributeEval does."""

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        threshold: float | None = None,
        ignore: Columns | None = None,
        n_neighbors: int = 10,
        sample_size: int | None = None,
        seed: int = 1,
        by_distance: bool = False,
        sigma: int = 2,
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.threshold = threshold
        self.ignore = ignore
        self.n_neighbors = n_neighbors
        self.sample_size = sample_size
        self.seed = seed
        self.by_distance = by_distance
        self.sigma = sigma
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class FTest(Ranker, method="ftest"):
    """Rank features by their F statistic: that of ANOVA for classes, and of a regression line for a numeric target."""

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class MRMR(Ranker, method="mrmr"):
    """Rank features by relevance and redundancy, as Peng's mrmr_mid_d and mrmr_miq_d do."""

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        scheme: str = "mid",
        pool: int | None = 1000,
        discretize: str = "auto",
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.scheme = scheme
        self.pool = pool
        self.discretize = discretize
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class FTestMRMR(Ranker, method="mrmr-f"):
    """Rank features by their F statistic and their correlation with those before, for classes or a numeric target."""

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        scheme: str = "fcq",
        least_correlation: float | None = 0.001,
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.scheme = scheme
        self.least_correlation = least_correlation
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class JMI(Ranker, method="jmi"):
    """Rank each feature by what it tells of the class when paired with each earlier one, as Tribuo's JMI does."""

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        discretize: str = "auto",
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.discretize = discretize
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class CMIM(Ranker, method="cmim"):
    """Rank each feature by the least information that it adds to any earlier one, as Tribuo's CMIM does."""

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        discretize: str = "auto",
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.discretize = discretize
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class FEAST(Ranker, method="feast"):
    """Rank features by one of the information criteria of the FEAST toolbox, as its function feast does."""

    def __init__(
        self,
        criterion: str = "jmi",
        n_features_to_select: int | None = None,
        *,
        beta: float = 1.0,
        gamma: float = 1.0,
        threshold: float = 0.0,
        discretize: str = "auto",
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.criterion = criterion
        self.n_features_to_select = n_features_to_select
        self.beta = beta
        self.gamma = gamma
        self.threshold = threshold
        self.discretize = discretize
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class SVMRFE(Ranker, method="svm-rfe"):
    """Rank features by recursive elimination with a linear SVM, as Weka's SVMAttributeEval does."""

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        ignore: Columns | None = None,
        solver: str = "exact",
        C: float = 1.0,
        step: int = 1,
        step_percent: int = 0,
        percent_until: int = 0,
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.ignore = ignore
        self.solver = solver
        self.C = C
        self.step = step
        self.step_percent = step_percent
        self.percent_until = percent_until
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original


class FSP(Ranker, method="fsp"):
    """Rank features by the size of a perceptron's weights. No original code is known to compare with."""

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        max_epochs: int = 100,
        backend: str = "native",
        categorical: Columns = "auto",
        target_type: str = "auto",
        n_jobs: int | None = 1,
        use: Columns | None = None,
        as_original: bool = False,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.max_epochs = max_epochs
        self.backend = backend
        self.categorical = categorical
        self.target_type = target_type
        self.n_jobs = n_jobs
        self.use = use
        self.as_original = as_original
