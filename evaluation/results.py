"""Defines what `evaluate` returns."""

import os
from pathlib import Path
from typing import Any

from fsparity.evaluation.fields import EvaluationFields
from fsparity.evaluation.summary import as_html, with_mending
from fsparity.evaluation.tables import as_json, feature_fields, fused_fields
from fsparity.selections.saved import write_json


class Evaluation(EvaluationFields):
    """An evaluation says which features to keep, and how well they predict.

    Attributes
    ----------
    score, standard_error : float
        The score to report, which is higher for better. Neither the features, nor their number, nor the method was
        chosen with the rows that it is scored on. These are the test rows if any were given.
    cv_score, cv_error : float
        The same from nested cross-validation alone.
    test : named tuple
        The `score`, `standard_error`, `all_features`, `chance` and `n_rows` of the test rows, or None.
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
        The names of the measure and of the model.
    positive_class : str
        Of two classes, the one that a scoring such as f1 counts. Otherwise None.
    folds, repeats, seed, n_rows, n_groups : int
        How the labelled rows were split. Without groups, `n_groups` is None.
    n_copies : int
        The rows that are a copy of an earlier row, and were kept on its side of every split.
    in_time_order : bool
        Whether each fold trained only on earlier rows.
    """

    def to_frame(self) -> Any:
        """Return a table of every feature, the best first.

        Returns
        -------
        pandas.DataFrame
            For one method: whether each is kept, its frequency and its mean rank. For several: its fused rank, and its
            frequency under each.
        """
        import pandas as pd

        return pd.DataFrame(fused_fields(self) if len(self.methods) > 1 else feature_fields(self.best))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the JSON that `fsparity evaluate --json` prints, for `apply` to read.

        Parameters
        ----------
        path : str or path
            The file is replaced whole or not at all.
        """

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
            The path of the page.
        """
        from fsparity.evaluation.page import write_report

        return write_report(self, Path(folder).expanduser())

    def __repr__(self) -> str:

        return "\n".join(with_mending(self))

    def _repr_html_(self) -> str:

        return as_html(self)
