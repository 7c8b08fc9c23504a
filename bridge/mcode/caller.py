"""A `Caller` knows how one method's .m code is found and called, and what it returns."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from fsparity.bridge.environment import named_path
from fsparity.bridge.fitted import checked_columns
from fsparity.bridge.mcode.service import Call
from fsparity.fitting.implementation import Reach
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.arrays import Array, Floats
from fsparity.plumbing.errors import BackendError, BackendUnavailableError
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table


class Compiler(NamedTuple):
    """A `Compiler` is an interpreter in its role of building MEX files."""

    version: Callable[[], str]
    run: Callable[[list[Path]], object] | None
    """This runs each script in its own folder. It is None if nothing may be built now."""


class Authors(NamedTuple):
    """`Authors` is a folder of the authors' own code, ready to run."""

    folder: Path
    version: str | None = None


class Caller(ABC):
    authors_functions: tuple[str, ...] = ()
    """The folder of the authors' code must hold at least one of these."""
    authors_reach = Reach()

    def authors(self, method: Method, compiler: Compiler) -> Authors | None:
        """Return the authors' code, or None if ours runs in its place."""
        folder = named_path(method.authors_variable) if method.authors_variable else None
        if folder is None:
            return None
        require_any(self.authors_functions, folder, method)
        return Authors(folder)

    def trial(self, authors: Path) -> Call | None:
        """Return a call whose warm-up shows that the authors' code works."""
        return None

    @abstractmethod
    def call(self, table: Table, method: Method, params: Params, authors: Path | None) -> Call: ...

    def values(self, table: Table) -> Array:
        return table.values

    def selection(self, call: Call, outputs: list[Floats], table: Table, params: Params) -> Selection:
        """Read a ranking of the length that was asked for, and any scores by column."""
        columns, *scores = outputs
        if len(columns) != (count := wanted(table, params)):
            raise BackendError(
                f"{call.function} returned {len(columns)} column(s), not {count}. "
                "Check that code, or use backend 'native'."
            )
        ranking = checked_columns(columns - 1, table.n_features, call.function)
        return Selection(ranking=ranking, scores=scores[0] if scores else None)


def wanted(table: Table, params: Params) -> int:
    return int(params["n_features_to_select"] or table.n_features)


def require_any(functions: Iterable[str], folder: Path, method: Method) -> None:
    scripts = [f"{function}.m" for function in functions]
    if not any((folder / script).is_file() for script in scripts):
        raise BackendUnavailableError(
            f"{method.authors_variable} is {str(folder)!r}, which has no {' or '.join(scripts)}. "
            "Name the folder of the authors' scripts, or unset the variable."
        )
