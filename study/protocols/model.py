"""A protocol as data. Each default is the sound choice."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from fsparity.model.parameters import Params
from fsparity.study.records import ProtocolName

Grid = tuple[tuple[int, ...], tuple[int, ...]]
"""The numbers of features, and of rows."""


def doubling(first: int, last: int) -> tuple[int, ...]:
    return tuple(first << step for step in range((last // first).bit_length()))


@dataclass(frozen=True)
class Drawing:
    """How the table of a cell comes about."""

    shuffles_columns: bool = True
    generator_options: Mapping[str, Params] = field(default_factory=dict)
    """By generator."""
    in_file_order: bool = False
    """Whether a cell takes a real table's first columns, and not the first of a seeded order."""
    stratified: bool = True
    coded_by_appearance: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """By real data set: the columns whose symbols are numbered as they first appear."""


@dataclass(frozen=True)
class MethodSetup:
    """How a method is set up."""

    params: Mapping[str, Params] = field(default_factory=dict)
    """By method. A study file's own take precedence."""
    one_against_rest: Mapping[tuple[str, str], int] = field(default_factory=dict)
    """By method and generator: the only class that the method can tell from the others."""


class GridChange(NamedTuple):
    """Of a preset. An empty axis stays as it is."""

    experiment: str
    methods: Collection[str]
    n_features: tuple[int, ...] = ()
    n_samples: tuple[int, ...] = ()


class SubsetDistance(NamedTuple):
    """Jaccard's distance, squeezed into the range from `least` to 1."""

    of_two_empty: float = 0.0
    least: float = 0.0


@dataclass(frozen=True)
class ScoringRules:
    relevant: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """By generator, in place of the columns that decide its class."""
    outside_hamming_loss: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    correlates_lists: bool = False
    """Whether rankings are correlated as lists of feature numbers, and not by each feature's position."""
    ignores_sign: bool = False
    subset_distance: SubsetDistance = field(default_factory=SubsetDistance)
    subset_distance_by_family: Mapping[str, SubsetDistance] = field(default_factory=dict)
    fscore_is_overlap: bool = False
    selects_before_folds: bool = False
    kept_by_ranker: int | None = None
    """For the SVM; if None, a tenth."""


class Notes(NamedTuple):
    """What the report says of a protocol."""

    beside_the_papers: str
    caution: str = ""
    on_measures: str = ""


@dataclass(frozen=True)
class Protocol:
    name: ProtocolName
    edition: int
    """Raised with any change to a table, a grid or a score. A store keeps the one that it was begun under."""
    notes: Notes
    drawing: Drawing = field(default_factory=Drawing)
    preparation: MethodSetup = field(default_factory=MethodSetup)
    grids: tuple[GridChange, ...] = ()
    scoring: ScoringRules = field(default_factory=ScoringRules)

    @property
    def label(self) -> str:
        return self.name if self.edition == 1 else f"{self.name}, edition {self.edition}"

    def grid(self, experiment: str, method: str, in_preset: Grid) -> Grid:
        for change in self.grids:
            if change.experiment == experiment and method in change.methods:
                return change.n_features or in_preset[0], change.n_samples or in_preset[1]
        return in_preset
