"""Sums an evaluation up in a few sentences, which are the same in the terminal, a notebook and the page."""

import math
from html import escape

from fsparity.evaluation.fields import EvaluationFields, MethodEvaluation
from fsparity.evaluation.tables import feature_fields, method_fields, scoring_name
from fsparity.plumbing.messages import printable, some_of
from fsparity.selections.listing import html_table

_ROWS_IN_A_NOTEBOOK = 20


def with_error(score: float, error: float) -> str:
    """Round both to the error's second digit, but to at most three decimals unless the error is smaller still."""
    decimals = 1 - math.floor(math.log10(error)) if 0 < error < math.inf else 3
    decimals = max(0, min(decimals, 3 if error >= 0.001 else 6))
    return f"{score:,.{decimals}f}" + (f" \N{PLUS-MINUS SIGN} {error:,.{decimals}f}" if math.isfinite(error) else "")


def keeping(evaluation: EvaluationFields) -> str:
    return f"Keep {len(evaluation.selected):,} of {len(evaluation.fused_rank):,} features"


def size_range(method: MethodEvaluation) -> str | None:
    fewest, most = method.size_range or (0, 0)
    if fewest == most:
        return None
    if len(method.sizes):
        return f"The data cannot tell counts from {fewest:,} to {most:,} apart."
    return f"Depending on the rows, it kept from {fewest:,} to {most:,}."


def tested_on(evaluation: EvaluationFields) -> str:
    return f"on {evaluation.test.n_rows:,} test rows" if evaluation.test else "on new rows"


def baselines(evaluation: EvaluationFields) -> str:
    figures = evaluation.test or evaluation
    with_all = with_error(figures.all_features, figures.all_features_error)
    text = f"For comparison, all features give {with_all}, and chance {round(figures.chance, 9) + 0.0:.4g}."
    if evaluation.test and evaluation.cv_score is not None and evaluation.cv_error is not None:
        text += f" Cross-validation on the training rows gave {with_error(evaluation.cv_score, evaluation.cv_error)}."
    return text


def copies(evaluation: EvaluationFields) -> list[str]:
    in_test = evaluation.test.n_copies if evaluation.test else 0
    return [
        *[f"{evaluation.n_copies:,} row(s) are copies of others, and never test a model that saw those."]
        * bool(evaluation.n_copies),
        *[f"{in_test:,} test row(s) are copies of training rows, and were not scored."] * bool(in_test),
    ]


def stability(method: MethodEvaluation) -> str:
    value, low, high = method.stability
    return (
        "undefined, as all or no features are kept" if math.isnan(value) else f"{value:.2f} ({low:.2f} to {high:.2f})"
    )


def setting(evaluation: EvaluationFields) -> str:
    rows = f"{evaluation.n_rows:,} rows" + (
        "" if evaluation.n_groups is None else f" in {evaluation.n_groups:,} groups"
    )
    if evaluation.folds == 1:
        return f"Model {evaluation.model}, in {evaluation.repeats} split(s) of {rows}"
    more = " in time order" * evaluation.in_time_order + f", {evaluation.repeats} times" * (evaluation.repeats > 1)
    return f"Model {evaluation.model}, in {evaluation.folds} folds of {rows}{more}"


def caution(evaluation: EvaluationFields) -> str | None:
    chance = (evaluation.test or evaluation).chance
    if evaluation.score - 2 * evaluation.standard_error > chance or math.isnan(evaluation.standard_error):
        return None
    return (
        "The score is not two standard errors above chance, so these features may be noise. "
        "Try another method or model, or more rows."
    )


def summary(evaluation: EvaluationFields) -> list[str]:
    best, score = evaluation.best, with_error(evaluation.score, evaluation.standard_error)
    lines = [
        f"{keeping(evaluation)}, by {best.name}: {some_of(evaluation.selected) or 'none'}.",
        *filter(None, [size_range(best)]),
        f"Score to report: {scoring_name(evaluation)} {score} {tested_on(evaluation)}.",
        baselines(evaluation),
        f"Stability over the folds: {stability(best)}. Most of them chose: {some_of(best.consensus) or 'none'}.",
        f"{setting(evaluation)}, with every choice made inside each.",
        *copies(evaluation),
    ]
    return [*map(printable, lines)]


def with_mending(evaluation: EvaluationFields) -> list[str]:
    return [*summary(evaluation), *map(printable, evaluation.selection.mended)]


def as_html(evaluation: EvaluationFields) -> str:
    fields = method_fields(evaluation) if len(evaluation.methods) > 1 else feature_fields(evaluation.best)
    table = html_table({name: values[:_ROWS_IN_A_NOTEBOOK] for name, values in fields.items()}, digits=3)
    return f'<p class="tex2jax_ignore mathjax_ignore">{"<br>".join(map(escape, with_mending(evaluation)))}</p>{table}'
