"""`fsparity parity`: compares the native methods with the original tools."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from fsparity.cli.console import err, out, print_json, print_table, printable, showing_progress
from fsparity.cli.table_options import FILE_HELP, TableOptions, with_table_options
from fsparity.core.catalogue import METHODS, find_method
from fsparity.core.errors import InputError
from fsparity.core.model.method import Method
from fsparity.core.provenance import EVIDENCE_MEANING

if TYPE_CHECKING:
    from fsparity.core.table import Table
    from fsparity.parity.results import MethodParity

_MOST_CELLS_FOR_LEARNERS = 10_000


@with_table_options
def parity(
    file: Annotated[Path | None, Argument(help=f"{FILE_HELP} Without one, inputs are generated.")] = None,
    method: Annotated[list[str] | None, Option(metavar="ID", help="Only this method. Repeatable.")] = None,
    examples: Annotated[
        int | None, Option(metavar="N", help="Distinct inputs for each method. Default: 200 for a filter, else 30.")
    ] = None,
    backend: Annotated[str, Option(metavar="B", help="What to compare native with.")] = "original",
    settings: Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="Fix a parameter.")] = None,
    seed: Annotated[int, Option(help="Another seed gives other inputs.")] = 0,
    deep: Annotated[bool, Option("--deep", help="Add inputs of up to 16,384 rows or 2,000 columns.")] = False,
    save_to: Annotated[Path, Option(metavar="DIR", help="Where mismatches are saved.")] = Path("parity-mismatches"),
    junit: Annotated[Path | None, Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the results as JSON.")] = False,
    *,
    reading: TableOptions,
) -> None:
    """Check that native and the original tools select the same features, on generated inputs or on a file."""
    from fsparity.parity.checks import check_generated, check_table, start_result
    from fsparity.parity.junit import write_junit
    from fsparity.parity.results import passed_together

    methods = [find_method(name) for name in dict.fromkeys(method)] if method else _served_by(backend)
    params = {each.id: each.parse(settings or []) for each in methods}
    if file is not None and (examples is not None or deep):
        raise InputError("--examples and --deep are for generated inputs. Leave out either them or the file.")
    if junit is not None and not junit.parent.is_dir():
        raise InputError(f"The folder {junit.parent} does not exist. Create it, or give --junit another path.")
    table = None if file is None else reading.read(file)
    if table is not None and not method:
        methods = _affordable(methods, table)
    with showing_progress():
        for each in methods:  # a missing tool should stop the run now, not after the other methods
            start_result(each, backend, each.resolve(params[each.id]))
        results = [
            check_generated(
                each.id,
                examples,
                backend=backend,
                params=params[each.id] or None,
                seed=seed,
                deep=deep,
                save_to=save_to,
            )
            if table is None
            else check_table(table, method=each.id, backend=backend, save_to=save_to, **params[each.id])
            for each in methods
        ]
    passed = all(result.passed for result in results) if table is None else passed_together(results)
    if as_json:
        print_json({"passed": passed, "methods": [result.to_json() for result in results]})
    else:
        _print_results(results, passed)
    if junit is not None:
        write_junit(results, junit, tolerate_refusals=passed)
    if not passed:
        raise typer.Exit(1)


def _served_by(backend: str) -> list[Method]:
    tool = "octave" if backend == "matlab" else backend
    return [each for each in METHODS.values() if each.original == tool] or list(METHODS.values())


def _affordable(methods: list[Method], table: "Table") -> list[Method]:
    slow = [each.id for each in methods if each.cost.original_is_slow]
    if table.values.size <= _MOST_CELLS_FOR_LEARNERS or not slow:
        return methods
    err.print(f"Left out, as Weka may need hours for a table this large: {', '.join(slow)}. Name them with --method.")
    return [each for each in methods if each.id not in slow]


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
