"""This module says what is declared about preparations, evaluators, searches, learners and metrics."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from fsparity.model.parameters import Parameter, Rule, matches
from fsparity.model.weka import WekaClass
from fsparity.tabular.kinds import FEATURE_KINDS, FeatureKind, TargetType

Family = Literal["filter", "embedded", "wrapper"]
Evaluation = Literal["scores", "merits", "uncertainty", "information", "pair information", "correlations"]
"""An evaluator hands a search one of these: a score for each feature, a merit for any subset, the symmetrical
uncertainty or mutual information of any pair, what any pair tells of the class, or F statistics and correlations.
"""
SelectionField = Literal["ranking", "subset", "order", "scores", "merit"]
Numbers = Literal["any", "finite", "of finite range", "of finite range and mean", "below 1e150"]
"""These run from the widest set of numbers to the narrowest. A range is not finite if a column's largest value minus
its smallest overflows.
"""


class Variant:
    """A variant replaces a part's fields when the conditions match `when`.

    The conditions are the parameters, `target_type`, `weighted_rows` and `weka_line`.
    """

    def __init__(self, when: Mapping[str, Any], **fields: Any) -> None:
        self.when, self.fields = when, fields


class PlainDefault(NamedTuple):
    """The plain door gives a parameter this value if it is left at the original's default, which would mislead."""

    parameter: str
    value: Any
    if_rare_class: bool = False
    """If this is true, the value applies only where one class has nearly all the rows."""


@dataclass(frozen=True, kw_only=True)
class Part:
    id: str
    citation: str
    native: str
    """This names the part's code as `module:name` below `fsparity.native`. It is imported and compiled on first use."""
    weka: WekaClass | None = None
    parameters: tuple[Parameter, ...] = ()
    rules: tuple[Rule, ...] = ()
    targets: tuple[TargetType, ...] = ("classes", "numeric")
    numbers: Numbers = "any"
    """The original can work with these numbers. From others it makes only NaN, so they are refused."""
    measures_distances: bool = False
    """This is true if the part uses Weka's distances between rows, which misread ARFF's dates and sparse rows."""
    plain_defaults: tuple[PlainDefault, ...] = ()
    balanced_samples: int = 0
    """If the part would ignore a rare class, the plain door runs it on up to this many samples with balanced classes.
    """
    holds_codes: bool = False
    """This is true if the part needs all the discretised columns in memory at once, even of a table in blocks."""
    variants: tuple[Variant, ...] = ()

    def under(self, conditions: Mapping[str, Any]) -> Self:
        """Return the part with the fields of each variant that applies."""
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
    """A preparation recodes a table. Its code is `(table, params, workers) -> the evaluator's input`."""

    for_every_backend: bool = False
    """This is true if the original expects its input prepared. The code then gives a `Table` to every backend."""
    in_blocks: str = ""
    """This names the code that joins the preparation's results on blocks of columns. It is empty if there is none."""
    may_collapse: bool = False
    """This is true if the preparation can make a numeric column constant."""
    ranks_constants_last: bool = False
    """If this is true, the plain door ranks the columns that come out constant after all others."""


@dataclass(frozen=True)
class Accepts:
    """`Accepts` describes the features and rows that an evaluator takes."""

    features: tuple[FeatureKind, ...] = FEATURE_KINDS
    missing_values: bool = True
    unlabelled_rows: bool = False
    """If this is false, rows without a label are dropped."""
    sparse: bool = False
    """If this is false, the evaluator gets a dense copy of a sparse table."""
    weights: bool = False
    """If this is false, a table whose rows have weights is refused."""
    if_weighted: str | None = None
    """This remedy, if there is one, is offered when weights are refused."""
    heeds_weights: bool = True
    """If this is false, the original takes weights but keeps them from its scores, so the plain door refuses."""


@dataclass(frozen=True, kw_only=True)
class Evaluator(Part):
    """An evaluator rates features or subsets. Its code is `(input, params, workers) -> what it gives`.

    One that cross-validates is also passed the code of its `learner` and its `metric`, by those names.
    """

    gives: Evaluation
    targets: tuple[TargetType, ...] = ("classes",)
    family: Family = "filter"
    accepts: Accepts = Accepts()
    preparation: Preparation | None = None
    baseline: Literal["zero", "guessing"] | None = "zero"
    """A feature or subset that says nothing about the target is worth this. It is None if the scores are only places.
    """
    scores_each_alone: bool = False
    """This is true if a column's score depends on no other feature, so that a table can be scored in blocks."""
    is_signed: bool = False
    """This is true if a strong feature may score far below 0. The plain door then takes each score's absolute value."""
    typical_scores: tuple[float, ...] = ()
    """Parity tries these as thresholds."""


@dataclass(frozen=True, kw_only=True)
class Search(Part):
    """A search chooses features. Its code is `(what the evaluator gives, table, params, workers) -> Selection`."""

    needs: Evaluation
    fills: tuple[SelectionField, ...]
    authors_variable: str | None = None
    """In this environment variable a user can name the authors' own code, which we may not distribute."""
    needs_authors_code: bool = False
    """This is true if no version of ours runs as the original when the user has not named the authors' code."""
    worthless_steps: Literal["filler", "dropped"] | None = None
    """If this is set, a merit of 0 shows that no feature adds anything, and that rounding decides the later steps. The
    plain door then replaces those steps by filler, or drops them.
    """
    merit_is_ratio: bool = False
    """This is true if the merits after the first do not grow with the rows' weights."""
    n_subsets: Callable[[int, Mapping[str, Any]], float] | None = None
    """Given the number of features and the parameters, this counts the subsets to try. It is None if that is unknown.
    """
    takes_weights: bool = True
    """This is false if the search has an evaluator of its own, which refuses rows with weights."""
    drawn_up_to_columns: int | None = None
    """Parity gives the search no table with more columns than this."""


@dataclass(frozen=True, kw_only=True)
class Learner(Part):
    """A learner predicts held-out rows.

    Its code is `(table, folds, params, workers) -> native.learners.learner.Learner`.
    """


@dataclass(frozen=True, kw_only=True)
class Metric(Part):
    """A metric reduces predictions to a number. Its code is `(table, params) -> native.metrics.metric.Metric`."""
