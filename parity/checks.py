"""Parity runs: on generated inputs, or on a user's table."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from fsparity.api import dispatch
from fsparity.core import progress
from fsparity.core.catalogue import find_method
from fsparity.core.convert import Categorical, as_table
from fsparity.core.errors import InputError, RefusedError
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Params
from fsparity.parity.case import Case
from fsparity.parity.compare import compare
from fsparity.parity.generate.cases import distinct_cases
from fsparity.parity.mismatches import shrunk_mismatch
from fsparity.parity.results import MethodParity, Verdict

_EXAMPLES_PER_DEEP_CASE = 250
_MOST_MISMATCHES = 3


def default_examples(method: Method) -> int:
    return 200 if method.family == "filter" else 30


def start_result(method: Method, backend: str, fixed: Params | None) -> MethodParity:
    """An empty result that names the other side. Raises if that tool is missing."""
    if backend == "native":
        raise InputError("Parity compares native with another backend. Name original, weka, octave or matlab.")
    other = dispatch.provenance(method, backend, fixed or {})
    params = None if fixed is None else method.changed(fixed)
    return MethodParity(method.id, other.backend, other.version, other.evidence, params=params)


def _record(result: MethodParity, case: Case, verdict: Verdict, save_to: Path | None) -> None:
    result.count(verdict)
    if verdict.outcome == "mismatch":
        folder = None if save_to is None else Path(save_to)
        result.mismatches.append(shrunk_mismatch(case, result.backend, verdict.detail, folder))


def _is_over(result: MethodParity, wanted: int) -> bool:
    return result.examples >= wanted or result.refusals >= wanted or len(result.mismatches) >= _MOST_MISMATCHES


def compare_cases(
    result: MethodParity, cases: Iterable[Case], wanted: int, save_to: Path | None, stage: str = ""
) -> None:
    """Add to `result` until it holds `wanted` examples, or the run has plainly failed."""
    for case in cases:
        with progress.listening(None):
            verdict = compare("native", result.backend, case)
        _record(result, case, verdict, save_to)
        progress.advance(f"Parity of {result.method}{stage}", result.examples, wanted)
        if _is_over(result, wanted):
            return


def check_generated(
    method: str,
    examples: int | None = None,
    *,
    backend: str = "original",
    params: Params | None = None,
    seed: int = 0,
    deep: bool = False,
    save_to: Path | None = None,
) -> MethodParity:
    """Compare native with `backend` on this many distinct generated inputs.

    Parameters are drawn too, unless `params` fixes them. `deep` adds a few inputs of up to 16,384 rows or 2,000
    columns. Mismatches are shrunk, and saved in the folder `save_to` if there is one.
    """
    found = find_method(method)
    fixed = None if params is None else found.resolve(params)
    wanted = default_examples(found) if examples is None else examples
    if wanted < 1:
        raise InputError(f"examples={examples} would compare nothing. Ask for at least 1.")
    result = start_result(found, backend, fixed)
    if deep:  # a stage of their own, or their pace would put the time left at days
        n_deep = min(wanted, max(3, wanted // _EXAMPLES_PER_DEEP_CASE))
        large = islice(distinct_cases(found, seed, n_deep, fixed, deep=True), n_deep)
        compare_cases(result, large, n_deep, save_to, " on large inputs")
    if not _is_over(result, wanted):
        compare_cases(result, distinct_cases(found, seed, wanted, fixed), wanted, save_to)
    return result


def check_table(
    X: Any,
    y: Any = None,
    method: str = "",
    *,
    backend: str = "original",
    categorical: Categorical = "auto",
    save_to: Path | None = None,
    **params: Any,
) -> MethodParity:
    """Compare native with `backend` on one table. The arguments are those of `fsparity.select`."""
    found = find_method(method)
    case = Case(as_table(X, y, categorical), found, found.resolve(params))
    result = start_result(found, backend, case.params)
    _record(result, case, compare("native", backend, case), save_to)
    return result


def assert_parity(X: Any, y: Any = None, method: str = "", **options: Any) -> None:
    """Raise `AssertionError` unless native and the original tool select alike on this table.

    `options` are those of `check_table`. A missing tool raises `BackendUnavailableError` and an input that the tool
    refuses raises `RefusedError`: neither ever passes.
    """
    result = check_table(X, y, method, **options)
    if result.refusals:
        raise RefusedError(result.note)
    for mismatch in result.mismatches:
        repeat = f". To repeat it: {mismatch.command}" if mismatch.command else ""
        raise AssertionError(f"{method} differs from {result.version}: {mismatch.detail}{repeat}")
