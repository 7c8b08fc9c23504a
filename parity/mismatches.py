"""Shrinks an input on which the backends differ, and saves it with the command that repeats the comparison."""

import shlex
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from fsparity.core import progress
from fsparity.core.files import write_table
from fsparity.core.table import Table
from fsparity.parity.case import Case, fitted_to
from fsparity.parity.compare import compare
from fsparity.parity.results import Mismatch

_SHRINKING_SECONDS = 60.0


def shrink(case: Case, backend: str, detail: str) -> tuple[Case, str]:
    """Delete columns and rows while the mismatch stays. Works on any table, not only on generated ones."""
    deadline = time.monotonic() + _SHRINKING_SECONDS

    def keep_if_failing(table: Table) -> bool:
        nonlocal case, detail
        smaller = fitted_to(table, case.method, case.params)
        verdict = compare("native", backend, smaller)
        if verdict.outcome == "mismatch":
            case, detail = smaller, verdict.detail
        return verdict.outcome == "mismatch"

    shape = None
    while shape != case.table.values.shape:
        shape = case.table.values.shape
        _delete_runs(case.table, Table.take_columns, case.table.n_features, keep_if_failing, deadline)
        _delete_runs(case.table, Table.take_rows, case.table.n_samples, keep_if_failing, deadline)
    return case, detail


def _delete_runs(
    table: Table, take: Callable[..., Table], count: int, keep_if_failing: Callable[[Table], bool], deadline: float
) -> None:
    kept, run = np.arange(count), count // 2
    while run:
        start = 0
        while start < len(kept) and time.monotonic() < deadline:
            fewer = np.delete(kept, slice(start, start + run))
            if len(fewer) and keep_if_failing(take(table, fewer)):
                kept = fewer
            else:
                start += run
        run //= 2


def shrunk_mismatch(case: Case, backend: str, detail: str, folder: Path | None) -> Mismatch:
    progress.note(f"Shrinking a mismatch of {case.method.id}.")
    with progress.listening(None):
        case, detail = shrink(case, backend, detail)
    detail += f" ({case.table.n_samples} rows, {case.table.n_features} columns)"
    return Mismatch(detail) if folder is None else save_mismatch(case, detail, folder, backend)


def save_mismatch(case: Case, detail: str, folder: Path, backend: str = "original") -> Mismatch:
    method = case.method
    path = folder / f"{method.id}-{case.fingerprint().hex()[:10]}.arff"
    folder.mkdir(parents=True, exist_ok=True)
    write_table(case.table, path)
    words = ["fsparity", "parity", str(path), "--method", method.id]
    words += ["--backend", backend] if backend not in ("original", method.original) else []
    for name, value in method.changed(case.params).items():
        words += ["--set", f"{name}={value}"]
    return Mismatch(detail, str(path), shlex.join(words))
