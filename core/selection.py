"""The result of one fit."""

from dataclasses import dataclass

import numpy as np

from fsparity.core.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Selection:
    """What a method chose. Columns count from 0."""

    subset: Indices | None = None
    """The chosen columns, ascending; None for a ranker."""
    ranking: Indices | None = None
    """Columns, best first; None for a subset method."""
    scores: Floats | None = None
    """One score a column, in column order, where the method has them."""
    merit: float | None = None
    """The evaluator's merit of `subset`, where a search found it."""
    order: Indices | None = None
    """`subset` in the order in which FCBF or INTERACT reports it."""
    seconds: float = 0.0
    """The fit alone."""
    startup_seconds: float = 0.0
    """Starting a tool or compiling kernels, if this fit had to."""
    transfer_seconds: float = 0.0
    """Moving the table to a tool and the result back."""
    dropped_rows: int = 0
    """Rows left out for lack of a label."""
    method: str = ""
    backend: str = ""
    search_merit: float | None = None
    """The merit of the subset that the search found, which Weka prints. It differs from `merit` where CFS then adds
    locally predictive features."""

    @property
    def columns(self) -> Indices:
        """The subset or the ranking, whichever the method gives."""
        columns = self.ranking if self.subset is None else self.subset
        assert columns is not None
        return columns

    def places(self, n_features: int) -> Floats:
        """A ranking as scores: `n_features` for the best, one less for each next, and 0 for columns beyond its end."""
        places = np.zeros(n_features)
        places[self.columns] = n_features - np.arange(len(self.columns))
        return places
