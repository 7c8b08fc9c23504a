"""This module builds the tables of an experiment."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean

from fsparity.measures.comparison import MOST_DOTS
from fsparity.reporting.document import Cell, Sheet
from fsparity.study.analysis.experiments import grouped
from fsparity.study.analysis.published.values import SCALARS
from fsparity.study.analysis.series import VOLUMES, SeriesResult
from fsparity.study.analysis.standings import Standing
from fsparity.study.measures import Friedman
from fsparity.study.report.wording import (
    backend_label,
    count,
    estimate_cells,
    number,
    rounded,
    scalar_cell,
    stated_cost,
)

Rows = list[list[Cell | str]]

_NAMING = ("Data set", "Method", "Backend")
_HIGHER_IS_BETTER = ("Fscore", "VuFs", "Jaccard", "VuJi")


def scalars_sheet(name: str, results: Sequence[SeriesResult], year: int) -> Sheet:
    rows: Rows = [
        [*_naming(result), *(_scalar(scalar, result, rivals) for scalar in SCALARS[year])]
        for rivals in grouped(results, lambda result: result.dataset).values()
        for result in rivals
    ]
    better = f"Higher is better for {', '.join(_HIGHER_IS_BETTER)}, else lower" if year == 2012 else "Lower is better"
    caption = f"{better}; the best on each data set is bold. Times are in seconds."
    if not all(result.complete for result in results):
        caption += " An unfinished surface has no volume, and its other scalars count its finished cells only."
    return Sheet(name, caption, [*_NAMING, *SCALARS[year]], rows)


def intervals_sheet(name: str, results: Sequence[SeriesResult]) -> Sheet:
    rows: Rows = [
        [
            *_naming(result),
            *(
                cell
                for measure, volume in VOLUMES.items()
                for cell in estimate_cells(volume, result.intervals[measure])
            ),
            number(result.empty_share, ".1%"),
            *(number(value, ".2f", "quiet" if place else "") for place, value in enumerate(result.nogueira)),
            number(result.kuncheva, ".2f"),
        ]
        for members in grouped(results, lambda result: result.dataset).values()
        for result in members
    ]
    volumes = [header for volume in VOLUMES.values() for header in (volume, f"± {volume}")]
    caption = (
        "Volumes with their 95% intervals, and the share of empty subsets, which look perfectly stable. Nogueira's "
        "index with its interval and Kuncheva's (equal sizes only) are of the largest cell, and of a ranker's top "
        "tenth: 1 is stable, 0 is chance."
    )
    return Sheet(name, caption, [*_NAMING, *volumes, "Empty", "Nogueira", "from", "to", "Kuncheva"], rows)


def exponents_sheet(name: str, results: Sequence[SeriesResult]) -> Sheet:
    rows: Rows = []
    for (setting, backend), members in grouped(results, lambda r: (r.setting, backend_label(r.series))).items():
        fitted = ([r.exponents[axis] for r in members if not math.isnan(r.exponents[axis])] for axis in range(2))
        means = [number(fmean(values) if values else math.nan, ".2f") for values in fitted]
        rows.append([setting, backend, stated_cost(members[0].series.setting), *means])
    caption = (
        "Exponents of time in n and m, fitted on the upper half of each axis and averaged over the data sets, beside "
        "the cost that the 2018 paper states. Where a fit takes under a millisecond, fixed costs flatten them."
    )
    return Sheet(name, caption, ["Method", "Backend", "Stated cost", "Exponent of n", "Exponent of m"], rows)


def ranking_sheet(name: str, ranked: Sequence[Standing], weights: Mapping[str, float]) -> Sheet:
    criteria = list(ranked[0].ranks)
    rows: Rows = [
        [
            count(standing.place),
            Cell(standing.series.setting.id, tone="best" if standing.place == 1 else ""),
            backend_label(standing.series),
            number(standing.score, ".2f", "best" if standing.place == 1 else ""),
            *(number(rank, ".2f") for rank in standing.ranks.values()),
            *(rounded(level) if c == "time" else number(level) for c, level in standing.levels.items()),
            Cell("yes", tone="good") if standing.on_front else Cell("no", tone="quiet"),
        ]
        for standing in ranked
    ]
    headers = [
        *("Place", "Method", "Backend", "Fused rank"),
        *(f"{criterion.capitalize()} rank" for criterion in criteria),
        *("Mean seconds" if criterion == "time" else f"Mean {criterion}" for criterion in criteria),
        "Pareto front",
    ]
    caption = (
        "The weighted mean of each method's mean ranks by volume, on the cells that all share. Weights: "
        f"{', '.join(f'{criterion} {weights[criterion]:g}' for criterion in criteria)} (set them with --weight)."
    )
    return Sheet(name, caption, headers, rows)


def tests_sheet(name: str, methods: Sequence[str], tests: Mapping[str, Friedman]) -> Sheet:
    rows: Rows = [
        [
            scalar,
            number(test.statistic, ".2f"),
            number(test.p_value, ".4f", "best" if test.rejects else ""),
            number(test.critical_difference),
            *(number(float(rank), ".2f") for rank in test.mean_ranks),
        ]
        for scalar, test in tests.items()
    ]
    caption = "Friedman's test with the correction for ties, Nemenyi's critical difference at 0.05, and the mean ranks."
    return Sheet(name, caption, ["Scalar", "Statistic", "p", "Critical difference", *methods], rows)


def dots_sheet(name: str, methods: Sequence[str], dots: Mapping[str, Sequence[int]]) -> Sheet:
    rows: Rows = [
        [
            method,
            *(Cell("●" * earned[index] + "○" * (MOST_DOTS - earned[index]), earned[index]) for earned in dots.values()),
        ]
        for index, method in enumerate(methods)
    ]
    caption = "The 2018 paper's rating; more dots are better. They are relative to the worst value in this family."
    return Sheet(name, caption, ["Method", *map(str.capitalize, dots)], rows)


def _naming(result: SeriesResult) -> list[Cell | str]:
    dataset = Cell(result.dataset) if result.complete else Cell(f"{result.dataset} (unfinished)", tone="caution")
    return [dataset, result.setting, backend_label(result.series)]


def _scalar(name: str, result: SeriesResult, rivals: Sequence[SeriesResult]) -> Cell:
    value = result.scalars[name]
    ranked = [r for r in rivals if r.complete and r.grid == result.grid and r.series.dataset.scoring != "pseudo-truth"]
    pick = max if name in _HIGHER_IS_BETTER else min
    best = result in ranked and len(ranked) > 1 and value == pick(rival.scalars[name] for rival in ranked)
    return scalar_cell(name, value, "best" if best else "")
