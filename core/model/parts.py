"""Preparations, evaluators, searches, learners and metrics: what is declared about each."""

from dataclasses import dataclass
from typing import Literal, get_args

from fsparity.core.model.parameters import Parameter, Rule
from fsparity.core.model.weka import WekaClass

Family = Literal["filter", "embedded", "wrapper"]
TargetType = Literal["classes", "numeric"]
FeatureKind = Literal["numeric", "nominal", "date"]
Evaluation = Literal["scores", "merits", "uncertainty", "information"]
"""What an evaluator hands a search: a score for each feature, a merit for any subset, or the symmetrical uncertainty
or mutual information of any pair."""
SelectionField = Literal["ranking", "subset", "order", "scores", "merit"]

FEATURE_KINDS: tuple[FeatureKind, ...] = get_args(FeatureKind)


@dataclass(frozen=True, kw_only=True)
class Part:
    id: str
    citation: str
    native: str
    """Its code, as `module:name` below `fsparity.native`. That is imported, and so compiled, on first use."""
    weka: WekaClass | None = None
    parameters: tuple[Parameter, ...] = ()
    rules: tuple[Rule, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Preparation(Part):
    """Recodes a table for an evaluator. Its code is `(table, params, workers) -> the evaluator's input`."""

    for_every_backend: bool = False
    """Whether the original expects its input prepared. The code then gives a `Table`, and every backend gets it."""
    may_collapse: bool = False
    """Whether it can make a numeric column constant."""


@dataclass(frozen=True)
class Accepts:
    """The tables that an evaluator takes."""

    targets: tuple[TargetType, ...] = ("classes",)
    features: tuple[FeatureKind, ...] = FEATURE_KINDS
    missing_values: bool = True
    unlabelled_rows: bool = False
    """If not, they are dropped."""
    sparse: bool = False
    """If not, a sparse table is copied."""


@dataclass(frozen=True, kw_only=True)
class Evaluator(Part):
    """Gives features or subsets their worth. Its code is `(input, params, workers) -> what it gives`.

    One that cross-validates is also passed the code of its `learner` and its `metric`, by those names.
    """

    gives: Evaluation
    family: Family = "filter"
    accepts: Accepts = Accepts()
    preparation: Preparation | None = None
    typical_scores: tuple[float, ...] = ()
    """Thresholds for parity to try."""


@dataclass(frozen=True, kw_only=True)
class Search(Part):
    """Chooses features. Its code is `(what the evaluator gives, table, params, workers) -> Selection`."""

    needs: Evaluation
    fills: tuple[SelectionField, ...]
    authors_variable: str | None = None
    """The environment variable in which a user can name the authors' own code, which we may not distribute."""


@dataclass(frozen=True, kw_only=True)
class Learner(Part):
    """Predicts held-out rows. Its code is `(table, folds, params, workers) -> native.learners.learner.Learner`."""


@dataclass(frozen=True, kw_only=True)
class Metric(Part):
    """Reduces one cross-validation's predictions to a number. Its code is a `native.metrics.metric.Metric`."""
