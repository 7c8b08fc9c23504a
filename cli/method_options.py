"""The two ways to name a method on the command line, by its id or by Weka's strings, and how much to print."""

from collections.abc import Callable

import click

from fsparity.catalogue import find_method
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.errors import InputError


def with_weka_options(command: Callable[..., None]) -> Callable[..., None]:
    copied = "as Weka's Explorer copies it."
    click.option("--weka-search", metavar="TEXT", help=f"The search, {copied}")(command)
    return click.option("--weka-evaluator", metavar="TEXT", help=f"Instead of --method: the evaluator, {copied}")(
        command
    )


as_original_option = click.option(
    "--as-original", is_flag=True, help="Mend nothing, and give the original tool's very answer, quirks included."
)


def weka_setting(
    evaluator: str | None, search: str | None, names_method: bool, as_typed: bool
) -> tuple[Method, Params] | None:
    """The method and the parameters that the strings change, if any were given.

    With `as_typed`, a scheme that has no native twin is kept for Weka.
    """
    if evaluator is None and search is None:
        return None
    if names_method:
        raise InputError("--method and the --weka options both name a method. Give one or the other.")
    from fsparity.weka_syntax.reading import for_weka_itself, from_weka

    method_id, given = (for_weka_itself if as_typed else from_weka)(evaluator, search)
    return find_method(method_id), given


def with_length_options(default: int) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def added(command: Callable[..., None]) -> Callable[..., None]:
        click.option("--all", "shows_all", is_flag=True, help="Print every feature.")(command)
        help_text = "Print this many features. It does not change the selection."
        return click.option("--show", default=default, type=click.IntRange(1), metavar="N", help=help_text)(command)

    return added
