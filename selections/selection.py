"""`Selection` is the result of one fit."""

import os
from typing import Any

from fsparity.selections.fields import SelectionFields
from fsparity.selections.listing import as_html, as_text, fields_of
from fsparity.selections.saved import as_json, write_json


class Selection(SelectionFields):
    """A selection holds what a method chose. Columns count from 0, and a field that the method does not give is None.

    Attributes
    ----------
    subset : int array
        The chosen columns, ascending, of a subset method.
    ranking : int array
        The columns, best first, of a ranker.
    scores : float array of shape (n_features,)
        In column order. For either FCBF, each feature's relevance. None for mRMR and the other subset methods.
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
        give the first two. FEAST gives `criterion`, which holds its scores, on every backend.
    seconds : float
        The time of the fit alone.
    startup_seconds, transfer_seconds : float
        The time to start a tool or compile kernels, if this fit had to, and the time to move data to and from a tool.
    dropped_rows : int
        Rows left out for lack of a label.
    method, backend : str
        The method's id and the backend's name.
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

    def to_frame(self) -> Any:
        """Return the chosen features as a table, in the order of `columns`.

        Returns
        -------
        pandas.DataFrame
            With the columns `index` and `feature`, and whichever of `rank`, `score`, `criterion`, `relevance` and
            `redundancy` the method gives.
        """
        import pandas as pd

        return pd.DataFrame(fields_of(self))

    def plot(self, top: int = 30, ax: Any = None) -> Any:
        """Draw the scores as bars, mRMR's criterion at each step, or the merit along a search's path.

        Parameters
        ----------
        top : int
            The most features to show.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. By default, a new figure is made.

        Returns
        -------
        matplotlib.axes.Axes
        """
        from fsparity.selections.drawing import draw

        return draw(self, top, ax)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the JSON that `fsparity select --json` prints, for `apply` to read.

        Parameters
        ----------
        path : str or path
            The file is replaced whole or not at all.
        """
        write_json(as_json(self), path)

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)
