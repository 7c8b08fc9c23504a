"""Lays an evaluation out as tables and as JSON."""

from typing import Any

import numpy as np

from fsparity.catalogue.metrics import SCORERS_OF_ONE_CLASS
from fsparity.evaluation.fields import EvaluationFields, MethodEvaluation
from fsparity.selections import saved
from fsparity.selections.listing import Fields

_OF_A_METHOD = ("score", "standard_error", "mean_size", "frequency", "mean_rank", "consensus", "size_range")
_OVERALL = (
    "score",
    "standard_error",
    "all_features",
    "all_features_error",
    "chance",
    "scoring",
    "model",
    "cv_score",
    "cv_error",
)
_SETTING = ("positive_class", "folds", "repeats", "seed", "n_rows", "n_groups", "n_copies", "in_time_order")


def scoring_name(evaluation: EvaluationFields) -> str:
    counts_one = evaluation.scoring in SCORERS_OF_ONE_CLASS and evaluation.positive_class is not None
    return evaluation.scoring + f" of class {evaluation.positive_class!r}" * counts_one


def curve_fields(method: MethodEvaluation, measure: str) -> Fields:
    sizes = method.sizes.tolist()
    return {
        "features": sizes,
        f"optimistic {measure}": method.curve.tolist(),
        "standard error": method.curve_error.tolist(),
        "note": ["recommended" * (size == len(method.selection.columns)) for size in sizes],
    }


def feature_fields(method: MethodEvaluation) -> Fields:
    """Return the table of all features, with the kept ones first."""
    kept = np.isin(np.arange(len(method.frequency)), method.selection.columns)
    ranks = {} if method.mean_rank is None else {"mean rank": method.mean_rank}
    order = np.lexsort((*ranks.values(), -method.frequency, ~kept))
    figures = {"kept": kept, "frequency": method.frequency, **ranks}
    named = {"index": order.tolist(), "feature": method.selection.names_of(order.tolist())}
    return {**named, **{name: values[order].tolist() for name, values in figures.items()}}


def method_fields(evaluation: EvaluationFields) -> Fields:
    methods = evaluation.methods
    return {
        "method": [method.name for method in methods],
        "features": [len(method.selection.columns) for method in methods],
        f"{scoring_name(evaluation)} alone": [method.score for method in methods],
        "standard error": [method.standard_error for method in methods],
        "stability": [method.stability.value for method in methods],
        "low": [method.stability.low for method in methods],
        "high": [method.stability.high for method in methods],
        "note": ["recommended" * (method is evaluation.best) for method in methods],
    }


def overlap_fields(evaluation: EvaluationFields) -> Fields:
    names = [method.name for method in evaluation.methods]
    return {"method": names, **dict(zip(names, evaluation.overlap.tolist(), strict=True))}


def fused_fields(evaluation: EvaluationFields) -> Fields:
    order = evaluation.fused_rank.argsort(kind="stable")
    return {
        "index": order.tolist(),
        "feature": evaluation.fused_ranking,
        "fused rank": evaluation.fused_rank[order].tolist(),
        **{method.name: method.frequency[order].tolist() for method in evaluation.methods},
    }


def as_json(evaluation: EvaluationFields) -> dict[str, Any]:
    """Return the JSON. The best method's keys stand at the top too, so that `apply` can read it."""
    selection = evaluation.selection
    assert selection.header is not None
    content = {
        **method_json(evaluation.best),
        **saved.saved_keys(selection.header, selection.columns.tolist()),
        **saved.report_keys(selection),
        **{name: saved.plain(getattr(evaluation, name)) for name in (*_OVERALL, *_SETTING)},
        "test": evaluation.test and saved.plain(evaluation.test._asdict()),
    }
    if len(evaluation.methods) > 1:
        content["methods"] = [*map(method_json, evaluation.methods)]
        content |= {"overlap": evaluation.overlap.tolist(), "fused_ranking": evaluation.fused_ranking}
    return content


def method_json(method: MethodEvaluation) -> Any:
    curve = {"sizes": method.sizes, "scores": method.curve, "standard_errors": method.curve_error}
    return saved.plain(
        {
            "method": method.selection.method,
            "params": method.selection.params,
            "selected": method.selection.names,
            **{name: getattr(method, name) for name in _OF_A_METHOD},
            "stability": method.stability._asdict(),
            "curve": curve if len(method.sizes) else None,
        }
    )
