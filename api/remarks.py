"""Tells the user, in a line each, where following the original, or its result, may not be what they expect."""

from collections.abc import Iterator

import numpy as np

from fsparity.core.counts import holds_counts
from fsparity.core.messages import warn
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Params
from fsparity.core.model.parts import Trait
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.core.targets import is_declared_numeric


def warn_of_quirks(table: Table, method: Method, params: Params) -> None:
    for remark in _remarks(table.with_unlabelled or table, method, params):
        warn(remark)


def warn_of_empty_result(selection: Selection, table: Table, method: Method, params: Params) -> None:
    scores = selection.scores
    # Where scores are merits of subsets, NaN only marks a feature that the search never changed.
    if scores is not None and method.evaluator.gives != "merits" and np.isnan(scores).any():
        warn("Some scores are NaN, which Weka ranks first. Look for a constant target, or for huge values.")
    elif scores is not None and not scores.any():
        warn(f"Every feature scores 0, so their order means nothing. {_cause(table, method, params)}")
    elif not len(selection.columns):
        cut = method.cuts_ranking(params)
        warn(f"No feature was selected. {'Lower the threshold.' if cut else _cause(table, method, params)}")


def _cause(table: Table, method: Method, params: Params) -> str:
    metric, preparation = method.metric(params), method.evaluator.under(params).preparation
    if metric is not None and table.classes and params["scoring"] in ("auto", "accuracy"):
        share = np.bincount(table.labels[table.is_labelled]).max() / np.count_nonzero(table.is_labelled)
        return f"None beats always guessing the largest class, which is {share:.0%} of the rows. Try scoring='auc'."
    if preparation is not None and preparation.may_collapse and len(table.levels) < table.n_features:
        return "MDL cuts no column that is weak alone. Declare any codes categorical, or try relieff."
    return "Check the target, or try another method."


def _remarks(table: Table, method: Method, params: Params) -> Iterator[str]:
    if is_declared_numeric(table):
        declared = f"The target {table.target!r} is numeric in its file"
        if "numeric" in method.targets(params):
            yield (
                f"{declared}, so as in Weka {method.id} takes its {table.n_classes} values as numbers. "
                "If they are classes, declare them so, or select with --target-type classes."
            )
        else:
            yield (
                f"{declared}, which Weka would refuse here, so each of its {table.n_classes} values counts as a class. "
                "Declare them so, or select with --target-type classes."
            )
    for part in method.quirky_parts:
        yield from (remark for trait, remark in part.under(params).quirks.items() if _has(table, trait))


def _has(table: Table, trait: Trait) -> bool:
    if trait == "unlabelled rows":
        return not table.is_labelled.all()
    if trait == "numeric target":
        return not table.classes or is_declared_numeric(table)
    if trait == "counts":
        return holds_counts(table, glancing=True)
    if trait == "dates":
        return bool(table.weka_dates) or (table.arff is not None and table.arff.target_kind == "date")
    return table.arff is not None and table.arff.sparse_rows is not None and len(table.levels) < table.n_features
