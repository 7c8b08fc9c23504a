"""Selectors that rank every feature and keep the best `n_features_to_select`, or all by default."""

from typing import Any

from sklearn.utils.validation import check_is_fitted

from fsparity.api.estimators.base import Selector
from fsparity.core.arrays import Floats, Indices


class Ranker(Selector):
    _positional = "n_features_to_select"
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
        """The kept columns, best first."""
        check_is_fitted(self)
        return self.selection_.columns

    @property
    def scores_(self) -> Floats:
        """One score a column, higher for better. mRMR has none, so its places stand in."""
        check_is_fitted(self)
        scores = self.selection_.scores
        return self.selection_.places(self.n_features_in_) if scores is None else scores

    def plot_scores(self, top: int = 30, ax: Any = None) -> Any:
        """Draw the scores as bars, those of dropped features in grey. For mRMR, draw its criterion at each step.

        Parameters
        ----------
        top : int
            The most features to show.
        ax : matplotlib.axes.Axes, optional
            By default, those of a new figure.

        Returns
        -------
        matplotlib.axes.Axes
        """
        check_is_fitted(self)
        return self.selection_.plot(top, ax)


class ChiSquared(Ranker, method="chi2"):
    """Ranks by the chi-squared statistic against the class, as Weka's ChiSquaredAttributeEval does."""


class InfoGain(Ranker, method="infogain"):
    """Ranks by information gain in bits, as Weka's InfoGainAttributeEval does."""


class GainRatio(Ranker, method="gainratio"):
    """Ranks by information gain over the feature's own entropy, as Weka's GainRatioAttributeEval does."""


class SymmetricalUncertainty(Ranker, method="symuncert"):
    """Ranks by symmetrical uncertainty with the class, as Weka's SymmetricalUncertAttributeEval does."""


class Correlation(Ranker, method="correlation"):
    """Ranks by Pearson's correlation with the target, as Weka's CorrelationAttributeEval does."""


class OneR(Ranker, method="oner"):
    """Ranks by the accuracy of a rule on one feature, as Weka's OneRAttributeEval does."""


class ReliefF(Ranker, method="relieff"):
    """Ranks by how well a feature tells near rows of different classes apart, as Weka's ReliefFAttributeEval does."""


class MRMR(Ranker, method="mrmr"):
    """Ranks by relevance and redundancy, as Peng's mrmr_mid_d and mrmr_miq_d do."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Before there was a `target_type`, "sd" meant what "auto" does."""
        is_old_default = "target_type" not in state and state.get("discretize") == "sd"
        super().__setstate__(state | {"discretize": "auto"} if is_old_default else state)


class JMI(Ranker, method="jmi"):
    """Ranks by what a feature tells of the class together with each earlier one, as Tribuo's JMI does."""


class CMIM(Ranker, method="cmim"):
    """Ranks by the least information that a feature adds to any earlier one, as Tribuo's CMIM does."""


class SVMRFE(Ranker, method="svm-rfe"):
    """Ranks by recursive elimination with a linear SVM, as Weka's SVMAttributeEval does."""


class FSP(Ranker, method="fsp"):
    """Ranks by the size of a perceptron's weights. No original code is known to compare with."""
