"""This module judges how near another implementation's answer comes to the original's."""

import math

import numpy as np

from fsparity.api import dispatch
from fsparity.parity.case import Case
from fsparity.parity.compare import TOLERANCE
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.selections.selection import Selection

_ROUNDING = 1e-5  # enough for the rounding of float32
_KNOWN_SCALES = {math.log(2): "nats for bits", math.log10(2): "base 10 for bits", 0.01: "a share for a percentage"}


def judge(answer: Selection, expected: Selection, case: Case, tolerance: float | None) -> tuple[str, str]:
    """Return the outcome and a description of the difference."""
    if answer.scores is not None and expected.scores is not None and expected.subset is None:
        outcome, detail = _by_scores(answer.scores, expected.scores, tolerance)
        if answer.ranking is None or outcome != "identical":
            return outcome, detail
    columns = _columns(answer, len(expected.columns))
    is_subset = answer.subset is not None or expected.subset is not None
    columns, wanted = (np.sort(columns), np.sort(expected.columns)) if is_subset else (columns, expected.columns)
    if np.array_equal(columns, wanted):
        return "identical", ""
    if len(columns) != len(wanted):
        return "different", f"it gives {len(columns)} column(s) for the original's {len(wanted)}"
    detail = "it chooses other columns" if is_subset else "it puts the columns in another order"
    if (worths := _worths(columns, expected, case, is_subset)) is None:
        return "ties" if _wins_when_first(columns, case) else "different", detail
    return _nearness(*worths, tolerance, "ties") or "different", detail


def _columns(answer: Selection, n_wanted: int) -> Indices:
    if answer.subset is not None:
        return answer.subset
    if answer.ranking is None:
        assert answer.scores is not None
        return np.argsort(-answer.scores, kind="stable")[:n_wanted]
    return answer.ranking[:n_wanted]


def _nearness(ours: Floats, theirs: Floats, tolerance: float | None, if_equal: str) -> str | None:
    """Return `if_equal`, "tolerance" or None, by how far the scores lie apart.

    Differences are relative to the largest score, or absolute where all scores are 0 but for rounding.
    """
    largest = np.abs(theirs[np.isfinite(theirs)]).max(initial=0.0)
    with np.errstate(invalid="ignore"):
        apart = np.where((ours == theirs) | (np.isnan(ours) & np.isnan(theirs)), 0, np.abs(ours - theirs)).max()
    if apart <= (TOLERANCE * largest if largest > TOLERANCE else TOLERANCE):
        return if_equal
    return "tolerance" if tolerance is not None and apart <= tolerance * max(largest, 1.0) else None


def _by_scores(scores: Floats, expected: Floats, tolerance: float | None) -> tuple[str, str]:
    at = int(np.nan_to_num(np.abs(scores - expected), nan=np.inf).argmax())
    detail = f"it gives column {at} the score {float(scores[at])!r} for the original's {float(expected[at])!r}"
    if outcome := _nearness(scores, expected, tolerance, "identical"):
        return outcome, detail
    if _nearness(scores, expected, _ROUNDING, "tolerance"):
        return "different", f"{detail}, which a tolerance of {_ROUNDING:g} would pass"
    if not np.isfinite([scores, expected]).all() or not np.array_equal(_places(scores), _places(expected)):
        return "different", detail
    top = np.abs(expected).argmax()
    factor = scores[top] / expected[top] if abs(expected[top]) > TOLERANCE else math.nan
    if not _nearness(scores, expected * factor, None, "scale"):
        return "scale", detail
    name = next((f" ({name})" for known, name in _KNOWN_SCALES.items() if math.isclose(factor, known)), "")
    return "scale", f"its scores are {factor:.6g} times the original's{name}"


def _places(scores: Floats) -> Indices:
    """Return each score's rank. Scores that are equal within rounding share a rank."""
    order = scores.argsort()
    return np.append(0, (np.diff(scores[order]) > TOLERANCE * np.abs(scores).max()).cumsum())[order.argsort()]


def _worths(columns: Indices, expected: Selection, case: Case, is_subset: bool) -> tuple[Floats, Floats] | None:
    """Return what `columns` and the original's choice are worth by the method's own measure, or None if it has none."""
    if case.method.evaluator.gives == "merits" and expected.subset is not None:
        merits = dispatch.merits(case.table, case.method, "native", case.params, [columns, expected.subset])
        return merits[:1], merits[1:]
    if expected.scores is not None and expected.subset is None:
        ours, theirs = expected.scores[columns], expected.scores[expected.columns]
        return (np.sort(ours), np.sort(theirs)) if is_subset else (ours, theirs)
    if is_subset:
        return None
    step = int((columns != expected.columns).argmax())  # after a tie, two greedy searches part for good
    criteria = [_native(case, order[: step + 1]).criterion for order in (columns, expected.columns)]
    return None if criteria[0] is None or criteria[1] is None else (criteria[0], criteria[1])


def _wins_when_first(columns: Indices, case: Case) -> bool:
    """Return whether the method too chooses these columns once they come first, or last, in the table."""
    order = np.append(columns, np.setdiff1d(np.arange(case.table.n_features), columns))
    for each in (order, order[::-1]):
        selection = dispatch.run(case.table.take_columns(each), case.method, "native", case.params)
        chosen = each[selection.columns]
        if np.array_equal(columns, chosen if selection.subset is None else np.sort(chosen)):
            return True
    return False


def _native(case: Case, columns: Indices) -> Selection:
    whole = {each.name: each.default for each in case.method.parameters if each.cuts_ranking}
    return dispatch.run(case.table.take_columns(columns), case.method, "native", case.params | whole)
