"""What `evaluate` returns."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fsparity.core.arrays import Floats, Indices
from fsparity.core.selection import Selection
from fsparity.study.measures import Estimate


@dataclass(frozen=True, eq=False)
class MethodEvaluation:
    """One method's part of an `Evaluation`.

    Attributes
    ----------
    name : str
        The method's id, with its parameters if it was given twice.
    selection : Selection
        Made on all rows. A ranking is cut to the recommended size.
    score, standard_error : float
        What to expect on new rows. The size was chosen without the rows that it is scored on.
    sizes : int array
        The numbers of features that were tried. Empty if the method chooses that itself.
    curve, curve_error : float array
        The score at each size, and its standard error. The best of these is flattered by being the best.
    mean_size : float
        The number of features kept, over the folds.
    frequency : float array of shape (n_features,)
        The share of folds that kept each feature.
    mean_rank : float array of shape (n_features,)
        From 1, over the folds. None for a subset method.
    consensus : list of str
        The features that more than half of the folds kept, the commonest first.
    stability : Estimate
        Nogueira's index, as `value`, with its 95% interval from `low` to `high`. It is 1 if every fold keeps the same
        features, 0 by chance, and NaN if they keep all or none. Folds overlap, so fresh tables would agree less.
    """

    name: str
    selection: Selection
    score: float
    standard_error: float
    sizes: Indices
    curve: Floats
    curve_error: Floats
    mean_size: float
    frequency: Floats
    mean_rank: Floats | None
    consensus: list[str]
    stability: Estimate


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """How many features to keep, which, and how well they predict.

    Attributes
    ----------
    score, standard_error : float
        What to expect on new rows, higher for better. Neither the features, nor their number, nor the method was chosen
        with the rows that it is scored on.
    all_features, all_features_error : float
        The same model's score without selection, and its standard error.
    chance : float
        The score of always guessing the commonest class, or the mean.
    methods : tuple of MethodEvaluation
        In the order given.
    best : MethodEvaluation
        Of those within one standard error of the best, the one with the fewest features.
    overlap : int array of shape (n_methods, n_methods)
        How many selected features each pair of methods shares.
    fused_rank : float array of shape (n_features,)
        The geometric mean of each feature's rank over methods and folds.
    scoring, model : str
        Their names.
    positive_class : str
        Of two classes, the one that a scoring such as f1 counts. Otherwise None.
    folds, repeats, seed, n_rows, n_groups : int
        How the labelled rows were split. Without groups, `n_groups` is None.
    """

    score: float
    standard_error: float
    all_features: float
    all_features_error: float
    chance: float
    methods: tuple[MethodEvaluation, ...]
    best: MethodEvaluation
    overlap: Indices
    fused_rank: Floats
    scoring: str
    model: str
    positive_class: str | None
    folds: int
    repeats: int
    seed: int
    n_rows: int
    n_groups: int | None

    @property
    def selection(self) -> Selection:
        """The best method's, made on all rows."""
        return self.best.selection

    @property
    def selected(self) -> list[str]:
        """The names of the features to keep."""
        return self.selection.names

    @property
    def fused_ranking(self) -> list[str]:
        """The names of all features, by `fused_rank`."""
        return self.selection.names_of(self.fused_rank.argsort(kind="stable").tolist())

    def to_frame(self) -> Any:
        """Every feature as a table, the best first.

        Returns
        -------
        pandas.DataFrame
            For one method: whether each is kept, its frequency and its mean rank. For several: its fused rank, and its
            frequency under each.
        """
        import pandas as pd

        from fsparity.study.evaluation.tables import feature_fields, fused_fields

        return pd.DataFrame(fused_fields(self) if len(self.methods) > 1 else feature_fields(self.best))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the JSON that `fsparity evaluate --json` prints, for `apply` to read.

        Parameters
        ----------
        path : str or path
            The file is replaced whole or not at all.
        """
        from fsparity.core.results.saved import write_json
        from fsparity.study.evaluation.tables import as_json

        write_json(as_json(self), path)

    def write_report(self, folder: str | os.PathLike[str]) -> Path:
        """Write one page that opens offline, with its figures, its tables as CSV and LaTeX, and evaluation.json.

        Parameters
        ----------
        folder : str or path
            It is made if need be. An earlier evaluation there is replaced.

        Returns
        -------
        pathlib.Path
            That of the page.
        """
        from fsparity.study.evaluation.page import write_report

        return write_report(self, Path(folder).expanduser())

    def __repr__(self) -> str:
        from fsparity.study.evaluation.summary import with_mending

        return "\n".join(with_mending(self))

    def _repr_html_(self) -> str:
        from fsparity.study.evaluation.summary import as_html

        return as_html(self)
