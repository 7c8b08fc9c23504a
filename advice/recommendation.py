"""Picks a method from the trials, and says why."""

import math
from collections.abc import Mapping

from fsparity.advice.trial import Trial


def recommend(trials: Mapping[str, Trial], majority_error: float) -> tuple[str | None, str]:
    """Among the methods within one standard error of the best, the most stable, then the sparsest, then the fastest."""
    if not trials:
        return None, "No method finished a cross-validation. Raise the budget, or name fewer methods."
    selecting = {method: trial for method, trial in trials.items() if trial.n_selected > 0}
    if not selecting:
        return None, "No method selected a feature. If numeric columns hold codes, declare them categorical."
    # An error from few rows may be luck, so the best is the lowest once its uncertainty is added.
    best_method, best = min(selecting.items(), key=lambda item: item[1].error + item[1].standard_error)
    limit = best.error + best.standard_error
    if best.error + 2 * best.standard_error >= majority_error:
        return None, (
            f"No selection lets a linear SVM clearly beat guessing the commonest class ({majority_error:.1%} error); "
            f"the nearest is {best_method} with {best.error:.1%}. The features may be weak, or matter only together."
        )
    level = {m: trial for m, trial in selecting.items() if trial.error <= limit and trial.n_samples >= best.n_samples}
    method, chosen = min(level.items(), key=lambda item: _preference(item[1]))
    figures = f"{chosen.error:.1%} error with {chosen.n_selected:.4g} features on {chosen.n_samples:,} rows"
    if len(selecting) == 1:
        return method, f"It is the only method with a selection to judge: {figures}."
    if len(level) == 1:
        return method, f"It has the lowest error, allowing for the size of each method's sample: {figures}."
    return method, (
        f"Of the {len(level)} methods within one standard error of the best ({', '.join(level)}), it comes first by "
        f"stability, then fewest features, then time: {figures}."
    )


def _preference(trial: Trial) -> tuple[float, float, float]:
    """Stability is rounded, since five folds cannot tell finer differences."""
    return 0.0 if math.isnan(trial.stability) else -round(trial.stability, 1), trial.n_selected, trial.fit_seconds
