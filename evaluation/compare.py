"""`compare` runs the evaluation of `evaluate` over as many methods as fit in a time budget."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

import numpy as np

from fsparity.api import dispatch
from fsparity.catalogue import METHODS
from fsparity.evaluation.advice import Advice, Assessment, assessment_of, error_of
from fsparity.evaluation.deadline import Deadline, working_clock
from fsparity.evaluation.engine import Engine, steadily
from fsparity.evaluation.entrants import Entrant, MethodEntrant
from fsparity.evaluation.nested import Record
from fsparity.evaluation.request import Request, Rows
from fsparity.evaluation.results import Evaluation
from fsparity.evaluation.summary import caution
from fsparity.native.runtime.jit import compiler_clock
from fsparity.plumbing.errors import BackendUnavailableError, FsparityError, InputError, TimeLimitError
from fsparity.source.memory import Columns

_SMALLEST_SAMPLE = 2000
_FEWEST_ROWS_OF_A_CLASS = 20
_SHARE_PLANNED = 0.7  # the estimate is rough, and a method that overruns is lost
_NOTICEABLE_COMPILING = 0.25
_TOO_SLOW = "did not fit in the budget"


def compare(
    X: Any,
    y: Any = None,
    *,
    budget: float = 60.0,
    methods: Any = None,
    categorical: Columns = "auto",
    target_type: str = "auto",
    seed: int = 0,
    **options: Any,
) -> Advice:
    """Evaluate as many methods as fit in a set time, the cheapest first, and recommend one.

    If all methods finish on all rows, the answer is the one that `evaluate` gives for them.

    Parameters
    ----------
    X, y, categorical, target_type
        As for `select`.
    budget : float
        Seconds. The first use of a method may compile it, which counts. A large table is judged on a sample of its
        rows if the budget would not cover them all.
    methods : list, optional
        As `method` in `evaluate`. By default, all that take the target.
    seed : int
        The seed of the sample, the folds and the model.
    **options
        Any other argument of `evaluate`, such as `model`, `scoring` or `groups`.

    Returns
    -------
    Advice

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> compare(X, y, methods=["cfs", "fcbf"], cv=3, budget=300).score > 0.9
    True
    """
    if isinstance(budget, bool) or not isinstance(budget, int | float | np.number) or not 0 < budget < math.inf:
        raise InputError(f"The budget {budget!r} is not valid. Give a positive number of seconds.")
    own = {each.name: options.pop(each.name) for each in fields(Request)[1:] if each.name in options}
    request = Request(options, categorical=categorical, target_type=target_type, seed=seed, **own)
    rows, entrants = _rows_and_entrants(X, y, methods, request)
    started, compiled_before, deadline = time.monotonic(), compiler_clock.seconds, Deadline(float(budget))
    with steadily():
        engine = Engine(_affordable(rows, entrants, request, deadline), entrants, request)
        records, failures = _run_in_time(engine, deadline)
        evaluation = engine.evaluation(records) if records else None
    assessments = [Assessment(engine.names[position], note=note) for position, note in sorted(failures.items())]
    notes = _notes(evaluation, rows, _TOO_SLOW in failures.values(), compiler_clock.seconds - compiled_before, budget)
    advice = Advice(tuple(assessments), None, "", None, time.monotonic() - started, notes, (), rows.table.mended or ())
    if evaluation is None:
        return replace(advice, reason="No method finished a cross-validation. Raise the budget, or name fewer methods.")
    pairs = zip(evaluation.methods, sorted(records), strict=True)
    finished = [assessment_of(method, records[position], evaluation, rows.table) for method, position in pairs]
    warning = caution(evaluation)
    return replace(
        advice,
        methods=(*sorted(finished, key=lambda each: np.nan_to_num(each.error or 0, nan=math.inf)), *assessments),
        recommended=None if warning else evaluation.best.name,
        reason=warning or _reason(evaluation),
        majority_error=error_of(evaluation.chance, evaluation.scoring),
        selected=() if warning else tuple(evaluation.selected),
        evaluation=evaluation,
    )


def _rows_and_entrants(X: Any, y: Any, methods: Any, request: Request) -> tuple[Rows, list[Entrant]]:
    """Where no method was named, take all that run on the backend and take the target."""
    if methods is not None and (isinstance(methods, str) or not hasattr(methods, "__len__") or len(methods)):
        entrants = request.entrants(methods, X)
        return request.rows(X, y, entrants), entrants
    running = [
        one.id
        for one in METHODS.values()
        if not one.runs_only_if_named and dispatch.runs_on(one, dispatch.backend_of(one, request.backend))
    ]
    entrants = request.entrants(running, X)
    rows = request.rows(X, y, entrants)
    if rows.table.target_type == "numeric":
        entrants = [
            one for one in entrants if isinstance(one, MethodEntrant) and "numeric" in one.method.targets(one.params)
        ]
    return rows, entrants


def _affordable(rows: Rows, entrants: Sequence[Entrant], request: Request, deadline: Deadline) -> Rows:
    """Return all rows, or as large a sample as the budget covers, going by one trial on a small sample."""
    n_rows = int(rows.table.is_labelled.sum())
    if n_rows <= _SMALLEST_SAMPLE or request.has_own_splits:
        return rows
    engine, size = Engine(_sample(rows, _SMALLEST_SAMPLE, request.seed), entrants, replace(request, test=None)), 0.0
    contest, entrant = engine.contest, engine.entrants[engine.cheapest_first()[0]]
    with suppress(FsparityError):  # the real run reports it
        entrant.select(contest.whole, deadline.limit_of_a_fit(1))  # so that importing is not timed
        started = working_clock()
        contest.trial(entrant, engine.sizes, contest.splits[0], deadline)
        n_trials = (len(contest.splits) + 2) * len(entrants)  # the selection on all rows counts as two
        seconds = max(working_clock() - started, 1e-6) * n_trials
        size = _SMALLEST_SAMPLE * _SHARE_PLANNED * deadline.left() / seconds
    return rows if size >= n_rows else _sample(rows, max(int(size), _SMALLEST_SAMPLE), request.seed)


def _sample(rows: Rows, size: int, seed: int) -> Rows:
    """Return about so many labelled rows, in their order. Each class has its share, but never too few."""
    table, rng = rows.table, np.random.default_rng(seed)
    labelled = np.flatnonzero(table.is_labelled)
    strata = [np.flatnonzero(table.labels == code) for code in range(table.n_classes)] or [labelled]
    counts = (max(round(size * len(own) / len(labelled)), _FEWEST_ROWS_OF_A_CLASS) for own in strata)
    return rows.take(
        np.sort(np.concatenate([rng.permutation(own)[:count] for own, count in zip(strata, counts, strict=True)]))
    )


def _run_in_time(engine: Engine, deadline: Deadline) -> tuple[dict[int, Record], dict[int, str]]:
    """Return the records of the entrants that finished, and why each other did not, both by position."""
    records, failures, errors = {}, {}, []
    for position in engine.cheapest_first():
        try:
            records[position] = engine.run(position, deadline)
        except TimeLimitError:
            failures[position] = _TOO_SLOW
        except BackendUnavailableError:
            raise
        except FsparityError as error:
            failures[position] = str(error)
            errors.append(error)
    if len(errors) == len(engine.entrants):
        raise errors[0]
    return records, failures


def _reason(evaluation: Evaluation) -> str:
    if len(evaluation.methods) == 1:
        return f"{evaluation.best.name} is the only method that was judged."
    return f"Of the methods within one standard error of the best, {evaluation.best.name} keeps the fewest features."


def _notes(
    evaluation: Evaluation | None, rows: Rows, ran_out: bool, compiling: float, budget: float
) -> tuple[str, ...]:
    notes, n_rows = [], int(rows.table.is_labelled.sum())
    if evaluation and evaluation.n_rows < n_rows:
        notes.append(f"The budget covered a sample of {evaluation.n_rows:,} of the {n_rows:,} rows.")
    if ran_out:
        notes.append("Not every method fitted in the budget. A larger one, fewer methods or fewer folds go further.")
    if ran_out and compiling > _NOTICEABLE_COMPILING * budget:
        notes.append(f"Compiling kernels took {compiling:.0f} s of it. They are cached, so a second run gets further.")
    return tuple(notes)
