"""Preparations, evaluators, searches, learners and metrics: what is declared about each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from fsparity.model.parameters import Parameter, Rule, matches
from fsparity.model.weka import WekaClass
from fsparity.tabular.kinds import FEATURE_KINDS, FeatureKind, TargetType

Family = Literal["filter", "embedded", "wrapper"]
Evaluation = Literal["scores", "merits", "uncertainty", "information", "pair information"]
"""What an evaluator hands a search: a score for each feature, a merit for any subset, the symmetrical uncertainty or
mutual information of any pair, or what any pair tells of the class."""
SelectionField = Literal["ranking", "subset", "order", "scores", "merit"]
Numbers = Literal["any", "finite", "of finite range", "of finite range and mean", "below 1e150"]
"""From the most to the fewest. A range is not finite if a column's largest less its smallest value overflows."""


class Variant:
    """Fields of a part that differ under conditions on parameters, `target_type`, `sparse_rows` or `weka_line`."""

    def __init__(self, when: Mapping[str, Any], **fields: Any) -> None:
        self.when, self.fields = when, fields


class PlainDefault(NamedTuple):
    """The value that the plain door gives a parameter that is left at the original's default, which would mislead."""

    parameter: str
    value: Any
    if_rare_class: bool = False
    """Whether it holds only where one class has nearly all the rows."""


@dataclass(frozen=True, kw_only=True)
class Part:
    id: str
    citation: str
    native: str
    """Its code, as `module:name` below `fsparity.native`. That is imported, and so compiled, on first use."""
    weka: WekaClass | None = None
    parameters: tuple[Parameter, ...] = ()
    rules: tuple[Rule, ...] = ()
    targets: tuple[TargetType, ...] = ("classes", "numeric")
    numbers: Numbers = "any"
    """Those that the original can work with. From others it makes only NaN, so they are refused."""
    measures_distances: bool = False
    """Whether it uses Weka's distances between rows, which misread ARFF's dates and sparse rows."""
    plain_defaults: tuple[PlainDefault, ...] = ()
    balanced_samples: int = 0
    """If it would ignore a rare class, the most samples with balanced classes that the plain door runs it on."""
    variants: tuple[Variant, ...] = ()

    def under(self, conditions: Mapping[str, Any]) -> Self:
        """The part with the fields of each variant that applies."""
        if not self.variants:
            return self
        applying = tuple([one for one in self.variants if matches(one.when, conditions)])
        if applying not in self._varied:
            self._varied[applying] = replace(
                self, **{name: new for one in applying for name, new in one.fields.items()}
            )
        return self._varied[applying]

    @cached_property
    def _varied(self) -> dict[tuple[Variant, ...], Self]:
        return {(): self}


@dataclass(frozen=True, kw_only=True)
class Preparation(Part):
    """Recodes a table for an evaluator. Its code is `(table, params, workers) -> the evaluator's input`."""

    for_every_backend: bool = False
    """Whether the original expects its input prepared. The code then gives a `Table`, and every backend gets it."""
    may_collapse: bool = False
    """Whether it can make a numeric column constant."""
    ranks_constants_last: bool = False
    """Whether the plain door keeps the columns that come out constant from competing."""


@dataclass(frozen=True)
class Accepts:
    """The features and rows that an evaluator takes."""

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
    targets: tuple[TargetType, ...] = ("classes",)
    family: Family = "filter"
    accepts: Accepts = Accepts()
    preparation: Preparation | None = None
    baseline: Literal["zero", "guessing"] | None = "zero"
    """What a feature or subset is worth that says nothing about the target. None if its scores are only places."""
    is_signed: bool = False
    """Whether a strong feature may score far below 0. The plain door then takes the size of each score."""
    typical_scores: tuple[float, ...] = ()
    """Thresholds for parity to try."""


@dataclass(frozen=True, kw_only=True)
class Search(Part):
    """Chooses features. Its code is `(what the evaluator gives, table, params, workers) -> Selection`."""

    needs: Evaluation
    fills: tuple[SelectionField, ...]
    authors_variable: str | None = None
    """The environment variable in which a user can name the authors' own code, which we may not distribute."""
    n_subsets: Callable[[int, Mapping[str, Any]], float] | None = None
    """How many subsets of so many features it must try, if that is known beforehand."""
    drawn_up_to_columns: int | None = None
    """Parity gives it no wider table."""


@dataclass(frozen=True, kw_only=True)
class Learner(Part):
    """Predicts held-out rows. Its code is `(table, folds, params, workers) -> native.learners.learner.Learner`."""


@dataclass(frozen=True, kw_only=True)
class Metric(Part):
    """Reduces predictions to a number. Its code is `(table, params) -> native.metrics.metric.Metric`."""
