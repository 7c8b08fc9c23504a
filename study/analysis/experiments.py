"""This module analyses a whole study, and sorts the results into groups whose members may be compared."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from fsparity.plumbing import progress
from fsparity.study.analysis.series import SeriesResult, analyse_series
from fsparity.study.protocols.editions import find_protocol
from fsparity.study.protocols.model import Protocol
from fsparity.study.records import FitRecord, SeriesRecord, SettingRecord, StudyRecord

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

_FAMILIES = ("Ranker filters", "Subset filters", "Embedded methods", "Wrappers")


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """Group the items by key, in order of first appearance."""
    groups: defaultdict[Key, list[Item]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def _family(setting: SettingRecord) -> int:
    """Return the family's index. A user's selector joins the filters with the same output, to compete with them."""
    return {"embedded": 2, "wrapper": 3}.get(setting.family, int(setting.output == "subset"))


def by_family(results: Iterable[SeriesResult]) -> dict[str, list[SeriesResult]]:
    families = {}
    for family, members in sorted(grouped(results, lambda result: _family(result.series.setting)).items()):
        foreign = any(member.series.setting.family == "other" for member in members)
        families[_FAMILIES[family] + (" and other selectors" if foreign else "")] = members
    return families


def one_backend_each(results: Iterable[SeriesResult]) -> list[SeriesResult]:
    """Keep each setting's results from the backend that finished most fits, preferring native in a tie.

    Backends select alike, so only one of them may compete.
    """
    chosen = []
    for members in grouped(results, lambda result: result.setting).values():
        backends = grouped(members, lambda result: result.series.backend)
        furthest = max((sum(r.n_finished for r in group), name == "native", name) for name, group in backends.items())
        chosen += backends[furthest[-1]]
    return chosen


@dataclass(frozen=True)
class Experiment:
    name: str
    results: Sequence[SeriesResult]

    @property
    def settings(self) -> list[str]:
        return list(grouped(self.results, lambda result: result.setting))

    @cached_property
    def contenders(self) -> list[SeriesResult]:
        """Return the results that may be ranked. A pseudo ground truth only compares a method with itself, so is left
        out.
        """
        return one_backend_each(result for result in self.results if result.series.dataset.scoring != "pseudo-truth")


@dataclass(frozen=True)
class Analysis:
    study: StudyRecord
    results: Sequence[SeriesResult]

    @property
    def protocol(self) -> Protocol:
        return find_protocol(self.study.protocol, self.study.edition)

    @cached_property
    def experiments(self) -> list[Experiment]:
        return [Experiment(*group) for group in grouped(self.results, lambda result: result.series.experiment).items()]

    @property
    def hardware(self) -> set[tuple[str, int, str]]:
        """Return the processor, cores and system of each kind of machine that timed a fit."""
        used = {key for result in self.results for key in result.machines}
        machines = (machine for key, machine in self.study.machines.items() if key in used)
        return {(machine.processor, machine.cores, machine.system) for machine in machines}


def analyse(study: StudyRecord, read_fits: Callable[[SeriesRecord], Sequence[FitRecord]]) -> Analysis:
    """Analyse a study one series at a time, so that memory does not grow with the number of fits."""
    results, rules = [], find_protocol(study.protocol, study.edition).scoring
    for done, series in enumerate(study.series):
        progress.advance("Scoring the selections", done, len(study.series))
        if series.n_features and series.n_samples:
            planned = [fit for fit in read_fits(series) if _is_planned(fit, series)]
            results.append(analyse_series(series, planned, rules))
    return Analysis(study, results)


def _is_planned(fit: FitRecord, series: SeriesRecord) -> bool:
    in_grid = fit.n_features in series.n_features and fit.n_samples in series.n_samples
    return in_grid and fit.repetition < series.repetitions
