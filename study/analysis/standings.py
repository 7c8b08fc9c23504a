"""This module compares methods by tests, dots, the fused ranking and the Pareto front."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from fsparity.measures.scalars import SCALARS_2018
from fsparity.plumbing.arrays import Floats
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.suggest import choose_from
from fsparity.study import measures
from fsparity.study.analysis.experiments import grouped
from fsparity.study.analysis.series import VOLUMES, SeriesResult
from fsparity.study.records import SeriesRecord

TIE_SECONDS = 1e-3
"""A smaller difference than this in the mean time of a fit comes from fixed costs and noise."""

SCALAR_GROUPS = {"error": SCALARS_2018[:3], "distance": SCALARS_2018[3:6], "time": SCALARS_2018[6:]}


@dataclass(frozen=True)
class Field:
    """A field holds settings that all finished the same data sets. They are scored on the cells that they share."""

    settings: list[str]
    datasets: list[str]
    results: list[list[SeriesResult]]
    """The results have a row for each data set and a column for each setting."""
    left_out: list[str]
    """These settings and data sets had to be dropped so that no holes remain."""

    def _scores(self, score: Callable[[SeriesResult, list[int], list[int]], float]) -> Floats:
        return np.array([[score(result, *_shared_grid(row)) for result in row] for row in self.results])

    def scalar(self, name: str) -> Floats:
        def score(result: SeriesResult, *grid: list[int]) -> float:
            error, distance, time = (result.on_grid(measure, *grid) for measure in VOLUMES)
            return measures.scalars_2018(error, distance, time, *grid)[name]

        return self._scores(score)

    def level(self, measure: str) -> Floats:
        """Return each surface's mean height, its volume over the grid's area, which is comparable between data sets."""
        return self._scores(lambda result, *grid: mean_height(result.on_grid(measure, *grid)))

    def tests(self) -> dict[str, measures.Friedman]:
        """Return Friedman's test for each scalar, or no tests if there are fewer than two settings or two data sets."""
        if min(len(self.settings), len(self.datasets)) < 2:
            return {}
        scores = {name: self.scalar(name) for name in SCALARS_2018}
        return {name: measures.friedman(table) for name, table in scores.items() if np.isfinite(table).all()}

    def dots(self) -> dict[str, list[int]]:
        """Return each setting's rating for each group of scalars."""
        groups = {group: [self.scalar(name) for name in names] for group, names in SCALAR_GROUPS.items()}
        return {group: measures.dots(*tables) for group, tables in groups.items() if np.isfinite(tables).all()}


@dataclass(frozen=True)
class Standing:
    series: SeriesRecord
    """This series, from the first of the data sets, identifies the setting and the backend."""
    place: int
    score: float
    ranks: dict[str, float]
    """This gives the mean rank of the volume under each criterion."""
    levels: dict[str, float]
    """This gives the mean height of each criterion's surface."""
    on_front: bool


def mean_height(surface: Floats) -> float:
    return measures.volume(surface) / measures.volume(np.ones_like(surface))


def with_ties(seconds: Floats) -> Floats:
    """Return the times, each replaced by the next shorter one if that is within `TIE_SECONDS`."""
    ascending = np.sort(seconds)
    leaders = ascending[np.diff(ascending, prepend=-np.inf) >= TIE_SECONDS]
    return np.asarray(leaders[leaders.searchsorted(seconds, side="right") - 1])


def field_of(results: Sequence[SeriesResult]) -> Field | None:
    """Return the largest table of complete surfaces, or None if there is none. Drop data sets before settings."""
    done = {(result.dataset, result.setting): result for result in results if result.complete}
    all_settings = list(grouped(results, lambda result: result.setting))
    all_datasets = list(grouped(results, lambda result: result.dataset))
    settings = list(all_settings)
    while settings:
        rows = {name: [done[name, s] for s in settings if (name, s) in done] for name in all_datasets}
        full = {name: row for name, row in rows.items() if len(row) == len(settings) and all(_shared_grid(row))}
        if full:
            left_out = [s for s in all_settings if s not in settings] + [d for d in all_datasets if d not in full]
            return Field(settings, list(full), list(full.values()), left_out)
        settings.remove(min(reversed(settings), key=lambda s: sum((name, s) in done for name in all_datasets)))
    return None


def _shared_grid(results: Sequence[SeriesResult]) -> list[list[int]]:
    return [sorted(set.intersection(*(set(result.grid[axis]) for result in results))) for axis in range(2)]


def checked_weights(weights: Mapping[str, float] | None) -> dict[str, float]:
    """Return a checked weight for each criterion, which is 1 where none is given."""
    checked = dict.fromkeys(VOLUMES, 1.0)
    for name, weight in (weights or {}).items():
        if name not in checked:
            raise InputError(f"There is no criterion {name!r} to weigh. {choose_from(name, checked)}")
        if not isinstance(weight, int | float) or not 0 <= weight < math.inf:
            raise InputError(f"The weight {name}={weight!r} is not valid. Give a finite number of 0 or more.")
        checked[name] = float(weight)
    if not any(checked.values()):
        raise InputError("All weights are 0. Give error, distance or time a weight above 0.")
    return checked


def standings(field: Field, weights: Mapping[str, float]) -> list[Standing]:
    """Return the fused ranking, best first, on the criteria that were measured. One repetition gives no distance.

    The list is empty where there is nothing to rank, or nothing to rank by.
    """
    levels = {name: table for name in VOLUMES if np.isfinite(table := field.level(name)).all()}
    if len(field.settings) < 2 or not any(weights[name] for name in levels):
        return []
    means = {name: table.mean(axis=0) for name, table in levels.items()}
    levels["time"] = np.array([*map(with_ties, levels["time"])])
    scores = measures.fused_scores(list(levels.values()), [weights[name] for name in levels]).round(9)
    ranks = {name: measures.mean_ranks(table) for name, table in levels.items()}
    front = measures.pareto_front([with_ties(own) if name == "time" else own for name, own in means.items()])
    return [
        Standing(
            field.results[0][column].series,
            place=1 + int(np.sum(scores < scores[column])),
            score=float(scores[column]),
            ranks={name: float(values[column]) for name, values in ranks.items()},
            levels={name: float(values[column]) for name, values in means.items()},
            on_front=bool(front[column]),
        )
        for column in np.argsort(scores, kind="stable")
    ]
