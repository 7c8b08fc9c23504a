"""An input on which the backends differ is shrunk, and saved with the command that repeats the comparison."""

import shlex
import time
from dataclasses import replace
from pathlib import Path

from fsparity.api.doors import LITERAL
from fsparity.files import write_table
from fsparity.model.parameters import Params
from fsparity.parity.case import Case, fitted_to
from fsparity.parity.generate.arff_text import arff_text
from fsparity.parity.results import Mismatch, Verdict
from fsparity.parity.shrinking import delete_columns_and_rows
from fsparity.parity.witnessed import compare_case
from fsparity.plumbing import progress
from fsparity.plumbing.atomic import replacing
from fsparity.plumbing.errors import InputError
from fsparity.tabular.table import Table

_SHRINKING_SECONDS = 60.0


def shrink(case: Case, backend: str, detail: str) -> tuple[Case, str]:
    """Delete columns and rows for as long as the mismatch stays. This works on any table, generated or not."""
    deadline = time.monotonic() + _SHRINKING_SECONDS

    def keep_if_failing(table: Table, is_typed: bool = True, params: Params | None = None) -> bool:
        nonlocal case, detail
        smaller = fitted_to(table, case.method, params or case.params, case.typing if is_typed else None)
        smaller = replace(smaller, door=case.door)
        try:
            verdict = compare_case(backend, smaller) if table.is_labelled.any() else Verdict("refused")
        except InputError:
            return False
        if verdict.outcome == "mismatch":
            case, detail = smaller, verdict.detail
        return verdict.outcome == "mismatch"

    # Columns that option strings name cannot be deleted, so first try without the strings and the file's traits.
    keep_if_failing(replace(case.table, target_position=None, arff=None, dates=frozenset()), is_typed=False)
    keep_if_failing(case.table, is_typed=False, params=case.method.defaults)
    delete_columns_and_rows(case.table, keep_if_failing, deadline)
    return case, detail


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
    table = case.table if case.table.arff else replace(case.table, dates=frozenset())
    if case.typing is None and table.classes and table.arff is None and table.target_position is None:
        write_table(table.dense(), path)
    else:  # our writer would lose the target's place, dates and sparse rows
        with replacing(path) as scratch:
            scratch.write_bytes(arff_text(table, case.typing.style if case.typing else 0).encode())
    return Mismatch(detail, str(path), _command(case, path, backend))


def unshrunk_mismatch(case: Case, detail: str, file: Path | None, backend: str) -> Mismatch:
    return Mismatch(detail) if file is None else Mismatch(detail, str(file), _command(case, file, backend))


def _command(case: Case, path: Path, backend: str) -> str:
    method, typing, words = case.method, case.typing, ["fsparity", "parity", str(path)]
    if typing is None or (typing.evaluator, typing.search) == (None, None):
        words += ["--method", method.id]
        for name, value in method.changed(case.params).items():
            words += ["--set", f"{name}={value}"]
    else:
        strings = {"--weka-evaluator": typing.evaluator, "--weka-search": typing.search}
        words += [word for flag, text in strings.items() if text is not None for word in (flag, text)]
    words += [] if typing is None or typing.folds is None else ["--cv", str(typing.folds)]
    words += [] if case.table.target_position is None else ["--target", str(case.table.target_position)]
    words += ["--as-original"] * (case.door is LITERAL and "--method" in words)
    return shlex.join(words + (["--backend", backend] if backend not in ("original", method.original) else []))
