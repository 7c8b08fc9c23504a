"""`fsparity parity`: compares the native methods with the original tools."""

import math
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from fsparity.catalogue import METHODS, find_method
from fsparity.cli import implementation_options
from fsparity.cli.console import err, out, print_json, print_table, showing_progress
from fsparity.cli.method_options import as_original_option, weka_setting, with_weka_options
from fsparity.cli.table_options import FILE_HELP, PATH, TableOptions, with_table_options
from fsparity.fitting.provenance import EVIDENCE_MEANING
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import printable
from fsparity.weka_syntax.reading import within

if TYPE_CHECKING:
    from fsparity.parity.results import MethodParity
    from fsparity.tabular.table import Table

_MOST_CELLS_FOR_LEARNERS = 10_000
_CV_NEEDS_ARFF = "--cv compares the folds of an ARFF file that Weka reads itself. Give one, or drop --cv."


@click.command(epilog=f"FILE: {FILE_HELP} Without one, inputs are generated.")
@click.argument("file", required=False, type=PATH)
@click.option("--method", multiple=True, metavar="ID", help="Only this method. Repeatable.")
@click.option(
    "--examples", type=int, metavar="N", help="Distinct inputs for each method. Default: 200 for a filter, else 30."
)
@click.option("--backend", default="original", metavar="B", help="What to compare with.")
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="Fix a parameter.")
@click.option("--vary", is_flag=True, help="With --set, still draw the other parameters.")
@with_weka_options
@as_original_option
@click.option("--cv", type=click.IntRange(2), metavar="K", help="On an ARFF file, also compare Weka's K folds.")
@click.option("--seed", default=0, type=int, help="Another seed gives other inputs.")
@click.option("--deep", is_flag=True, help="Add inputs of up to 16,384 rows or 2,000 columns.")
@click.option(
    "--save-to", default=Path("parity-mismatches"), type=PATH, metavar="DIR", help="Where mismatches are saved."
)
@click.option("--junit", type=PATH, metavar="FILE", help="Also write JUnit XML.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@implementation_options.with_implementation_options
@with_table_options
def parity(
    file: Path | None,
    method: tuple[str, ...],
    examples: int | None,
    backend: str,
    settings: tuple[str, ...],
    vary: bool,
    weka_evaluator: str | None,
    weka_search: str | None,
    as_original: bool,
    cv: int | None,
    seed: int,
    deep: bool,
    save_to: Path,
    junit: Path | None,
    as_json: bool,
    reading: TableOptions,
    implementation: str | None,
    claims: dict[str, Any],
) -> None:
    """Check that native code, or yours, selects as the original tools do, on generated inputs or on a file."""
    from fsparity.api.doors import LITERAL, PLAIN
    from fsparity.files.text.lines import ending
    from fsparity.parity.case import Typing
    from fsparity.parity.checks import check_file, check_generated, start_result
    from fsparity.parity.results import passed_together

    typed = weka_setting(weka_evaluator, weka_search, bool(method), as_typed=False)
    if typed and settings:
        raise InputError("--set would change what the --weka options say. Put the option into the string.")
    if implementation is not None and (len(method) + bool(typed) != 1 or deep or vary or cv):
        raise InputError("--implementation takes one --method, and no --deep, --vary or --cv. Change them.")
    if implementation and click.get_current_context().get_parameter_source("backend") == ParameterSource.DEFAULT:
        backend = "auto"
    methods = (
        [typed[0]] if typed else [find_method(name) for name in dict.fromkeys(method or [])] or _served_by(backend)
    )
    params = {each.id: typed[1] if typed else each.parse(settings or []) for each in methods}
    strings = (weka_evaluator, weka_search) if typed else None
    if file is not None and (examples is not None or deep or vary):
        raise InputError("--examples, --deep and --vary are for generated inputs. Leave out either them or the file.")
    if cv is not None and (file is None or ending(file) != ".arff"):
        raise InputError(_CV_NEEDS_ARFF)
    if junit is not None and not junit.parent.is_dir():
        raise InputError(f"The folder {junit.parent} does not exist. Create it, or give --junit another path.")
    # Weka's own strings and folds, and another's implementation, are compared with Weka's very answer.
    door = LITERAL if as_original or typed or cv or implementation else PLAIN
    for each in methods:
        each.resolve(params[each.id])  # a mistake should not wait for a large file to be read
    table = None if file is None else reading.read(file, door is LITERAL)
    table = table and (table.with_unlabelled or table).dense().labelled()
    if implementation is not None:
        (only,) = methods
        with showing_progress():
            checked = implementation_options.check(
                implementation, only.id, table or examples, params=params[only.id], backend=backend, seed=seed, **claims
            )
        return _finish([checked], checked.passed, as_json, junit, lambda: _print_report(checked))
    if not (method or typed):
        target_type = table.target_type if table else reading.given.get("target_type")
        methods = _affordable(_taking(methods, params, target_type, table), table)
    own_file = _for_weka_to_read(file, table, reading) if file and table else None
    if cv is not None and own_file is None:
        raise InputError(_CV_NEEDS_ARFF)
    with showing_progress():
        for each in methods:  # a missing tool should stop the run now, not after the other methods
            start_result(each, backend, each.resolve(params[each.id]))
        if table is None:
            options: dict[str, Any] = {"backend": backend, "seed": seed, "deep": deep, "save_to": save_to, "vary": vary}
            options |= {"target_type": reading.given.get("target_type", "auto"), "weka_strings": strings}
            options |= {"as_original": door is LITERAL}
            results = [
                check_generated(each.id, examples, params=params[each.id] or None, **options) for each in methods
            ]
        else:
            typing = Typing(weka_evaluator, weka_search, folds=cv)
            results = [
                check_file(
                    door,
                    table,
                    own_file,
                    each,
                    within(table, params[each.id]) if typed else params[each.id],
                    backend,
                    typing,
                    save_to,
                )
                for each in methods
            ]
    passed = all(result.passed for result in results) if table is None else passed_together(results)
    return _finish(results, passed, as_json, junit, lambda: _print_results(results, passed))


def _finish(
    results: Sequence["MethodParity"], passed: bool, as_json: bool, junit: Path | None, show: Callable[[], None]
) -> None:
    from fsparity.parity.junit import write_junit

    if as_json:
        print_json({"passed": passed, "methods": [result.to_json() for result in results]})
    else:
        show()
    if junit is not None:
        write_junit(results, junit, tolerate_refusals=passed)
    if not passed:
        sys.exit(1)


def _served_by(backend: str) -> list[Method]:
    tool = "octave" if backend == "matlab" else backend
    return [each for each in METHODS.values() if each.original == tool] or list(METHODS.values())


def _taking(
    methods: list[Method], params: dict[str, Params], target_type: str | None, table: "Table | None"
) -> list[Method]:
    if table is not None and (abs(table.values) == math.inf).any():
        methods = [each for each in methods if each.numbers(params[each.id] | {"target_type": target_type}) == "any"]
    if target_type != "numeric":
        return methods
    return [each for each in methods if "numeric" in each.targets(each.resolve(params[each.id]))]


def _for_weka_to_read(file: Path, table: "Table", reading: TableOptions) -> Path | None:
    """The file, if Weka's own loader can make the same table of it."""
    if table.arff is None:
        return None
    if reading.given.keys() <= {"target"}:
        return file
    err.print("Note: Weka cannot apply these options for reading, so it is given the table as fsparity read it.")
    return None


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
        out.print(
            "Parity FAILED: " + ("the backends differ." if mismatched else "over 10% of the inputs were refused.")
        )
