"""This module registers the commands, and turns an error into one line and an exit status."""

import gc
import io
import os
import signal
import sys
import warnings
from importlib import import_module

import click

from fsparity.cli.console import err
from fsparity.plumbing.errors import BackendError, BackendUnavailableError, FsparityError, RefusedError
from fsparity.plumbing.messages import printable
from fsparity.plumbing.suggest import choose_from
from fsparity.plumbing.version import __version__

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
_BY_SIGNAL = 128

_COMMANDS = ["select", "evaluate", "apply", "compare", "parity", "time", "study", "report", "diff", "doctor", "weka"]
_SHORT_LIVED = {"select", "apply", "weka"}


class _Commands(click.Group):
    """This group imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            ctx.fail(f"No such command {cmd_name!r}. {choose_from(cmd_name, _COMMANDS)}")
        command: click.Command = getattr(import_module(f"fsparity.cli.commands.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)


@click.group(cls=_Commands, context_settings={"show_default": True, "max_content_width": 120})
@click.version_option(__version__, message="fsparity %(version)s", help="Print the version.")
def app() -> None:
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
        _fail("Out of memory. Give fsparity select a --memory-limit, or use fewer rows or columns.", FAILED)
    except OSError as error:
        _fail(f"{error}. Check the path, its permissions and the free space.", BAD_INPUT)


def _end(number: int, _frame: object) -> None:
    """Unwind as Ctrl-C does, which removes partial and temporary files."""
    sys.exit(_BY_SIGNAL + number)


def run() -> None:
    """Run `main` as a process of its own, without the start-up work that would outlast a small selection."""
    if _SHORT_LIVED.intersection(sys.argv[1:2]):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # their fits have no use for its threads
        gc.set_threshold(100_000)  # importing makes many objects, and no garbage
    for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(ending) == signal.SIG_DFL:  # under nohup, SIGHUP stays ignored
            signal.signal(ending, _end)
    try:
        main()
    finally:
        gc.freeze()  # or Python would walk through them all as it exits
