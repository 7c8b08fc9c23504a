"""This module describes a protocol as data. Each default is the sound choice."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from fsparity.model.parameters import Params
from fsparity.study.records import ProtocolName

Grid = tuple[tuple[int, ...], tuple[int, ...]]
"""A grid holds the numbers of features, and the numbers of rows."""


def doubling(first: int, last: int) -> tuple[int, ...]:
    return tuple(first << step for step in range((last // first).bit_length()))


@dataclass(frozen=True)
class Drawing:
    """A `Drawing` says how the table of a cell is made."""

    shuffles_columns: bool = True
    generator_options: Mapping[str, Params] = field(default_factory=dict)
    """The keys are the generators' names."""
    in_file_order: bool = False
    """If this is true, a cell takes a real table's first columns, and not the first of a seeded order."""
    stratified: bool = True
    coded_by_appearance: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """For each real data set, this lists the columns whose symbols are numbered in order of first appearance."""


@dataclass(frozen=True)
class MethodSetup:
    """A `MethodSetup` says how the methods are set up."""

    params: Mapping[str, Params] = field(default_factory=dict)
    """The keys are the methods' ids. A study file's own parameters take precedence."""
    one_against_rest: Mapping[tuple[str, str], int] = field(default_factory=dict)
    """For a method and a generator, this gives the only class that the method can tell from the others."""


class GridChange(NamedTuple):
    """A `GridChange` alters a preset's grid for some methods. An empty axis stays as it is."""

    experiment: str
    methods: Collection[str]
    n_features: tuple[int, ...] = ()
    n_samples: tuple[int, ...] = ()


class SubsetDistance(NamedTuple):
    """The distance between subsets is Jaccard's, squeezed into the range from `least` to 1."""

    of_two_empty: float = 0.0
    least: float = 0.0


@dataclass(frozen=True)
class ScoringRules:
    relevant: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """For each generator, these columns count as relevant in place of those that decide its class."""
    outside_hamming_loss: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    correlates_lists: bool = False
    """If this is true, rankings are correlated as lists of feature numbers, and not by each feature's position."""
    ignores_sign: bool = False
    subset_distance: SubsetDistance = field(default_factory=SubsetDistance)
    subset_distance_by_family: Mapping[str, SubsetDistance] = field(default_factory=dict)
    fscore_is_overlap: bool = False
    selects_before_folds: bool = False
    kept_by_ranker: int | None = None
    """The SVM gets this many of a ranking's features, or a tenth if this is None."""


class Notes(NamedTuple):
    """The report prints these notes about a protocol."""

    beside_the_papers: str
    caution: str = ""
    on_measures: str = ""


@dataclass(frozen=True)
class Protocol:
    name: ProtocolName
    edition: int
    """Raise the edition with any change to a table, a grid or a score. A store keeps the one that it was begun under.
    """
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
