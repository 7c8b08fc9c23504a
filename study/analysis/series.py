"""This module analyses one series into its surfaces and every number drawn from them."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsparity.plumbing.arrays import Floats
from fsparity.study import measures
from fsparity.study.analysis.scoring import MEASURES, CellScorer, selection_of
from fsparity.study.measures import Estimate
from fsparity.study.protocols.model import ScoringRules
from fsparity.study.records import FitRecord, SeriesRecord

VOLUMES = {"error": "VuEr", "distance": "VuDi", "time": "VuTt"}
_UNKNOWN = Estimate(math.nan, math.nan, math.nan)


@dataclass(frozen=True, eq=False)
class SeriesResult:
    series: SeriesRecord
    surfaces: dict[str, Floats]
    """Each measure has a row for each m and a column for each n. A cell is NaN if a repetition is missing or failed."""
    intervals: dict[str, Estimate]
    """These are the volumes under error, distance and time, each with its interval."""
    nogueira: Estimate
    """This and `kuncheva` are measured in the largest cell. A ranker's subset is its top tenth."""
    kuncheva: float
    n_finished: int
    failures: Counter[tuple[str, str]]
    """This counts the failed fits by status and reason."""
    machines: frozenset[str]

    @property
    def setting(self) -> str:
        return self.series.setting.id

    @property
    def dataset(self) -> str:
        return self.series.dataset.id

    @property
    def grid(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        return self.series.n_features, self.series.n_samples

    @property
    def n_planned(self) -> int:
        return self.surfaces["time"].size * self.series.repetitions

    @property
    def complete(self) -> bool:
        return self.n_finished == self.n_planned

    @cached_property
    def scalars(self) -> dict[str, float]:
        """Return the scalars of both papers."""
        error, distance, fscore, jaccard, time = (
            self.surfaces[name] for name in ("error", "distance", "fscore", "jaccard", "time")
        )
        of_2018 = measures.scalars_2018(error, distance, time, *self.grid)
        return of_2018 | measures.scalars_2012(fscore, jaccard, time, *self.grid)

    @cached_property
    def exponents(self) -> tuple[float, float]:
        """Return the exponents with which time grows with n and with m."""
        return measures.time_exponents(self.surfaces["time"], *self.grid)

    @property
    def empty_share(self) -> float:
        """Return the share of empty subsets over the finished cells, or NaN for a ranker."""
        shares = self.surfaces["empty"]
        return math.nan if np.isnan(shares).all() else float(np.nanmean(shares))

    def on_grid(self, measure: str, n_features: Sequence[int], n_samples: Sequence[int]) -> Floats:
        """Return the part of a surface that lies on a smaller grid."""
        return self.surfaces[measure][np.isin(self.grid[0], n_features)][:, np.isin(self.grid[1], n_samples)]


def analyse_series(series: SeriesRecord, fits: Sequence[FitRecord], rules: ScoringRules) -> SeriesResult:
    """Analyse one series. `fits` must lie on its planned grid."""
    cells: defaultdict[tuple[int, int], list[FitRecord]] = defaultdict(list)
    for fit in fits:
        if fit.status == "ok":
            cells[fit.n_features, fit.n_samples].append(fit)
    finished = {cell: group for cell, group in cells.items() if len(group) == series.repetitions}
    surfaces, errors = _score_cells(series, finished, rules)
    nogueira, kuncheva = _stability(series, finished.get((max(series.n_features), max(series.n_samples)), []))
    return SeriesResult(
        series,
        surfaces,
        {name: measures.volume_interval(surfaces[name], errors[name], series.repetitions) for name in VOLUMES},
        nogueira,
        kuncheva,
        n_finished=sum(map(len, cells.values())),
        failures=Counter((fit.status, fit.reason) for fit in fits if fit.status != "ok"),
        machines=frozenset(fit.machine for fit in fits if fit.status == "ok"),
    )


def _score_cells(
    series: SeriesRecord, cells: dict[tuple[int, int], list[FitRecord]], rules: ScoringRules
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """Return the surfaces of means, and the surfaces of their standard errors."""
    shape = (len(series.n_features), len(series.n_samples))
    means, errors = ({name: np.full(shape, np.nan) for name in MEASURES} for _ in range(2))
    scorer = CellScorer(series, rules)
    for (n_features, n_samples), fits in cells.items():
        cell = series.n_features.index(n_features), series.n_samples.index(n_samples)
        for name, mean in scorer.score(sorted(fits, key=lambda fit: fit.repetition)).items():
            means[name][cell], errors[name][cell] = mean
    return means, errors


def _stability(series: SeriesRecord, fits: Sequence[FitRecord]) -> tuple[Estimate, float]:
    if len(fits) < 2:
        return _UNKNOWN, math.nan
    n_features = fits[0].n_features
    kept = measures.kept_by_ranker(n_features) if series.setting.output == "ranking" else n_features
    subsets = [selection_of(fit)[:kept] for fit in fits]
    return measures.nogueira_index(subsets, n_features), measures.kuncheva_index(subsets, n_features)
