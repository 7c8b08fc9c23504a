"""These line charts show the growth of time, ReliefF's distances, and a sketch that explains the scalars."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from fsparity.reporting.canvas import (
    BLUE,
    INK,
    RED,
    Margins,
    decade_ticks,
    legend_beside,
    line_style,
    panels,
    room_for,
    size_axis,
)
from fsparity.study.analysis.experiments import grouped
from fsparity.study.analysis.series import SeriesResult
from fsparity.study.report.wording import contender_label, duration

_LEGEND_ROW = 0.185
_FEWEST_ROWS_SHOWN = 2000


def time_growth(results: Sequence[SeriesResult], settings: Sequence[str]) -> Figure:
    """Plot time against n and against m, holding the other at the largest size that all grids reach.

    A line is the geometric mean over the data sets. A setting's place in `settings` gives it its colour.
    """
    lines = grouped(results, lambda result: contender_label(result.series))
    tops = [min(max(result.grid[axis]) for result in results) for axis in range(2)]
    sizes = [sorted({size for result in results for size in result.grid[axis]}) for axis in range(2)]
    varied = [axis for axis in (1, 0) if len(sizes[axis]) > 1] or [1]
    size = (3.0, max(2.4, _LEGEND_ROW * len(lines)))
    figure, shown = panels(1, len(varied), size, Margins(right=room_for(list(lines)) + 0.75), yscale="log")
    for axes, axis in zip(shown, varied, strict=True):
        held = 1 - axis
        for members in lines.values():
            series, grid = members[0].series, members[0].grid
            times = [member.surfaces["time"] for member in members if member.grid == grid]
            seconds = np.exp(np.log(np.maximum(times, 1e-9)).mean(axis=0))
            style = line_style(settings.index(series.setting.id)) | {"ls": "-" if series.backend == "native" else "--"}
            axes.plot(grid[axis], seconds.take(np.searchsorted(grid[held], tops[held]), axis=held), **style)
        axes.set_title(f"Time of a fit, at {'mn'[held]} = {tops[held]:,}")
        size_axis(axes, sizes[axis], ("features, m", "rows, n")[axis])
        decade_ticks(axes.yaxis, duration)
        axes.grid(axis="y")
    legend_beside(shown[-1], list(lines))
    return figure


def distances_against_rows(results: Sequence[SeriesResult]) -> Figure:
    """Plot one ranker's two distances on large samples at the largest m, with a line for each data set."""
    names = [result.dataset for result in results]
    size = (3.0, max(2.4, _LEGEND_ROW * len(names)))
    figure, pair = panels(1, 2, size, Margins(right=room_for(names) + 0.75))
    rows = [[n for n in result.grid[1] if n >= _FEWEST_ROWS_SHOWN] for result in results]
    for axes, measure in zip(pair, ("spearman", "kendall"), strict=True):
        for index, (result, sizes) in enumerate(zip(results, rows, strict=True)):
            dashes = "--" if result.series.dataset.source == "redundancy" else "-"
            axes.plot(sizes, result.on_grid(measure, result.grid[0], sizes)[-1], ls=dashes, **line_style(index))
        size_axis(axes, [2048, 4096, 8192, 16384], "rows, n")
        axes.set_title(f"{measure.capitalize()} distance")
        axes.grid(axis="y")
    legend_beside(pair[1], names)
    return figure


def scalar_sketch() -> Figure:
    """Sketch the minimum, the 5% amount and the area on an invented error curve."""
    amounts = np.linspace(0, 10, 200)
    error = 0.2 + 0.6 * np.exp(-0.65 * amounts)
    near = int(np.argmax(error <= 1.05 * error.min()))
    figure, (axes,) = panels(1, 1, (4.8, 2.0), Margins(left=0.4, top=0.1, bottom=0.35), xticks=[], yticks=[])
    axes.fill_between(amounts, error, color=BLUE, alpha=0.15, linewidth=0)
    axes.plot(amounts, error, color=BLUE)
    axes.plot([amounts[near]] * 2, [0, error[near]], "--", color=RED)
    axes.text(1.0, 0.1, "area, or over m and n volume: VuEr")
    for point, text, place in (
        (near, "least data within 5% of\nthe minimum: Er5", (3.0, 0.55)),
        (-2, "minimum: MinEr", (7.4, 0.4)),
    ):
        axes.annotate(text, (amounts[point], error[point]), place, arrowprops={"arrowstyle": "->", "color": INK})
    axes.set(xlim=(0, 10), ylim=(0, 0.85), xlabel="amount of data", ylabel="error")
    return figure
