"""Defines what `compare` returns: an evaluation, and how each method fared within the budget."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import median
from typing import Any

from fsparity.evaluation.fields import MethodEvaluation
from fsparity.evaluation.nested import Record
from fsparity.evaluation.results import Evaluation
from fsparity.evaluation.tables import as_json, method_json
from fsparity.selections.saved import plain
from fsparity.tabular.mend import Mend
from fsparity.tabular.table import Table


@dataclass(frozen=True)
class Assessment:
    """An assessment sums up one method. Its figures are None if the method failed or did not fit in the budget.

    Attributes
    ----------
    method : str
    n_samples : int
        The rows that it was judged on, which are the same for every method.
    score, standard_error : float
        Its score had it been the only method, as in `MethodEvaluation`.
    error : float
        How far that score lies below a perfect one. By default this is the balanced error rate, or 1 - r2.
    stability : float
        Nogueira's index over the folds' selections. It is None if they are all empty or all full.
    n_selected : float
        The mean number of features kept.
    seconds, predicted_seconds : float
        One fit in a fold, and one on the whole table. Beyond a sample, the second is an order of magnitude only.
    note : str
        Why the method has no figures.
    selected : tuple of str
        The features that it would keep.
    """

    method: str
    n_samples: int = 0
    score: float | None = None
    error: float | None = None
    standard_error: float | None = None
    stability: float | None = None
    n_selected: float | None = None
    seconds: float | None = None
    predicted_seconds: float | None = None
    note: str = ""
    selected: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class Advice:
    """This is what `compare` found. It also has every other attribute of its `evaluation`, such as `score` and `save`.

    Attributes
    ----------
    evaluation : Evaluation
        That of the methods that finished, or None if none did.
    methods : tuple of Assessment
        The best score first.
    recommended : str or None
        The best method's name, unless the score is not clearly above chance.
    reason : str
    majority_error : float
        The `error` of always guessing the commonest class, or the mean.
    seconds : float
    notes : tuple of str
    selected : tuple of str
        The features that the recommended method keeps.
    mended : tuple of Mend
        What was changed in the table, as for `select`.
    """

    methods: tuple[Assessment, ...]
    recommended: str | None
    reason: str
    majority_error: float | None
    seconds: float
    notes: tuple[str, ...]
    selected: tuple[str, ...] = ()
    mended: tuple[Mend, ...] = ()
    evaluation: Evaluation | None = None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or self.evaluation is None:
            raise AttributeError(f"This advice has no {name}.")
        return getattr(self.evaluation, name)

    def __repr__(self) -> str:
        return "\n".join([*([repr(self.evaluation)] if self.evaluation else []), self.reason, *self.notes])


def error_of(score: float, scoring: str) -> float:
    """Return the distance from a perfect score, which is 0 for a negated loss and otherwise 1."""
    return -score if scoring.startswith("neg_") else 1 - score


def assessment_of(method: MethodEvaluation, record: Record, evaluation: Evaluation, whole: Table) -> Assessment:
    law, n_rows = record.entrant.law, evaluation.n_rows
    return Assessment(
        method.name,
        n_rows,
        method.score,
        error_of(method.score, evaluation.scoring),
        method.standard_error,
        None if math.isnan(method.stability.value) else method.stability.value,
        method.mean_size,
        median(selection.seconds for selection in record.in_folds),
        record.selection.seconds * (int(whole.is_labelled.sum()) / n_rows) ** law.rows,
        selected=tuple(method.selection.names),
    )


def advice_json(advice: Advice) -> dict[str, Any]:
    """Return the keys of the evaluation, with those of the advice on top."""
    evaluated: Sequence[MethodEvaluation] = advice.evaluation.methods if advice.evaluation else ()
    more = {method.name: method_json(method) for method in evaluated}
    own = {name: getattr(advice, name) for name in ("recommended", "reason", "majority_error", "seconds", "notes")}
    own["methods"] = [more.get(each.method, {}) | asdict(each) for each in advice.methods]
    own["mended"] = [mend._asdict() for mend in advice.mended]
    content = as_json(advice.evaluation) if advice.evaluation else {}
    return {**content, **plain(own), **({} if advice.recommended else {"selected": None})}
