"""`compare`: runs the methods on one table within a budget, and recommends one."""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fsparity.advice.recommendation import recommend
from fsparity.advice.schedule import Contender, spend
from fsparity.api.doors import PLAIN, table_through
from fsparity.api.doors.plain import usable_part
from fsparity.catalogue import METHODS, find_method
from fsparity.fitting.admission import refuse_other_numbers
from fsparity.measures.svm_error import FOLDS
from fsparity.plumbing.errors import InputError
from fsparity.source.memory import Columns
from fsparity.tabular.mend import Mend
from fsparity.tabular.table import Table
from fsparity.tabular.targets import for_classifying

_NOTICEABLE_COMPILING = 0.25


@dataclass(frozen=True)
class Assessment:
    """One method on the largest sample that the budget allowed. Its figures are None if none did.

    Attributes
    ----------
    method : str
    n_samples : int
        The rows of that sample.
    error, standard_error : float
        A linear SVM's 5-fold cross-validated error, with the selection made inside each fold. The SVM trains and tests
        on at most 2,000 rows a fold.
    stability : float
        Nogueira's index over the folds' selections; None if they are all empty or all full.
    n_selected : float
        The mean number of features kept. A ranker keeps its top tenth, but from 2 to 100.
    seconds : float
        One fit, on four fifths of the sample.
    predicted_seconds : float
        One fit on the full table, by the growth over the last three samples. Far beyond the sample it is an order of
        magnitude only.
    note : str
        What did not fit, or why the method failed.
    selected : tuple of str
        The features that it chose from the whole sample.
    """

    method: str
    n_samples: int = 0
    error: float | None = None
    standard_error: float | None = None
    stability: float | None = None
    n_selected: float | None = None
    seconds: float | None = None
    predicted_seconds: float | None = None
    note: str = ""
    selected: tuple[str, ...] = ()


@dataclass(frozen=True)
class Advice:
    """What `compare` found.

    Attributes
    ----------
    methods : tuple of Assessment
        The lowest error first.
    recommended : str or None
        The method's id.
    reason : str
    majority_error : float
        The error of always guessing the commonest class.
    seconds : float
    notes : tuple of str
    selected : tuple of str
        The features that the recommended method chose.
    mended : tuple of Mend
        What was changed in the table, as for `select`.
    """

    methods: tuple[Assessment, ...]
    recommended: str | None
    reason: str
    majority_error: float
    seconds: float
    notes: tuple[str, ...]
    selected: tuple[str, ...] = ()
    mended: tuple[Mend, ...] = ()


def compare(
    X: Any,
    y: Any = None,
    *,
    budget: float = 60.0,
    methods: Iterable[str] | None = None,
    categorical: Columns = "auto",
    target_type: str = "auto",
    seed: int = 0,
    use: Columns | None = None,
) -> Advice:
    """Cross-validate native methods on growing samples of the rows, for a set time, and recommend one.

    Parameters
    ----------
    X, y, categorical, target_type, use
        As for `select`. The target must be classes.
    budget : float
        Seconds. The first use of a method compiles it, which counts.
    methods : list of str, optional
        By default all.
    seed : int
        Of the samples and folds.

    Returns
    -------
    Advice
    """
    if isinstance(budget, bool) or not isinstance(budget, int | float | np.number) or not 0 < budget < math.inf:
        raise InputError(f"The budget {budget!r} is not valid. Give a positive number of seconds.")
    named = [methods] if isinstance(methods, str) else list(() if methods is None else methods)
    chosen = [find_method(method) for method in dict.fromkeys(named or METHODS)]
    whole = table_through(PLAIN, X, y, categorical, target_type, use)
    table = _comparable(usable_part(for_classifying(whole, "compare")).dense())
    refuse_other_numbers(table, "finite", "compare's classifier")
    started = time.monotonic()
    contenders = spend(float(budget), table, chosen, seed)
    majority_error = 1 - float(np.bincount(table.labels).max()) / table.n_samples
    recommended, reason = recommend({c.method.id: c.trials[-1] for c in contenders if c.trials}, majority_error)
    assessments = [_assess(contender, table.n_samples) for contender in contenders]
    assessments.sort(key=lambda assessment: math.inf if assessment.error is None else assessment.error)
    notes = _notes(contenders, table.n_samples, float(budget))
    selected = next((each.selected for each in assessments if each.method == recommended), ())
    seconds, mended = time.monotonic() - started, whole.mended or ()
    return Advice(tuple(assessments), recommended, reason, majority_error, seconds, notes, selected, mended)


def _comparable(table: Table) -> Table:
    if table.n_samples < 2 * FOLDS:
        raise InputError(f"{table.n_samples} rows are too few to cross-validate. Give at least {2 * FOLDS}.")
    if np.all(table.labels == table.labels[0]):
        raise InputError("All rows have the same class, so there is no error to compare. Choose another target.")
    return table


def _assess(contender: Contender, n_samples: int) -> Assessment:
    if not contender.trials:
        return Assessment(contender.method.id, note=contender.failure or "did not fit in the budget")
    trial = contender.trials[-1]
    return Assessment(
        contender.method.id,
        trial.n_samples,
        trial.error,
        trial.standard_error,
        None if math.isnan(trial.stability) else trial.stability,
        trial.n_selected,
        trial.fit_seconds,
        trial.fit_seconds * (n_samples / trial.n_trained) ** contender.exponent(),
        contender.failure or ("" if trial.n_samples == n_samples else "more rows did not fit in the budget"),
        trial.selected,
    )


def _notes(contenders: list[Contender], n_samples: int, budget: float) -> tuple[str, ...]:
    if all(c.failure or (c.trials and c.trials[-1].n_samples == n_samples) for c in contenders):
        return ()
    notes = ["Not every method reached all rows. A larger budget, or fewer methods, goes further."]
    if (compiling := sum(contender.compiling for contender in contenders)) > _NOTICEABLE_COMPILING * budget:
        notes.append(
            f"Compiling or loading kernels took {compiling:.0f} s of the budget. The first use of all methods "
            "compiles for a minute or more; that is cached, so running this again gets further."
        )
    return tuple(notes)
