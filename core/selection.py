"""The result of one fit."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fsparity.core.arrays import Floats, Indices
from fsparity.core.mend import Mend
from fsparity.core.table import Header


class Step(NamedTuple):
    """A change of the best subset that a search has found. The first step adds the subset that it starts from.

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
class Selection:
    """What a method chose. Columns count from 0, and a field that the method does not give is None.

    Attributes
    ----------
    subset : int array
        The chosen columns, ascending, of a subset method.
    ranking : int array
        The columns, best first, of a ranker.
    scores : float array of shape (n_features,)
        In column order. For FCBF, each feature's relevance. None for mRMR and the other subset methods.
    merit : float
        The evaluator's merit of `subset`, for CFS, Consistency and the wrappers.
    search_merit : float
        The merit of the subset that the search found, which Weka prints. It differs from `merit` where CFS then adds
        locally predictive features.
    order : int array
        `subset` in the order in which FCBF or INTERACT reports it.
    path : tuple of Step
        The merit after each step of a native search through subsets.
    criterion, relevance, redundancy : float array
        Of native mRMR, in the order of `ranking`: what each feature won its step with, its information with the class,
        and its mean information with those before it, in bits. The first and last are NaN beyond the pool. JMI and CMIM
        give the first two.
    seconds : float
        The fit alone.
    startup_seconds, transfer_seconds : float
        Starting a tool or compiling kernels, if this fit had to; moving the table to a tool and the result back.
    dropped_rows : int
        Rows left out for lack of a label.
    method, backend : str
        What ran.
    params : dict
        Every parameter of the method, defaults included.
    mended : tuple of Mend
        What the plain door changed in the table: for each change, the `rule` and the `columns`. A column that it left
        out is never chosen, and its score is NaN.
    filler : int array
        The columns of `ranking` for which the table holds no evidence. They are there only to make up the number.
        The literal door gives None.

    Examples
    --------
    >>> import fsparity
    >>> fsparity.select([["a", "u"], ["b", "u"], ["a", "v"], ["b", "v"]], [0, 0, 1, 1], "infogain").names
    ['x1', 'x0']
    """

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

    @property
    def columns(self) -> Indices:
        """The subset or the ranking, whichever the method gives."""
        columns = self.ranking if self.subset is None else self.subset
        assert columns is not None
        return columns

    @property
    def names(self) -> list[str]:
        """The chosen features, in the order of `columns`. Those of an array are called x0, x1 and so on."""
        return self.names_of(self.columns.tolist())

    def names_of(self, columns: Iterable[int]) -> list[str]:
        """The names of any columns, such as those of a `Step`."""
        return (self.header or Header(0, None, {}, "", ())).names_of(columns)

    def places(self, n_features: int) -> Floats:
        """A ranking as scores: `n_features` for the best, one less for each next, and 0 for columns beyond its end."""
        places = np.zeros(n_features)
        places[self.columns] = n_features - np.arange(len(self.columns))
        return places

    def to_frame(self) -> Any:
        """The chosen features as a table, in the order of `columns`.

        Returns
        -------
        pandas.DataFrame
            With the columns `index` and `feature`, and whichever of `rank`, `score`, `criterion`, `relevance` and
            `redundancy` the method gives.
        """
        import pandas as pd

        from fsparity.core.results.listing import fields_of

        return pd.DataFrame(fields_of(self))

    def plot(self, top: int = 30, ax: Any = None) -> Any:
        """Draw the scores as bars, mRMR's criterion at each step, or the merit along a search's path.

        Parameters
        ----------
        top : int
            The most features to show.
        ax : matplotlib.axes.Axes, optional
            By default, those of a new figure.

        Returns
        -------
        matplotlib.axes.Axes
        """
        from fsparity.core.results.drawing import draw

        return draw(self, top, ax)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the JSON that `fsparity select --json` prints, for `apply` to read.

        Parameters
        ----------
        path : str or path
            The file is replaced whole or not at all.
        """
        from fsparity.core.results.saved import as_json, write_json

        write_json(as_json(self), path)

    def __repr__(self) -> str:
        from fsparity.core.results.listing import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from fsparity.core.results.listing import as_html

        return as_html(self)
