"""This module reads the numbers that the two papers print, and finds the study's results that match them."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from fsparity.measures.scalars import SCALARS_2012, SCALARS_2018
from fsparity.study.analysis.experiments import Analysis, one_backend_each
from fsparity.study.analysis.series import SeriesResult
from fsparity.study.protocols.model import Grid, Protocol, doubling

CITATIONS = {
    2018: "Bolón-Canedo et al. (2018), On the scalability of feature selection methods on high-dimensional data, "
    "Knowledge and Information Systems, doi:10.1007/s10115-017-1140-3",
    2012: "Peteiro-Barral et al. (2012), the forerunner of the 2018 paper",
}
SCALARS = {2018: SCALARS_2018, 2012: SCALARS_2012}
TOLERANCE = 0.10
REDUCED = "-reduced"
"""This suffix marks an experiment that is timed on a smaller grid than the papers'."""

_FREE_PARAMETERS = {"solver", "pool"}

_CLASSIC_GRID = (doubling(8, 128), doubling(8, 16384))
_GRIDS: dict[str, list[Grid]] = {
    "2012": [(doubling(8, 128), doubling(8, 1024))],
    "classic": [_CLASSIC_GRID],
    "microarray": [(doubling(64, 4096), (9, 27, 81, 243))],
    "redundancy": [((100,), (2000, 5000, 10000))],
    "wrappers": [(doubling(8, 128), doubling(8, 4096))],
    "embedded": [_CLASSIC_GRID],
    "colon": [((*doubling(64, 1024), 2000), (9, 27, 62))],
    "kddcup99": [((8, 16, 41), doubling(8, 16384)), ((8, 16, 41), doubling(8, 1024))],
}


@dataclass(frozen=True)
class Reproduction:
    """A reproduction pairs one row of a published table with our result."""

    year: int
    table: int
    published: dict[str, float]
    result: SeriesResult

    def is_near(self, scalar: str) -> bool:
        """Return whether our value is within 10% of the published one."""
        return abs(self.result.scalars[scalar] - self.published[scalar]) <= TOLERANCE * self.published[scalar] + 5e-5


def paper_results(analysis: Analysis) -> list[SeriesResult]:
    """Return the results that repeat an experiment of the papers, with its name, its grid and a method's defaults."""
    return _one_backend_each(analysis, lambda result: _follows_paper(result, analysis.protocol))


def timed_on_tools(analysis: Analysis) -> list[list[SeriesResult]]:
    """Return the tools' results that may decide a claim about time: on the papers' grids, then on reduced ones."""
    protocol = analysis.protocol

    def is_reduced(result: SeriesResult) -> bool:
        return result.series.experiment.endswith(REDUCED) and _is_as_set(result, protocol)

    return [
        _one_backend_each(analysis, lambda r: r.series.backend != "native" and _follows_paper(r, protocol)),
        _one_backend_each(analysis, lambda r: r.series.backend != "native" and is_reduced(r)),
    ]


def _one_backend_each(analysis: Analysis, wanted: Callable[[SeriesResult], bool]) -> list[SeriesResult]:
    return [result for each in analysis.experiments for result in one_backend_each(filter(wanted, each.results))]


def reproductions(analysis: Analysis) -> list[Reproduction]:
    """Pair our results with the published rows, in the order of the published tables."""
    ours = {
        (2012 if result.series.experiment == "2012" else 2018, result.series.setting.method, result.dataset): result
        for result in paper_results(analysis)
    }
    return [
        Reproduction(year, int(row["table"]), {name: float(row[name] or "nan") for name in SCALARS[year]}, result)
        for year in SCALARS
        for row in published_rows(year)
        if (result := ours.get((year, row["method"], row["dataset"]))) is not None
    ]


@cache
def published_rows(year: int) -> list[dict[str, str]]:
    text = files(__package__).joinpath(f"published-{year}.csv").read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines()))


def _follows_paper(result: SeriesResult, protocol: Protocol) -> bool:
    series = result.series
    grids = [protocol.grid(series.experiment, series.setting.method, g) for g in _GRIDS.get(series.experiment, [])]
    # The pseudo ground truth drops the cells that are too narrow for it, so its grid is its own.
    on_grid = series.dataset.scoring == "pseudo-truth" or result.grid in grids
    return bool(grids) and on_grid and _is_as_set(result, protocol)


def _is_as_set(result: SeriesResult, protocol: Protocol) -> bool:
    setting = result.series.setting
    fixed = {name: value for name, value in setting.params.items() if name not in _FREE_PARAMETERS}
    return fixed == protocol.preparation.params.get(setting.method, {})
