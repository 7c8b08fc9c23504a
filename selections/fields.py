"""This module holds what a fit found, as plain data. `Selection` adds the ways to show and save it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from fsparity.plumbing.arrays import Floats, Indices
from fsparity.tabular.mend import Mend
from fsparity.tabular.table import Header


class Step(NamedTuple):
    """A step is one change in the best subset that a search has found. The first step adds the starting subset.

    Attributes
    ----------
    merit : float
        The evaluator's merit of the subset after the change. For INTERACT, its consistency.
    size : int
        The number of features after the change.
    added, removed : tuple of int
        The columns that changed.
    """

    merit: float
    size: int
    added: tuple[int, ...]
    removed: tuple[int, ...]


@dataclass(frozen=True, eq=False, repr=False)
class SelectionFields:
    """This class holds the fields of a `Selection`, whose docstring describes each."""

    subset: Indices | None = None
    ranking: Indices | None = None
    scores: Floats | None = None
    merit: float | None = None
    order: Indices | None = None
    seconds: float = 0.0
    startup_seconds: float = 0.0
    transfer_seconds: float = 0.0
    dropped_rows: int = 0
    method: str = ""
    backend: str = ""
    search_merit: float | None = None
    path: tuple[Step, ...] | None = None
    criterion: Floats | None = None
    relevance: Floats | None = None
    redundancy: Floats | None = None
    params: Mapping[str, Any] | None = None
    header: Header | None = None
    mended: tuple[Mend, ...] = ()
    filler: Indices | None = None

    def _replace(self, **fields: Any) -> Self:
        """Do what `dataclasses.replace` does, in a tenth of its time, which shows in a small fit."""
        copy = object.__new__(type(self))
        copy.__dict__.update(self.__dict__, **fields)
        return copy

    @property
    def columns(self) -> Indices:
        """Return the subset or the ranking, whichever the method gives."""
        columns = self.ranking if self.subset is None else self.subset
        assert columns is not None
        return columns

    @property
    def names(self) -> list[str]:
        """Return the chosen features' names, in the order of `columns`. An array's are x0, x1 and so on."""
        return self.names_of(self.columns.tolist())

    def names_of(self, columns: Iterable[int]) -> list[str]:
        """Return the names of any columns, such as those of a `Step`."""
        return (self.header or Header(0, None, {}, "", ())).names_of(columns)

    def places(self, n_features: int) -> Floats:
        """Return a ranking as scores: `n_features` for the best, one less for each next, and 0 for unranked columns."""
        places = np.zeros(n_features)
        np.maximum.at(places, self.columns, n_features - np.arange(len(self.columns)))
        return places
