"""Selectors that rank every feature and keep the best `n_features_to_select`, or all by default."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from fsparity.api.estimators.base import Selector
from fsparity.core.arrays import Floats, Indices

_LONGEST_LABEL = 40


class Ranker(Selector):
    _positional = "n_features_to_select"
    _attributes = """
        ranking_ : the kept columns, best first
        scores_ : one score a column, higher for better
        selection_ : the whole `Selection`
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
        """Draw the `top` scores as bars, those of dropped features in grey. Returns the Matplotlib axes."""
        import matplotlib.pyplot as plt

        by_score = np.argsort(-self.scores_, kind="stable")
        kept = self.get_support()
        shown = np.concatenate((self.ranking_, by_score[~kept[by_score]]))[:top]
        names = getattr(self, "feature_names_in_", None)
        labels = [f"x{column}" if names is None else names[column][:_LONGEST_LABEL] for column in shown]
        if ax is None:
            _, ax = plt.subplots(figsize=(6.4, 1.2 + 0.25 * len(shown)), layout="constrained")
        ax.barh(range(len(shown)), self.scores_[shown], color=np.where(kept[shown], "#0072b2", "#b0b0b0"))
        ax.set_yticks(range(len(shown)), labels, parse_math=False)
        ax.set_ylim(len(shown) - 0.5, -0.5)
        ax.set_xlabel(f"{self._declared.title} score" + ("" if kept[shown].all() else " (grey: not kept)"))
        return ax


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


class SVMRFE(Ranker, method="svm-rfe"):
    """Ranks by recursive elimination with a linear SVM, as Weka's SVMAttributeEval does."""


class FSP(Ranker, method="fsp"):
    """Ranks by the size of a perceptron's weights. No original code is known to compare with."""
