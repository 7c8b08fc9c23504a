"""This module counts an implementation's outcomes, and shrinks one input for each outcome that fails."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from fsparity.api import dispatch
from fsparity.parity.case import Case
from fsparity.parity.foreign.caller import Caller
from fsparity.parity.foreign.pasting import pasted_test
from fsparity.parity.foreign.results import MEANINGS, Difference, ImplementationParity
from fsparity.parity.foreign.service import Fault
from fsparity.parity.foreign.tables import arrays_of, as_case
from fsparity.parity.foreign.verdicts import judge
from fsparity.parity.shrinking import delete_columns_and_rows, simplify_numbers
from fsparity.plumbing import progress
from fsparity.plumbing.errors import InputError, RefusedError
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

_SHRINKING_SECONDS = 10.0
_STARTS = 3  # one input may shrink less far than another


class _Finding(NamedTuple):
    case: Case
    outcome: str
    detail: str
    answer: Selection
    expected: Selection

    @property
    def size(self) -> int:
        return int(self.case.table.values.size)


@dataclass(frozen=True)
class Tally:
    caller: Caller
    result: ImplementationParity
    tolerance: float | None
    options: Mapping[str, Any]
    """These are the arguments that repeat a comparison."""

    def run(self, cases: Iterable[Case], wanted: int) -> None:
        result, smallest = self.result, dict[str, list[_Finding]]()
        for case in cases:
            try:
                found = self._compare(case)
            except RefusedError as refusal:
                result.refusals += 1
                result.note = result.note or str(refusal)
            else:
                result.examples += 1
                result.counts[found.outcome] += 1
                earlier = smallest.get(found.outcome, [])
                smallest[found.outcome] = sorted([*earlier, found], key=lambda each: each.size)[:_STARTS]
            progress.advance(f"Parity of {result.implementation}", result.examples, wanted)
            if self.caller.only_hangs:
                result.note = f"It never answered, so the run stopped there. {result.note}".strip()
            if self.caller.only_hangs or max(result.examples, result.refusals) >= wanted:
                break
        for outcome in MEANINGS:
            if outcome in smallest and outcome not in ("identical", *result.allowed):
                progress.advance(f"Shrinking an input: {MEANINGS[outcome]}", 0)
                deadline = time.monotonic() + _SHRINKING_SECONDS * (not self.caller.only_hangs)
                shrunk = [self._shrunk(found, deadline) for found in smallest[outcome]]
                result.mismatches.append(self._difference(min(shrunk, key=lambda each: each.size)))

    def _compare(self, case: Case) -> _Finding:
        with progress.listening(None):
            expected = dispatch.run(case.table, case.method, self.result.backend, case.params)
            answer = self.caller.answer(*arrays_of(case.table, self.result.inputs))
            if isinstance(answer, Fault):
                return _Finding(case, answer.outcome, answer.detail, Selection(), expected)
            return _Finding(case, *judge(answer, expected, case, self.tolerance), answer, expected)

    def _shrunk(self, found: _Finding, deadline: float) -> _Finding:
        def holds(table: Table) -> bool:
            nonlocal found
            try:
                case = as_case(table, found.case.method, found.case.params)
                again = case and self._compare(case)
            except (InputError, RefusedError):
                return False
            found = again if again and _kind(again) == _kind(found) else found
            return found is again

        table = simplify_numbers(delete_columns_and_rows(found.case.table, holds, deadline), holds, deadline)
        delete_columns_and_rows(table, holds, deadline)
        return found

    def _difference(self, found: _Finding) -> Difference:
        X, y = arrays_of(found.case.table, self.result.inputs)
        return Difference(
            found.detail,
            outcome=found.outcome,
            X=X.tolist(),
            y=y.tolist(),
            answer=_parts(found.answer),
            expected=_parts(found.expected),
            test=pasted_test(self.result.implementation, self.result.method, found.outcome, X, y, self.options),
        )


def _kind(found: _Finding) -> tuple[str, str]:
    """Return the outcome and any exception's type, so that shrinking does not slip from one type to another."""
    return found.outcome, found.detail.partition(":")[0] if found.outcome == "error" else ""


def _parts(selection: Selection) -> dict[str, list[Any]]:
    parts = {"scores": selection.scores, "ranking": selection.ranking, "subset": selection.subset}
    return {name: values.tolist() for name, values in parts.items() if values is not None}
