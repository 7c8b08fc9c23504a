"""What parity means: the same subset or the same whole ranking, and scores within 1e-12 of the largest."""

import platform
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fsparity.api import dispatch
from fsparity.core.arrays import Array, Floats, Indices
from fsparity.core.catalogue import Method
from fsparity.core.errors import RefusedError
from fsparity.core.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.parity.results import Verdict

TOLERANCE = 1e-12

_SHOWN = 12
_MOST_IN_PROBE = 12


def ties_are_portable() -> bool:
    """On other processors Java's logarithm differs in the last bit, and Weka's own ties move."""
    return platform.machine().lower() in ("x86_64", "amd64")


class Answer(NamedTuple):
    """What one backend gave. A search also gives some subsets' merits, so that a mismatch points at its cause."""

    selection: Selection
    subsets: Sequence[Indices]
    merits: Floats


def ask(table: Table, method: Method, params: Params, backend: str, subsets: Sequence[Indices] | None = None) -> Answer:
    selection = dispatch.run(table, method, backend, params)
    if subsets is None:
        subsets = _probe_subsets(table, selection.columns) if method.searches else []
    return Answer(
        selection, subsets, dispatch.merits(table, method, backend, params, subsets) if subsets else np.empty(0)
    )


def compare_table(table: Table, method: Method, params: Params, backend: str = "original") -> Verdict:
    try:
        answer = ask(table, method, params, backend)
    except RefusedError as refusal:
        return Verdict("refused", str(refusal))
    return compare_with_answer(table, method, params, answer)


def compare_with_answer(table: Table, method: Method, params: Params, answer: Answer) -> Verdict:
    """Run the native backend against what the other one gave."""
    other, subsets, other_merits = answer
    try:
        native, _, merits = ask(table, method, params, "native", subsets)
    except (ArithmeticError, LookupError, ValueError) as error:
        return Verdict("mismatch", f"native raised {type(error).__name__}: {error}")
    if (at := _first_apart(merits, other_merits)) is not None:
        detail = f"the merit of subset {_listed(subsets[at])} is {merits[at]} natively and {other_merits[at]}"
        return Verdict("mismatch", f"{detail} on {other.backend}")
    return compare_selections(native, other)


def compare_selections(native: Selection, other: Selection) -> Verdict:
    if detail := _numbers_apart(native, other):
        return Verdict("mismatch", detail)
    for part in ("subset", "ranking", "order"):
        ours, theirs = getattr(native, part), getattr(other, part)
        if (ours is None) != (theirs is None):
            return Verdict("mismatch", f"only one backend gives a {part}")
        if ours is not None and not np.array_equal(ours, theirs):
            start = max(0, _common_length(ours, theirs) - 2)
            detail = f"the {part} is {_listed(ours, start)} natively and {_listed(theirs, start)} on {other.backend}"
            excused = not ties_are_portable() and _tied_within_rounding(native, other)
            return Verdict("rounding" if excused else "mismatch", detail)
    return Verdict("match")


def _numbers_apart(native: Selection, other: Selection) -> str | None:
    if np.shape(native.scores) != np.shape(other.scores) or (native.merit is None) != (other.merit is None):  # type: ignore[arg-type]
        return "the backends do not give the same number of scores or merits"
    if native.scores is not None and other.scores is not None:
        at = _first_apart(native.scores, other.scores)
        if at is not None:
            return f"column {at} scores {native.scores[at]} natively and {other.scores[at]} on {other.backend}"
    if native.merit is not None and _first_apart(np.array([native.merit]), np.array([other.merit])) is not None:
        return (
            f"native chose {_listed(native.columns)} with merit {native.merit}, "
            f"and {other.backend} {_listed(other.columns)} with merit {other.merit}"
        )
    return None


def _first_apart(ours: Floats, theirs: Floats, scale: Floats | None = None) -> int | None:
    largest = np.abs(theirs if scale is None else scale).max(initial=0.0)
    apart = np.flatnonzero(~(np.abs(ours - theirs) <= TOLERANCE * largest))
    return int(apart[0]) if len(apart) else None


def _tied_within_rounding(native: Selection, other: Selection) -> bool:
    """Whether the backends' numbers differ, though only by rounding, and their choices only among equals."""
    if native.scores is None or other.scores is None:
        return native.merit != other.merit
    ours, theirs = (side.columns if side.order is None else side.order for side in (native, other))
    return (
        not np.array_equal(native.scores, other.scores)
        and len(ours) == len(theirs)
        and _first_apart(native.scores[ours], native.scores[theirs], native.scores) is None
    )


def _probe_subsets(table: Table, chosen: Indices) -> list[Indices]:
    """The empty and the chosen subset, and random ones of several sizes."""
    rng = np.random.default_rng([table.n_samples, table.n_features])
    sizes = sorted({min(size, table.n_features) for size in (1, 2, 3, _MOST_IN_PROBE)})
    drawn = [np.sort(rng.choice(table.n_features, size, replace=False)) for size in sizes]
    return [np.empty(0, np.int64), *drawn, chosen]


def _common_length(ours: Array, theirs: Array) -> int:
    shorter = min(len(ours), len(theirs))
    return int(np.append(ours[:shorter] != theirs[:shorter], True).argmax())


def _listed(columns: Array, start: int = 0) -> str:
    shown = [f"({start} more)"] * (start > 0) + [str(column) for column in columns[start : start + _SHOWN]]
    return "[" + ", ".join(shown + ["..."] * (len(columns) > start + _SHOWN)) + "]"
