"""`fsparity doctor` says which backends work, and how to get the others."""

from dataclasses import asdict
from importlib.util import find_spec

import click

from fsparity.catalogue import METHODS
from fsparity.cli.console import out, print_json, print_table, showing_progress
from fsparity.plumbing.errors import BackendUnavailableError
from fsparity.plumbing.messages import printable


@click.command()
@click.option("--install", is_flag=True, help="Compile every kernel, fetch Weka's add-ons and build its bridge now.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def doctor(install: bool, as_json: bool) -> None:
    """Show which backends work, their versions, and how to get the missing ones."""
    from fsparity.bridge.health import check_backends

    with showing_progress():
        if install:
            _compile_kernels()
        statuses = check_backends(install=install)
    broken = [status for status in statuses if status.problem is not None]
    if as_json:
        print_json({"backends": [asdict(status) | {"works": status.works} for status in statuses]})
    else:
        print_table(
            ("backend", "status", "version", "evidence", "methods"),
            (
                (
                    status.backend,
                    "works" if status.works else "unavailable",
                    status.version or "",
                    status.evidence or "",
                    "all" if len(status.methods) == len(METHODS) else ", ".join(status.methods),
                )
                for status in statuses
            ),
        )
        for status in broken:
            out.print(f"\n{status.backend}: {printable(status.problem)}")
    wants_weka = install and find_spec("weka") is not None  # an image without that extra needs only the kernels
    if wants_weka and (weka := next((status for status in broken if status.backend == "weka"), None)):
        raise BackendUnavailableError(weka.problem)


def _compile_kernels() -> None:
    from fsparity.api.ahead import compile_everything
    from fsparity.measures.distances import kendall_distance
    from fsparity.native.runtime.jit import numba_works

    if numba_works():
        compile_everything()
        kendall_distance(range(1000), range(1000))
