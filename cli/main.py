"""The `fsparity` command: registers the subcommands and turns errors into one line and an exit status."""

import io
import sys
import warnings
from typing import Annotated

import typer

from fsparity.cli.commands.compare import compare
from fsparity.cli.commands.diff import diff
from fsparity.cli.commands.doctor import doctor
from fsparity.cli.commands.parity import parity
from fsparity.cli.commands.report import report
from fsparity.cli.commands.select import select
from fsparity.cli.commands.study import study
from fsparity.cli.commands.weka import TAKES_WEKAS_WORDS, weka
from fsparity.cli.console import err, out, printable
from fsparity.core.errors import BackendError, BackendUnavailableError, FsparityError, RefusedError
from fsparity.core.version import __version__

FAILED, BAD_INPUT = 1, 2

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for _command in (select, compare, parity, study, report, diff, doctor):
    app.command()(_command)
app.command(context_settings=TAKES_WEKAS_WORDS)(weka)


def _print_version(asked: bool) -> None:
    if asked:
        out.print(f"fsparity {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Classic feature selection with the same selections as Weka and the MATLAB originals."""


def _print_warning(message: Warning | str, *_details: object, **_more: object) -> None:
    err.print(f"Warning: {printable(message)}")


def _fail(message: object, status: int) -> None:
    err.print(f"Error: {printable(message)}")
    sys.exit(status)


def main() -> None:
    warnings.showwarning = _print_warning
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a column's name may not fit the terminal's encoding
    try:
        app(prog_name="fsparity")
    except (BackendUnavailableError, RefusedError) as error:
        _fail(error, BAD_INPUT)
    except BackendError as error:
        _fail(error, FAILED)
    except FsparityError as error:
        _fail(error, BAD_INPUT)
    except MemoryError:
        _fail("Out of memory. Use fewer rows or columns, or a machine with more memory.", FAILED)
    except OSError as error:
        _fail(f"{error}. Check the path, its permissions and the free space.", BAD_INPUT)
