"""This module warns the user, in one line, when a result holds less than they asked for."""

import numpy as np

from fsparity.model.method import Method
from fsparity.plumbing.messages import warn
from fsparity.selections.listing import filler_note
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table
from fsparity.tabular.targets import class_weights


def warn_of_weak_result(selection: Selection, table: Table, method: Method) -> None:
    scores, params = selection.scores, selection.params or {}
    if not len(selection.columns):
        cut = method.cuts_ranking(params)
        warn(f"No feature was selected. {'Lower the threshold.' if cut else _cause(selection, table, method)}")
    elif scores is not None and not scores[selection.columns].any() and not np.nan_to_num(scores).any():
        warn(f"Every feature scores 0, so their order means nothing. {_cause(selection, table, method)}")
    elif params.get("n_features_to_select") and (note := filler_note(selection)):
        warn(note)


def _cause(selection: Selection, table: Table, method: Method) -> str:
    params = selection.params or {}
    metric, preparation = method.metric(params), method.evaluator.under(params).preparation
    if metric is not None and table.classes and params["scoring"] in ("auto", "accuracy"):
        share = class_weights(table).max() / class_weights(table).sum()
        return f"None beats always guessing the largest class, which is {share:.0%} of the rows. Try scoring='auc'."
    if preparation is not None and preparation.may_collapse and len(table.levels) < table.n_features:
        return "MDL cuts no column that is weak alone. Declare any codes categorical, or try relieff."
    return "Check the target, or try another method."
