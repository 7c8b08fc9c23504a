"""A claim's rules draw on these figures. Asking for one that the study lacks raises `UntestedError`."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from fsparity.plumbing.arrays import Floats
from fsparity.study.analysis.published.values import REDUCED
from fsparity.study.analysis.series import SeriesResult
from fsparity.study.analysis.standings import mean_height


class UntestedError(Exception):
    """The study does not hold what a rule needs."""


@dataclass(frozen=True)
class Scope:
    """A scope names some data sets of one experiment."""

    title: str
    experiment: str
    datasets: tuple[str, ...]

    def only(self, *datasets: str) -> "Scope":
        return Scope(", ".join(datasets), self.experiment, datasets)


@dataclass(frozen=True)
class Quantity:
    """A quantity is a number that is read from one result."""

    title: str
    read: Callable[[SeriesResult], float]
    is_time: bool = False


class Evidence:
    def __init__(self, results: Sequence[SeriesResult]) -> None:
        self._results = {
            (r.series.experiment.removesuffix(REDUCED), r.series.setting.method, _dataset_key(r)): r for r in results
        }
        self.used: list[SeriesResult] = []

    def results(self, method: str, scope: Scope) -> list[SeriesResult]:
        found = []
        for dataset in scope.datasets:
            result = self._results.get((scope.experiment, method, dataset))
            if result is None or not result.complete:
                raise UntestedError(f"no finished grid of {method} on {dataset} in the {scope.experiment} experiment")
            found.append(result)
        self.used += found
        return found

    def mean(self, quantity: Quantity, methods: Sequence[str], scope: Scope) -> float:
        """Return the quantity's mean over the methods and the scope's data sets."""
        value = float(np.mean([quantity.read(result) for method in methods for result in self.results(method, scope)]))
        if math.isnan(value):
            raise UntestedError(f"{quantity.title} was not measured")
        return value

    def each(self, quantity: Quantity, methods: Sequence[str], scope: Scope) -> dict[str, float]:
        return {method: self.mean(quantity, [method], scope) for method in methods}


def _dataset_key(result: SeriesResult) -> str:
    dataset = result.series.dataset
    return f"rho {dataset.options.get('rho', 0):g}" if dataset.source == "redundancy" else dataset.id


def scalar(name: str) -> Quantity:
    return Quantity(name, lambda result: result.scalars[name], is_time=name.endswith("Tt"))


def level(measure: str) -> Quantity:
    return Quantity(f"mean {measure}", lambda result: mean_height(result.surfaces[measure]), measure == "time")


def exponent(axis: str) -> Quantity:
    return Quantity(f"the time exponent in {axis}", lambda result: result.exponents["nm".index(axis)], is_time=True)


def of_surface(title: str, measure: str, read: Callable[[Floats], float]) -> Quantity:
    return Quantity(title, lambda result: float(read(result.surfaces[measure])), measure == "time")


def spread(measure: str, axis: str) -> Quantity:
    """Measure how far a surface moves along one axis, from its lowest cell to its highest. Time is in powers of ten."""

    def read(surface: Floats) -> float:
        heights = np.log10(np.maximum(surface, 1e-9)) if measure == "time" else surface
        return float(np.ptp(heights, axis="mn".index(axis)).mean())

    return of_surface(f"range along {axis}", measure, read)
