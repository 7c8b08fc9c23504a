"""As in the 2012 paper, this figure shows F-score, Jaccard index and time as surfaces in three dimensions."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from fsparity.plumbing.messages import label
from fsparity.reporting.canvas import Margins, line_style, panels, size_label, thinned
from fsparity.study.analysis.experiments import grouped
from fsparity.study.analysis.series import SeriesResult
from fsparity.study.report.wording import contender_label, duration

_MEASURES = {"fscore": "F-score", "jaccard": "Jaccard index", "time": "time"}


def surface_plots(results: Sequence[SeriesResult]) -> Figure:
    """Draw a row for each data set and a panel for each measure, with every method in each panel."""
    datasets = grouped(results, lambda result: result.dataset)
    names = list(grouped(results, lambda result: contender_label(result.series)))
    colours = {name: line_style(index)["color"] for index, name in enumerate(names)}
    margins = Margins(left=0.45, right=0.15, top=0.6, bottom=0.3, across=0.45, down=0.5)
    figure, grid = panels(len(datasets), len(_MEASURES), (2.7, 2.5), margins, projection="3d")
    plots = [(dataset, measure) for dataset in datasets for measure in _MEASURES]
    for axes, (dataset, measure) in zip(grid, plots, strict=True):
        _draw(axes, datasets[dataset], measure, colours)
        axes.set_title(f"{label(dataset)}: {_MEASURES[measure]}", pad=0, weight="bold")
    patches = [Patch(color=colour, alpha=0.6) for colour in colours.values()]
    figure.legend(patches, map(label, names), loc="upper center", ncols=len(names))
    return figure


def _draw(axes: Any, results: Sequence[SeriesResult], measure: str, colours: dict[str, str]) -> None:
    for result in results:
        heights = (
            np.log10(np.maximum(result.surfaces[measure], 1e-9)) if measure == "time" else result.surfaces[measure]
        )
        across, up = np.meshgrid(np.log2(result.grid[1]), np.log2(result.grid[0]))
        colour = colours[contender_label(result.series)]
        axes.plot_surface(across, up, heights, color=(colour, 0.18), edgecolor=colour, linewidth=0.6, shade=False)
    for axis, sizes, title in (
        (axes.xaxis, results[0].grid[1], "rows, n"),
        (axes.yaxis, results[0].grid[0], "features, m"),
    ):
        ticks = [sizes[position] for position in thinned(len(sizes), 4)]
        axis.set_ticks(np.log2(ticks), map(size_label, ticks))
        axis.set_label_text(title, size=8)
        axis.labelpad = -3
    if measure == "time":
        low, high = axes.get_zlim()
        decades = range(math.floor(low), math.ceil(high) + 1)
        axes.set_zticks(decades, [duration(10.0**decade) for decade in decades])
    else:
        axes.set(zlim=(0, 1), zticks=[0, 0.5, 1])
    axes.tick_params(pad=-1)
    axes.tick_params(axis="z", pad=3)
    axes.view_init(22, -125)
