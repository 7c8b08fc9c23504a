"""Defines the options that several commands share: how a method is named and set, and how much is printed."""

from collections.abc import Sequence
from dataclasses import dataclass

import click

from fsparity.catalogue import BACKENDS, find_method
from fsparity.cli.option_groups import option
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.errors import InputError

BACKEND_HELP = f"One of {', '.join(BACKENDS)}. With ID=, for that method alone. Repeatable."
_SHOW_HELP = "Print this many features. It does not change the selection."


def backends_of(assignments: Sequence[str], default: str = "native") -> dict[str, str]:
    """Read the values of a repeatable `--backend [ID=]NAME`. A bare name is for all other methods."""
    backends = {"*": default}
    for assignment in assignments:
        method_id, _, name = assignment.rpartition("=")
        backends[find_method(method_id.strip()).id if method_id else "*"] = name.strip()
    return backends


def assigned(
    settings: list[tuple[Method, Params]], assignments: Sequence[str]
) -> tuple[list[tuple[Method, Params]], Params]:
    """Give each assignment to the methods that have its parameter. Return them, and all the assigned values."""
    shared: Params = {}
    for assignment in assignments:
        name = assignment.partition("=")[0].strip().replace("-", "_")
        for method, given in [setting for setting in settings if name in setting[0].defaults] or settings:
            given |= method.parse([assignment])
            shared[name] = given[name]
    return [(method, method.resolve(given)) for method, given in settings], shared


@dataclass(frozen=True)
class MethodOptions:
    """A method is named either by `--method`, which each command defines, or by Weka's own strings."""

    assignments: tuple[str, ...] = option(
        "--set", multiple=True, metavar="NAME=VALUE", help="Set a parameter of the method. Repeatable."
    )
    weka_evaluator: str | None = option(
        "--weka-evaluator", metavar="TEXT", help="Instead of --method: the evaluator, as Weka's Explorer copies it."
    )
    weka_search: str | None = option("--weka-search", metavar="TEXT", help="The search, as Weka's Explorer copies it.")
    as_original: bool = option(
        "--as-original", is_flag=True, help="Mend nothing, and give the original tool's very answer, quirks included."
    )

    def weka_setting(self, names_method: bool, as_typed: bool) -> tuple[Method, Params] | None:
        """Return the method that Weka's strings name and the parameters that they change, or None without strings.

        With `as_typed`, a scheme that has no native twin is accepted too, for Weka itself to run.
        """
        if self.weka_evaluator is None and self.weka_search is None:
            return None
        if names_method:
            raise InputError("--method and the --weka options both name a method. Give one or the other.")
        from fsparity.weka_syntax.reading import for_weka_itself, from_weka

        method_id, given = (for_weka_itself if as_typed else from_weka)(self.weka_evaluator, self.weka_search)
        return find_method(method_id), given


@dataclass(frozen=True)
class Printing:
    as_json: bool = option("--json", is_flag=True, help="Print the whole result as JSON, which apply reads.")
    show: int = option("--show", default=50, type=click.IntRange(1), metavar="N", help=_SHOW_HELP)
    shows_all: bool = option("--all", is_flag=True, help="Print every feature.")

    @property
    def most(self) -> int | None:
        """Return how many features to print, or None for all of them."""
        return None if self.shows_all else self.show


@dataclass(frozen=True)
class ShortPrinting(Printing):
    show: int = option("--show", default=20, type=click.IntRange(1), metavar="N", help=_SHOW_HELP)
