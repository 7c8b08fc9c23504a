"""Holds what `evaluate` found, as plain data. `Evaluation` adds the ways to show and save it."""

from dataclasses import dataclass
from typing import NamedTuple

from fsparity.measures.scalars import Estimate
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.selections.selection import Selection


@dataclass(frozen=True, eq=False)
class MethodEvaluation:
    """This is one method's part of an `Evaluation`.

    Attributes
    ----------
    name : str
        The method's id, with its parameters if it was given twice.
    selection : Selection
        Made on all rows. A ranking is cut to the recommended size.
    score, standard_error : float
        Its score had it been the only method. The best of several such scores is flattered.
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
    size_range : (int, int)
        The fewest and the most features that score within two standard errors of the curve's best, and so cannot be
        told apart. For a subset method, the range of the sizes that it chose.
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
    size_range: tuple[int, int] | None = None


class OnTestRows(NamedTuple):
    """These figures come from rows that the user kept aside. Their names mean what they do in `Evaluation`."""

    score: float
    standard_error: float
    all_features: float
    all_features_error: float
    chance: float
    n_rows: int
    n_copies: int
    """This many further test rows were not scored, because they are copies of training rows."""


@dataclass(frozen=True, eq=False, repr=False)
class EvaluationFields:
    """These are the fields of an `Evaluation`, whose docstring describes each."""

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
    n_copies: int = 0
    in_time_order: bool = False
    cv_score: float | None = None
    cv_error: float | None = None
    test: OnTestRows | None = None

    @property
    def selection(self) -> Selection:
        """Return the best method's selection, which was made on all rows."""
        return self.best.selection

    @property
    def selected(self) -> list[str]:
        """Return the names of the features to keep."""
        return self.selection.names

    @property
    def fused_ranking(self) -> list[str]:
        """Return the names of all features, in the order of `fused_rank`."""
        return self.selection.names_of(self.fused_rank.argsort(kind="stable").tolist())
