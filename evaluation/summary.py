"""An evaluation in a few sentences, the same in the terminal, a notebook and the page."""

import math
from html import escape

from fsparity.evaluation.fields import EvaluationFields, MethodEvaluation
from fsparity.evaluation.tables import feature_fields, method_fields
from fsparity.plumbing.messages import printable, some_of
from fsparity.selections.listing import html_table

_ROWS_IN_A_NOTEBOOK = 20
_COUNTS_ONE_CLASS = ("f1", "recall", "precision", "jaccard", "average_precision", "positive_likelihood_ratio")


def with_error(score: float, error: float) -> str:
    """To the error's second digit, and with three decimals at most unless it is smaller."""
    decimals = 1 - math.floor(math.log10(error)) if 0 < error < math.inf else 3
    decimals = max(0, min(decimals, 3 if error >= 0.001 else 6))
    return f"{score:,.{decimals}f}" + (f" \N{PLUS-MINUS SIGN} {error:,.{decimals}f}" if math.isfinite(error) else "")


def keeping(evaluation: EvaluationFields) -> str:
    return f"Keep {len(evaluation.selected):,} of {len(evaluation.fused_rank):,} features"


def scoring_name(evaluation: EvaluationFields) -> str:
    counts_one = evaluation.scoring in _COUNTS_ONE_CLASS and evaluation.positive_class is not None
    return evaluation.scoring + f" of class {evaluation.positive_class!r}" * counts_one


def baselines(evaluation: EvaluationFields) -> str:
    with_all = with_error(evaluation.all_features, evaluation.all_features_error)
    return f"All features give {with_all}, and chance {round(evaluation.chance, 9) + 0.0:.4g}."


def stability(method: MethodEvaluation) -> str:
    value, low, high = method.stability
    return (
        "undefined, as all or no features are kept" if math.isnan(value) else f"{value:.2f} ({low:.2f} to {high:.2f})"
    )


def setting(evaluation: EvaluationFields) -> str:
    repeats = f", {evaluation.repeats} times" * (evaluation.repeats > 1)
    groups = "" if evaluation.n_groups is None else f" in {evaluation.n_groups:,} groups"
    return f"Model {evaluation.model}, in {evaluation.folds} folds of {evaluation.n_rows:,} rows{groups}{repeats}"


def caution(evaluation: EvaluationFields) -> str | None:
    if evaluation.score - 2 * evaluation.standard_error > evaluation.chance or math.isnan(evaluation.standard_error):
        return None
    return (
        "The score is not two standard errors above chance, so these features may be noise. "
        "Try another method or model, or more rows."
    )


def summary(evaluation: EvaluationFields) -> list[str]:
    best, score = evaluation.best, with_error(evaluation.score, evaluation.standard_error)
    lines = [
        f"{keeping(evaluation)}, by {best.name}: {some_of(evaluation.selected) or 'none'}.",
        f"Expect {scoring_name(evaluation)} {score} on new rows. {baselines(evaluation)}",
        f"Stability over the folds: {stability(best)}. Most of them chose: {some_of(best.consensus) or 'none'}.",
        f"{setting(evaluation)}, with every choice made inside each.",
    ]
    return [*map(printable, lines)]


def with_mending(evaluation: EvaluationFields) -> list[str]:
    return [*summary(evaluation), *map(printable, evaluation.selection.mended)]


def as_html(evaluation: EvaluationFields) -> str:
    fields = method_fields(evaluation) if len(evaluation.methods) > 1 else feature_fields(evaluation.best)
    table = html_table({name: values[:_ROWS_IN_A_NOTEBOOK] for name, values in fields.items()}, digits=3)
    return f'<p class="tex2jax_ignore mathjax_ignore">{"<br>".join(map(escape, with_mending(evaluation)))}</p>{table}'
