"""`fsparity parity` compares the native methods with the original tools."""

import math
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from fsparity.catalogue import METHODS, find_method
from fsparity.cli.console import err, out, print_json, print_table, showing_progress
from fsparity.cli.implementation_options import ImplementationOptions
from fsparity.cli.method_options import MethodOptions, backends_of
from fsparity.cli.option_groups import PATH, option, with_option_groups
from fsparity.cli.table_options import FILE_HELP, TableOptions
from fsparity.fitting.provenance import EVIDENCE_MEANING
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.errors import BackendUnavailableError, InputError
from fsparity.plumbing.messages import printable
from fsparity.weka_syntax.reading import within

if TYPE_CHECKING:
    from fsparity.parity.results import MethodParity
    from fsparity.tabular.table import Table

_MOST_CELLS_FOR_LEARNERS = 10_000
_CV_NEEDS_ARFF = "--cv compares the folds of an ARFF file that Weka reads itself. Give one, or drop --cv."


@dataclass(frozen=True)
class Comparing:
    backend: tuple[str, ...] = option(
        "--backend", multiple=True, default=["original"], metavar="[ID=]B", help="What to compare with. Repeatable."
    )
    examples: int | None = option(
        "--examples", type=int, metavar="N", help="Distinct inputs for each method. Default: 200 for a filter, else 30."
    )
    vary: bool = option("--vary", is_flag=True, help="With --set, still draw the other parameters.")
    seed: int = option("--seed", default=0, type=int, help="Another seed gives other inputs.")
    deep: bool = option("--deep", is_flag=True, help="Add inputs of up to 16,384 rows or 2,000 columns.")
    cv: int | None = option(
        "--cv", type=click.IntRange(2), metavar="K", help="On an ARFF file, also compare Weka's K folds."
    )

    def check_against(self, file: Path | None) -> None:
        """Raise if an option does not go with a file, or with generated inputs."""
        from fsparity.files.text.lines import ending

        if file is not None and (self.examples is not None or self.deep or self.vary):
            raise InputError(
                "--examples, --deep and --vary are for generated inputs. Leave out either them or the file."
            )
        if self.cv is not None and (file is None or ending(file) != ".arff"):
            raise InputError(_CV_NEEDS_ARFF)


@dataclass(frozen=True)
class Reporting:
    save_to: Path = option(
        "--save-to", default=Path("parity-mismatches"), type=PATH, metavar="DIR", help="Where mismatches are saved."
    )
    junit: Path | None = option("--junit", type=PATH, metavar="FILE", help="Also write JUnit XML.")
    as_json: bool = option("--json", is_flag=True, help="Print the results as JSON.")

    def __post_init__(self) -> None:
        if self.junit is not None and not self.junit.parent.is_dir():
            raise InputError(f"The folder {self.junit.parent} does not exist. Create it, or give --junit another path.")

    def finish(self, results: Sequence["MethodParity"], passed: bool, show: Callable[[], None]) -> None:
        """Report the results in the forms that were asked for, and exit with status 1 unless they passed."""
        from fsparity.parity.junit import write_junit

        if self.as_json:
            print_json({"passed": passed, "methods": [result.to_json() for result in results]})
        else:
            show()
        if self.junit is not None:
            write_junit(results, self.junit, tolerate_refusals=passed)
        if not passed:
            sys.exit(1)


@click.command(epilog=f"FILE: {FILE_HELP} Without one, inputs are generated.")
@click.argument("file", required=False, type=PATH)
@click.option("--method", "method_ids", multiple=True, metavar="ID", help="Only this method. Repeatable.")
@with_option_groups
def parity(
    file: Path | None,
    method_ids: tuple[str, ...],
    setting: MethodOptions,
    comparing: Comparing,
    reporting: Reporting,
    foreign: ImplementationOptions,
    reading: TableOptions,
) -> None:
    """Check that native code, or yours, selects as the original tools do, on generated inputs or on a file."""
    from fsparity.api.dispatch import backend_of
    from fsparity.api.doors import LITERAL, PLAIN
    from fsparity.parity.case import Typing
    from fsparity.parity.checks import check_file, check_generated, start_result
    from fsparity.parity.results import passed_together

    backends, cv, is_foreign = (
        backends_of(comparing.backend, "original"),
        comparing.cv,
        foreign.implementation is not None,
    )
    typed = setting.weka_setting(bool(method_ids), as_typed=False)
    if typed and setting.assignments:
        raise InputError("--set would change what the --weka options say. Put the option into the string.")
    if is_foreign and (len(method_ids) + bool(typed) != 1 or comparing.deep or comparing.vary or cv):
        raise InputError("--implementation takes one --method, and no --deep, --vary or --cv. Change them.")
    if is_foreign and click.get_current_context().get_parameter_source("backend") == ParameterSource.DEFAULT:
        backends = {"*": "auto"}
    methods = (
        [typed[0]] if typed else [find_method(name) for name in dict.fromkeys(method_ids)] or _served_by(backends["*"])
    )
    params = {each.id: typed[1] if typed else each.parse(setting.assignments) for each in methods}
    comparing.check_against(file)
    # Weka's own strings and folds, and another's implementation, are compared with Weka's very answer.
    door = LITERAL if setting.as_original or typed or cv or is_foreign else PLAIN
    for each in methods:
        each.resolve(params[each.id])  # a mistake should not wait for a large file to be read
    table = None if file is None else reading.read(file, door is LITERAL)
    table = table and (table.with_unlabelled or table).dense().labelled()
    if is_foreign:
        (only,) = methods
        with showing_progress():
            checked = foreign.check(
                only.id,
                table or comparing.examples,
                params=params[only.id],
                backend=backend_of(only, backends),
                seed=comparing.seed,
            )
        return reporting.finish([checked], checked.passed, lambda: _print_report(checked))
    if not (method_ids or typed):
        methods = _affordable(
            _taking(methods, params, table.target_type if table else reading.target_type, table), table
        )
        methods = [each for each in methods if _is_at_hand(each, backend_of(each, backends))]
    own_file = _for_weka_to_read(file, table, reading) if file and table else None
    if cv is not None and own_file is None:
        raise InputError(_CV_NEEDS_ARFF)

    def check(method: Method) -> "MethodParity":
        backend = backend_of(method, backends)
        given, strings = params[method.id], (setting.weka_evaluator, setting.weka_search)
        if table is not None:
            given = within(table, given) if typed else given
            return check_file(
                door, table, own_file, method, given, backend, Typing(*strings, folds=cv), reporting.save_to
            )
        return check_generated(
            method.id,
            comparing.examples,
            params=given or None,
            backend=backend,
            seed=comparing.seed,
            deep=comparing.deep,
            save_to=reporting.save_to,
            vary=comparing.vary,
            target_type=reading.given.get("target_type", "auto"),
            weka_strings=strings if typed else None,
            as_original=door is LITERAL,
        )

    with showing_progress():
        for each in methods:  # a missing tool should stop the run now, not after the other methods
            start_result(each, backend_of(each, backends), each.resolve(params[each.id]))
        results = [check(each) for each in methods]
    passed = all(result.passed for result in results) if table is None else passed_together(results)
    return reporting.finish(results, passed, lambda: _print_results(results, passed))


def _served_by(backend: str) -> list[Method]:
    tool = "octave" if backend == "matlab" else backend
    return [each for each in METHODS.values() if each.original == tool] or list(METHODS.values())


def _taking(
    methods: list[Method], params: dict[str, Params], target_type: str | None, table: "Table | None"
) -> list[Method]:
    if table is not None and (abs(table.values) == math.inf).any():
        methods = [each for each in methods if each.numbers(params[each.id] | {"target_type": target_type}) == "any"]
    if table is not None and table.weights is not None:
        settings = ((each, each.resolve(params[each.id])) for each in methods)
        methods = [each for each, own in settings if each.takes_weights(own) and each.evaluator.accepts.heeds_weights]
    if target_type != "numeric":
        return methods
    return [each for each in methods if "numeric" in each.targets(each.resolve(params[each.id]))]


def _for_weka_to_read(file: Path, table: "Table", reading: TableOptions) -> Path | None:
    """Return the file, if Weka's own loader can make the same table of it."""
    if table.arff is None:
        return None
    if reading.given.keys() <= {"target"}:
        return file
    err.print("Note: Weka cannot apply these options for reading, so it is given the table as fsparity read it.")
    return None


def _is_at_hand(method: Method, backend: str) -> bool:
    """Return whether to check a method that was not named. One whose original the user must supply may be absent."""
    from fsparity.api import dispatch

    if not method.searches[0].needs_authors_code or os.environ.get(method.authors_variable or ""):
        return True
    try:
        dispatch.provenance(method, backend, {})
    except BackendUnavailableError as missing:
        err.print(printable(f"Left out: {method.id}. {missing}"))
        return False
    return True


def _affordable(methods: list[Method], table: "Table | None") -> list[Method]:
    slow = [each.id for each in methods if each.cost.original_is_slow]
    if table is None or table.values.size <= _MOST_CELLS_FOR_LEARNERS or not slow:
        return methods
    err.print(f"Left out, as Weka may need hours for a table this large: {', '.join(slow)}. Name them with --method.")
    return [each for each in methods if each.id not in slow]


def _print_report(result: "MethodParity") -> None:
    for line in repr(result).split("\n"):
        out.print(printable(line))


def _print_results(results: list["MethodParity"], passed: bool) -> None:
    print_table(
        ("method", "backend", "version", "evidence", "examples", "refusals", "mismatches"),
        [(r.method, r.backend, r.version, r.evidence, r.examples, r.refusals, len(r.mismatches)) for r in results],
    )
    out.print()
    for evidence in dict.fromkeys(result.evidence for result in results):
        out.print(f"{evidence}: {EVIDENCE_MEANING[evidence]}")
    for result in results:
        if result.rounding_ties:
            out.print(f"{result.method}: {result.rounding_ties} differed only among scores tied within rounding.")
        if result.refusals:
            out.print(printable(f"{result.method} refusal: {result.note}"))
        for mismatch in result.mismatches:
            out.print(printable(f"{result.method} mismatch: {mismatch.detail}"))
            out.print(printable(f"  To repeat it: {mismatch.command}"))
    if passed:
        out.print("Parity holds.")
    else:
        mismatched = any(result.mismatches for result in results)
        out.print("Parity FAILED: " + ("the backends differ." if mismatched else "too many inputs were refused."))
