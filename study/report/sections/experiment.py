"""An experiment's section shows its fused ranking, then the figures and tables of each family of methods."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from fsparity.reporting.document import Block, Heading, Picture, Section, Tabs, Text, file_name
from fsparity.study.analysis.experiments import Experiment, by_family, grouped, one_backend_each
from fsparity.study.analysis.series import VOLUMES, SeriesResult
from fsparity.study.analysis.standings import Field, field_of, standings
from fsparity.study.report.figures.curves import time_growth
from fsparity.study.report.figures.maps import Scales, redundancy_maps, surface_maps
from fsparity.study.report.figures.significance import critical_differences, rank_bars
from fsparity.study.report.figures.surfaces import surface_plots
from fsparity.study.report.figures.tradeoffs import pareto_chart
from fsparity.study.report.sections import tables
from fsparity.study.report.wording import contender_label, plural, span

_HOLES = "A cross marks a cell without a value: unfinished, failed, or not measured."
_SCORING_NOTES = {
    "svm": "On real data, error is a linear SVM's. Repetitions draw from one table, so they overlap more as n grows: "
    "where a cell takes all its rows, distance and the stability indices show only how ties are broken.",
    "pseudo-truth": "A pseudo ground truth is a method's own choice on the whole table. It measures the method's "
    "agreement with itself, so those results are shown but never ranked.",
}


def experiment_anchor(experiment: Experiment) -> str:
    return file_name("experiment", experiment.name)


def experiment_section(experiment: Experiment, weights: Mapping[str, float]) -> Section:
    scales = Scales.of(experiment.results)
    panes = {}
    for title, results in by_family(experiment.results).items():
        name = f"{file_name(experiment.name)}_{title.split()[0].lower()}"
        contenders = [result for result in results if result in experiment.contenders]
        panes[title] = [*_maps(name, results, scales), *_scalars(name, results), *_tests(name, field_of(contenders))]
    if timed := [result for result in experiment.results if np.any(result.surfaces["time"] > 0)]:
        panes["Growth of time"] = _growth(experiment, timed)
    scorings = dict.fromkeys(result.series.dataset.scoring for result in experiment.results)
    notes = [Text(_SCORING_NOTES[scoring], "quiet") for scoring in scorings if scoring in _SCORING_NOTES]
    blocks = [Text(_outline(experiment.results)), *notes, *_ranking(experiment, weights), Tabs(panes)]
    return Section(experiment_anchor(experiment), f"Experiment: {experiment.name}", blocks)


def _outline(results: Sequence[SeriesResult]) -> str:
    settings, datasets = {result.setting for result in results}, grouped(results, lambda result: result.dataset)
    n_features, n_samples = ([size for result in results for size in result.grid[axis]] for axis in range(2))
    return (
        f"{plural(len(settings), 'method')} on {', '.join(datasets)}, with {span(n_features)} features (m) and "
        f"{span(n_samples)} rows (n). Repetitions of each cell: {span([r.series.repetitions for r in results])}."
    )


def _ranking(experiment: Experiment, weights: Mapping[str, float]) -> list[Block]:
    field = field_of(experiment.contenders)
    ranked = standings(field, weights) if field else []
    if field is None or not ranked:
        return [
            Text(
                "No ranking: it needs two methods with a finished grid, and a weight on a measured criterion.", "quiet"
            )
        ]
    blocks: list[Block] = [Heading("Fused ranking"), *_left_out(field)]
    blocks.append(tables.ranking_sheet(file_name(experiment.name, "ranking"), ranked, weights))
    if len({standing.series.setting.output for standing in ranked}) > 1:
        caveat = (
            "Rankings and subsets are scored by different measures, so a ranking that mixes them is a rough guide. "
            "The tests below stay within a family."
        )
        blocks.append(Text(caveat, "quiet"))
    if ranked[0].levels.keys() == VOLUMES.keys():
        caption = (
            "Lower left is better. Filled marks are on the Pareto front: "
            "no other method is as good in error, distance and time at once."
        )
        blocks.append(
            Picture(file_name(experiment.name, "pareto"), caption, partial(pareto_chart, ranked, experiment.settings))
        )
    return blocks


def _left_out(field: Field) -> list[Block]:
    text = f"Left out, as their surfaces have holes or were not run for every method: {', '.join(field.left_out)}."
    return [Text(text, "caution")] if field.left_out else []


def _maps(name: str, results: Sequence[SeriesResult], scales: Scales) -> list[Block]:
    panes: dict[str, list[Block]] = {}
    redundant = [r for r in results if r.series.dataset.source == "redundancy" and len(r.grid[0]) == 1]
    if redundant:
        caption = (
            f"Distance between repetitions as the relevant features grow more correlated. Dark is stable. {_HOLES}"
        )
        panes["by redundancy"] = [Picture(f"{name}_redundancy", caption, partial(redundancy_maps, redundant, scales))]
    if results[0].series.experiment == "2012" and (done := [r for r in one_backend_each(results) if r.complete]):
        caption = "The 2012 paper's surfaces. Higher is better for F-score and Jaccard index; time is logarithmic."
        panes["surfaces"] = [Picture(f"{name}_surfaces", caption, partial(surface_plots, done))]
    for dataset, members in grouped((r for r in results if r not in redundant), lambda r: r.dataset).items():
        caption = f"{dataset}: dark is better. All maps of this experiment share their scales; time is logarithmic."
        if any(np.isnan(member.surfaces[measure]).any() for member in members for measure in VOLUMES):
            caption += f" {_HOLES}"
        draw = partial(surface_maps, members, scales)
        panes[dataset] = [Picture(f"{name}_maps_{file_name(dataset)}", caption, draw)]
    return [Heading("Maps"), Tabs(panes)]


def _scalars(name: str, results: Sequence[SeriesResult]) -> list[Block]:
    panes: dict[str, list[Block]] = {"the eight scalars": [tables.scalars_sheet(f"{name}_scalars", results, 2018)]}
    if results[0].series.experiment == "2012":
        panes = {"the 2012 scalars": [tables.scalars_sheet(f"{name}_scalars-2012", results, 2012)], **panes}
    panes["intervals and stability"] = [tables.intervals_sheet(f"{name}_intervals", results)]
    return [Heading("Scalars"), Tabs(panes)]


def _tests(name: str, field: Field | None) -> list[Block]:
    if field is None or len(field.settings) < 2:
        return []
    names = [contender_label(result.series) for result in field.results[0]]
    panes: dict[str, list[Block]] = {}
    if tests := field.tests():
        caption = (
            f"Mean rank over {plural(len(field.datasets), 'data set')}, 1 being the best, with Friedman's p. "
            "Blue: the best. Red: significantly worse by Nemenyi's test at 0.05. Grey: not told apart."
        )
        panes["mean ranks"] = [Picture(f"{name}_tests", caption, partial(rank_bars, names, tests))]
        caption = (
            "Mean ranks of the volumes, the best on the left. A bar joins methods that the tests cannot tell apart."
        )
        draw = partial(critical_differences, names, {s: test for s, test in tests.items() if s in VOLUMES.values()})
        panes["critical differences"] = [Picture(f"{name}_critical-difference", caption, draw)]
        panes["test values"] = [tables.tests_sheet(f"{name}_tests", names, tests)]
    panes["dots"] = [tables.dots_sheet(f"{name}_dots", names, field.dots())]
    untested = [] if tests else [Text("Friedman's test needs two finished data sets or more.", "quiet")]
    return [Heading("Comparison"), *_left_out(field), *untested, Tabs(panes)]


def _growth(experiment: Experiment, results: Sequence[SeriesResult]) -> list[Block]:
    caption = "Geometric means over the data sets, on logarithmic axes. Dashed lines are tools; a hole ends a line."
    name = file_name(experiment.name, "time-growth")
    return [
        Picture(name, caption, partial(time_growth, results, experiment.settings)),
        tables.exponents_sheet(name, results),
    ]
