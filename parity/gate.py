"""A study must pass this gate of parity checks before anything is timed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from fsparity.catalogue import find_method
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.parity.case import fitted_to
from fsparity.parity.checks import compare_cases, start_result
from fsparity.parity.compare import compare_with_answer
from fsparity.parity.generate.cases import Wanted, distinct_cases
from fsparity.parity.mismatches import save_mismatch
from fsparity.parity.recorded.archive import read_recordings
from fsparity.parity.results import MethodParity, Mismatch
from fsparity.plumbing import progress
from fsparity.plumbing.errors import BackendUnavailableError
from fsparity.tabular.table import Table


def gate_examples(method: Method) -> int:
    return 50 if method.family == "filter" else 10


def run_gate(
    settings: Sequence[tuple[Method, Params]],
    cells: Sequence[Table],
    *,
    allow_replay: bool,
    save_to: Path | None,
    backend: str = "original",
) -> list[MethodParity]:
    """Return one result for each setting, from `cells` and from generated inputs.

    Where the tool is missing, `allow_replay` lets its recorded outputs stand in, and the result says so.
    """
    return [_gate(method, method.resolve(params), cells, allow_replay, save_to, backend) for method, params in settings]


def _gate(
    method: Method, params: Params, cells: Sequence[Table], allow_replay: bool, save_to: Path | None, backend: str
) -> MethodParity:
    if not method.has_counterpart(params):
        note = "No other backend runs this setting, so there is no parity claim."
        return MethodParity(method.id, "", "", "none", "unverified", method.changed(params), note=note)
    try:
        result = start_result(method, backend, params)
    except BackendUnavailableError as missing:
        if not allow_replay:
            raise
        progress.note(f"Parity is replayed from recorded outputs. {missing}")
        return replay(method, params, save_to)
    own = {(case := fitted_to(cell, method, params)).fingerprint(): case for cell in cells}.values()
    generated = distinct_cases(method, 0, gate_examples(method), Wanted(params, vary=False))
    compare_cases(result, chain(own, generated), len(own) + gate_examples(method), save_to)
    return result


def replay(method: Method, params: Params, save_to: Path | None = None) -> MethodParity:
    """Compare with the recorded outputs for this setting, or with those for the defaults if it has none."""
    if method.same_as is not None:
        other_method = find_method(method.same_as)
        named = replay(other_method, other_method.resolve(params), save_to)
        return replace(named, method=method.id, params=method.changed(params))
    recordings, changed = read_recordings(method), method.changed(params)
    entries = [(one, *entry) for one in recordings if one.tables[0].classes for entry in one.settings]
    recording, recorded, answers = next((entry for entry in entries if method.resolve(entry[1]) == params), entries[0])
    other = recording.provenance
    result = MethodParity(method.id, other.backend, other.version, other.evidence, "replayed", changed)
    if method.resolve(recorded) != params:
        setting = ", ".join(f"{name}={value}" for name, value in changed.items())
        result.mode, result.note = "unverified", f"The recorded outputs do not cover {setting}; only the defaults."
    resolved = method.resolve(recorded)
    for table, answer in zip(recording.tables, answers, strict=True):
        case = fitted_to(table, method, resolved)
        verdict = compare_with_answer("native", answer, case)
        result.count(verdict)
        if verdict.outcome == "mismatch":
            saved = save_to and save_mismatch(case, verdict.detail, save_to)
            result.mismatches.append(saved or Mismatch(verdict.detail))
            break
    return result
