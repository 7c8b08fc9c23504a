"""Parity means the same subset or the same whole ranking, and scores that agree to 1e-12 times the largest."""

import platform
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fsparity.api import dispatch
from fsparity.api.dispatch import Backend
from fsparity.fitting.implementation import Implementation
from fsparity.native.implementation import NATIVE
from fsparity.native.paths import available_paths, taking
from fsparity.parity.case import Case
from fsparity.parity.results import Verdict
from fsparity.plumbing.arrays import Array, Floats, Indices
from fsparity.plumbing.errors import RefusedError
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

TOLERANCE = 1e-12

_SHOWN = 12
_PROBE_SIZES = (1, 2, 3, 12, 150)


def ties_are_portable() -> bool:
    """Return whether this is x86-64. Elsewhere Java's logarithm differs in the last bit, and Weka's own ties move."""
    return platform.machine().lower() in ("x86_64", "amd64")


class Answer(NamedTuple):
    """An `Answer` is one implementation's result, with some subsets' merits that point at a mismatch's cause."""

    selection: Selection
    subsets: Sequence[Indices]
    merits: Floats


def compare(one: Backend, other: Backend, case: Case) -> Verdict:
    """Judge whether `one` answers as `other` does, taking `other` to be right."""
    try:
        return compare_with_answer(one, ask(other, case), case)
    except RefusedError as refusal:
        return Verdict("refused", str(refusal))


def ask(backend: Backend, case: Case, subsets: Sequence[Indices] | None = None) -> Answer:
    setting = case.table, case.method, backend, case.params
    selection = case.door.fit(*setting)
    if subsets is None:
        subsets = (
            _probe_subsets(case.table, np.sort(selection.columns)) if case.method.evaluator.gives == "merits" else []
        )
    return Answer(selection, subsets, case.door.merits(*setting, subsets) if subsets else np.empty(0))


def compare_with_answer(one: Backend, answer: Answer, case: Case) -> Verdict:
    """Run `one` against what another implementation gave, now or in a recording. Native code runs on each path."""
    tried = dispatch.implementation(case.method, one, case.params)
    return (
        on_each_path(lambda: _compare_once(tried, answer, case))
        if tried is NATIVE
        else _compare_once(tried, answer, case)
    )


def on_each_path(check: Callable[[], Verdict]) -> Verdict:
    """Run the check on each native path, and return the first verdict that is not a match, or else a match."""
    for path in (taken := available_paths()):
        with taking(path):
            verdict = check()
        if verdict.outcome != "match":
            return Verdict(verdict.outcome, verdict.detail + f", on the {path} path" * (len(taken) > 1))
    return verdict


def _compare_once(tried: Implementation, answer: Answer, case: Case) -> Verdict:
    other, subsets, other_merits = answer
    try:
        selection, _, merits = ask(tried, case, subsets)
    except (ArithmeticError, LookupError, ValueError) as error:
        return Verdict("mismatch", f"{tried.name} raised {type(error).__name__}: {error}")
    if (at := _first_apart(merits, other_merits)) is not None:
        both = _both(merits[at], selection, other_merits[at], other)
        return Verdict("mismatch", f"the merit of subset {_listed(subsets[at])} is {both}")
    return compare_selections(selection, other)


def compare_selections(one: Selection, other: Selection) -> Verdict:
    if detail := _numbers_apart(one, other):
        return Verdict("mismatch", detail)
    for part in ("subset", "ranking", "order", "filler"):
        ours, theirs = getattr(one, part), getattr(other, part)
        if (ours is None) != (theirs is None):
            return Verdict("mismatch", f"only one backend gives a {part}")
        if ours is not None and not np.array_equal(ours, theirs):
            start = max(0, _common_length(ours, theirs) - 2)
            detail = f"the {part} is {_both(_listed(ours, start), one, _listed(theirs, start), other)}"
            excused = not ties_are_portable() and _tied_within_rounding(one, other)
            return Verdict("rounding" if excused else "mismatch", detail)
    return Verdict("match")


def _both(ours: object, one: Selection, theirs: object, other: Selection) -> str:
    first, second = ("natively" if side.backend == "native" else f"on {side.backend}" for side in (one, other))
    return f"{ours} {first} and {theirs} {second}"


def _numbers_apart(one: Selection, other: Selection) -> str | None:
    if np.shape(one.scores) != np.shape(other.scores) or (one.merit is None) != (other.merit is None):  # type: ignore[arg-type]
        return "the backends do not give the same number of scores or merits"
    if one.scores is not None and other.scores is not None:
        at = _first_apart(one.scores, other.scores)
        if at is not None:
            return f"column {at} scores {_both(one.scores[at], one, other.scores[at], other)}"
    if one.criterion is not None and other.criterion is not None and np.array_equal(one.columns, other.columns):
        at = _first_apart(one.criterion, other.criterion, np.append(other.criterion, 1.0))  # it is given to 12 places
        if at is not None:
            return f"the criterion of step {at} is {_both(one.criterion[at], one, other.criterion[at], other)}"
    if one.merit is not None and _first_apart(np.array([one.merit]), np.array([other.merit])) is not None:
        return (
            f"{one.backend} chose {_listed(one.columns)} with merit {one.merit}, "
            f"and {other.backend} {_listed(other.columns)} with merit {other.merit}"
        )
    found = [side.search_merit for side in (one, other) if side.search_merit is not None]
    if len(found) == 2 and _first_apart(np.array(found[:1]), np.array(found[1:])) is not None:
        return f"the search found the merit {_both(found[0], one, found[1], other)}"
    return None


def _first_apart(ours: Floats, theirs: Floats, scale: Floats | None = None) -> int | None:
    """Return the first place where the numbers differ beyond the tolerance, or None. NaN equals only NaN."""
    sizes = np.abs(theirs if scale is None else scale)
    with np.errstate(invalid="ignore"):
        close = np.abs(ours - theirs) <= TOLERANCE * sizes[np.isfinite(sizes)].max(initial=0.0)
    apart = np.flatnonzero(~(close | (ours == theirs) | (np.isnan(ours) & np.isnan(theirs))))
    return int(apart[0]) if len(apart) else None


def _tied_within_rounding(one: Selection, other: Selection) -> bool:
    """Return whether the backends' numbers differ, though only by rounding, and their choices only among equals."""
    if one.scores is None or other.scores is None:
        return one.merit != other.merit
    ours, theirs = (side.columns if side.order is None else side.order for side in (one, other))
    return (
        not np.array_equal(one.scores, other.scores)
        and len(ours) == len(theirs)
        and _first_apart(one.scores[ours], one.scores[theirs], one.scores) is None
    )


def _probe_subsets(table: Table, chosen: Indices) -> list[Indices]:
    """Return the empty subset, random subsets of several sizes, and the chosen subset."""
    rng = np.random.default_rng([table.n_samples, table.n_features])
    sizes = sorted({min(size, table.n_features) for size in _PROBE_SIZES})
    drawn = [np.sort(rng.choice(table.n_features, size, replace=False)) for size in sizes]
    return [np.empty(0, np.int64), *drawn, chosen]


def _common_length(ours: Array, theirs: Array) -> int:
    shorter = min(len(ours), len(theirs))
    return int(np.append(ours[:shorter] != theirs[:shorter], True).argmax())


def _listed(columns: Array, start: int = 0) -> str:
    shown = [f"({start} more)"] * (start > 0) + [str(column) for column in columns[start : start + _SHOWN]]
    return "[" + ", ".join(shown + ["..."] * (len(columns) > start + _SHOWN)) + "]"
