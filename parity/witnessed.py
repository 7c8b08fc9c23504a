"""This module compares as a user would: Weka and fsparity each read the ARFF file and the option strings themselves."""

import tempfile
import warnings
from itertools import zip_longest
from pathlib import Path

from fsparity.api import dispatch
from fsparity.bridge.weka.witness import Witness
from fsparity.catalogue import find_method
from fsparity.files import read_table
from fsparity.parity.case import Case, Typing
from fsparity.parity.compare import compare, ties_are_portable
from fsparity.parity.generate.arff_text import arff_text
from fsparity.parity.results import Verdict
from fsparity.plumbing.errors import InputError, RefusedError
from fsparity.weka_command.printout.report import report
from fsparity.weka_command.scheme import Scheme
from fsparity.weka_syntax.reading import from_weka, within

_CV_SEED = 1


def compare_case(backend: str, case: Case) -> Verdict:
    """Compare native with `backend`, through ARFF text and option strings if the case is typed."""
    if case.typing is None:
        return compare("native", backend, case)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        file = Path(folder, "case.arff")
        file.write_bytes(arff_text(case.table, case.typing.style).encode())
        try:
            table = read_table(file, target=case.table.target_attribute, as_original=True)
            method_id, given = from_weka(case.typing.evaluator, case.typing.search)
            method = find_method(method_id)
            return compare_on_file(
                file, Case(table, method, within(table, method.resolve(given)), case.typing), backend
            )
        except InputError as error:
            return Verdict("refused", f"fsparity refuses this input: {error}")


def compare_on_file(file: Path | None, case: Case, backend: str) -> Verdict:
    """Compare on `file`, from which fsparity read `case.table`. With no file or another tool, hand the table over."""
    if dispatch.implementation(case.method, backend, case.params).name != Witness.name:
        return compare("native", backend, case)
    typing = case.typing or Typing(None, None)
    witness = Witness(file, typing.evaluator, typing.search)
    verdict = compare("native", witness, case)
    if verdict.outcome != "match" or file is None or case.method.authors_variable or not ties_are_portable():
        return verdict
    setting = case.table, case.method, case.params
    try:
        theirs = witness.report(*setting, typing.folds, _CV_SEED)
    except RefusedError as refusal:
        return Verdict("refused", str(refusal))
    scheme = Scheme(case.method, case.params, typing.evaluator, typing.search)
    _, text = report(case.table, scheme, typing.folds, _CV_SEED)
    for ours, printed in zip_longest(text.split("\n"), theirs.split("\n")):
        if ours != printed:
            return Verdict("mismatch", f"fsparity prints {ours!r} where Weka prints {printed!r}")
    return verdict
