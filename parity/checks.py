"""This module runs parity checks, on generated inputs or on a user's table."""

import time
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from fsparity.api import dispatch
from fsparity.api.doors import PLAIN, Door, door_for, table_through
from fsparity.catalogue import find_method
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.parity.case import Case, Typing, through_plain_door
from fsparity.parity.generate.cases import Wanted, distinct_cases
from fsparity.parity.mismatches import shrunk_mismatch, unshrunk_mismatch
from fsparity.parity.results import MethodParity, Verdict
from fsparity.parity.witnessed import compare_case, compare_on_file
from fsparity.plumbing import progress
from fsparity.plumbing.errors import InputError, RefusedError
from fsparity.source.memory import Columns
from fsparity.tabular.table import Table
from fsparity.tabular.targets import checked_target_type

_EXAMPLES_PER_DEEP_CASE = 250
_MOST_MISMATCHES = 3


def default_examples(method: Method) -> int:
    return 200 if method.family == "filter" else 30


def start_result(method: Method, backend: str, fixed: Params | None) -> MethodParity:
    """Return an empty result that names the other side. Raise if that tool is missing."""
    if method.is_typed:
        raise InputError("A scheme that Weka runs as typed has no native twin to compare. Name another method.")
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


def _plain_mismatch(backend: str, case: Case) -> tuple[Case, Verdict] | None:
    try:
        plain = through_plain_door(case)
    except InputError:  # such as a table of nothing but ids, which reaches no backend
        return None
    if plain is None or (verdict := compare_case(backend, plain)).outcome != "mismatch":
        return None
    return plain, Verdict(verdict.outcome, f"through the plain door, {verdict.detail}")


def compare_cases(
    result: MethodParity,
    cases: Iterable[Case],
    wanted: int,
    save_to: Path | None,
    stage: str = "",
    both_doors: bool = False,
) -> None:
    """Add to `result` until it holds `wanted` examples, or the run has plainly failed."""
    for case in cases:
        started = time.perf_counter()
        with progress.listening(None):
            verdict = compare_case(result.backend, case)
            if both_doors and verdict.outcome != "mismatch":
                case, verdict = _plain_mismatch(result.backend, case) or (case, verdict)
        result.seconds += time.perf_counter() - started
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
    vary: bool = False,
    target_type: str = "auto",
    weighted: bool = False,
    weka_strings: tuple[str | None, str | None] | None = None,
    as_original: bool = False,
) -> MethodParity:
    """Compare native with the original tool on generated inputs.

    Each input goes through the literal door, and through the plain door too if that would change it.

    Parameters
    ----------
    method : str
    examples : int, optional
        How many distinct inputs to compare: by default 200 for a filter, and otherwise 30.
    backend : str
        The backend to compare native with.
    params : dict, optional
        Fixed values for the parameters, which are otherwise drawn too.
    seed : int
    deep : bool
        Whether to add a few inputs of up to 16,384 rows or 2,000 columns.
    save_to : path, optional
        A folder for mismatches, once they are shrunk.
    vary : bool
        Whether to draw the parameters that `params` does not name.
    target_type : "auto", "classes" or "numeric"
        "auto" draws both, if the method takes them.
    weighted : bool
        Whether every table has row weights, if the method takes them. Otherwise some do, when `vary` draws.
    weka_strings : (str, str), optional
        The evaluator and the search that `params` came from. They go to Weka as they are.
    as_original : bool
        Whether to try the literal door alone.

    Returns
    -------
    MethodParity
    """
    found = find_method(method)
    fixed = None if params is None and weka_strings is None else found.resolve(params or {})
    given = {
        name: value for name, value in (fixed or {}).items() if name in (params or {}) or value != found.defaults[name]
    }
    vary = weka_strings is None and (vary or fixed is None)
    wanted = default_examples(found) if examples is None else examples
    if wanted < 1:
        raise InputError(f"examples={examples} would compare nothing. Ask for at least 1.")
    result = start_result(found, backend, fixed)
    reach = dispatch.implementation(found, backend, found.resolve(given)).reach(found)
    inputs = Wanted(
        reach.fixed | given,
        vary,
        checked_target_type(target_type),
        weka_strings,
        reach.most_features,
        weighted=weighted,
    )
    both_doors = not as_original and door_for(found, params or {}) is PLAIN
    if deep:  # large inputs get their own stage, or their pace would put the estimated time left at days
        n_deep = min(wanted, max(3, wanted // _EXAMPLES_PER_DEEP_CASE))
        large = islice(distinct_cases(found, seed, n_deep, replace(inputs, deep=True)), n_deep)
        compare_cases(result, large, n_deep, save_to, " on large inputs", both_doors)
    if not _is_over(result, wanted):
        compare_cases(result, distinct_cases(found, seed, wanted, inputs), wanted, save_to, "", both_doors)
    return result


def check_table(
    X: Any,
    y: Any = None,
    method: str = "",
    *,
    backend: str = "original",
    categorical: Columns = "auto",
    target_type: str = "auto",
    save_to: Path | None = None,
    use: Columns | None = None,
    as_original: bool = False,
    **params: Any,
) -> MethodParity:
    """Compare native with the original tool on one table.

    Parameters
    ----------
    X, y, method, categorical, target_type, use, as_original, **params
        As for `select`.
    backend : str
        The backend to compare native with.
    save_to : path, optional
        A folder for a mismatch, once it is shrunk.

    Returns
    -------
    MethodParity
    """
    found = find_method(method)
    door = door_for(found, {"as_original": as_original})
    table = table_through(door, X, y, categorical, target_type, use).dense()
    return check_file(door, table, None, found, params, backend, None, save_to)


def check_file(
    door: Door,
    table: Table,
    file: Path | None,
    method: Method,
    params: Params,
    backend: str,
    typing: Typing | None,
    save_to: Path | None,
) -> MethodParity:
    """Compare on a table. Unless it was mended, Weka reads its ARFF `file` itself, and gets any strings as typed."""
    case = Case(table.with_unlabelled or table, method, method.resolve(params), typing)
    result = start_result(method, backend, case.params)
    if door is PLAIN and (plain := through_plain_door(case)):
        case, file, typing = plain, None, None
    started = time.perf_counter()
    verdict, handed_over = compare_on_file(file, case, backend), replace(case, typing=None)
    result.seconds = time.perf_counter() - started
    if verdict.outcome == "mismatch" and (file or typing) and compare_case(backend, handed_over).outcome != "mismatch":
        result.count(verdict)  # the cause lies in the text, which shrinking would not keep
        result.mismatches.append(unshrunk_mismatch(case, verdict.detail, file, result.backend))
    else:
        _record(result, handed_over, verdict, save_to)
    return result


def assert_parity(X: Any, y: Any = None, method: str = "", **options: Any) -> None:
    """Assert that native and the original tool select alike on this table.

    Parameters
    ----------
    X, y, method, **options
        As for `check_table`.

    Raises
    ------
    AssertionError
        If they differ.
    BackendUnavailableError, RefusedError
        If the tool is missing or refuses the input. Neither ever passes.
    """
    result = check_table(X, y, method, **options)
    if result.refusals:
        raise RefusedError(result.note)
    for mismatch in result.mismatches:
        repeat = f". To repeat it: {mismatch.command}" if mismatch.command else ""
        raise AssertionError(f"{method} differs from {result.version}: {mismatch.detail}{repeat}")
