"""These charts sum up a study by its Pareto front and its speed-up over the tools."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.figure import Figure

from fsparity.plumbing.messages import label
from fsparity.reporting.canvas import (
    BLUE,
    GREY,
    INK,
    Margins,
    decade_ticks,
    legend_beside,
    line_style,
    panels,
    room_for,
)
from fsparity.study.analysis.standings import Standing
from fsparity.study.report.wording import BY, contender_label, duration, significant


class SpeedupBar(NamedTuple):
    name: str
    ratio: float
    against_original: bool


def pareto_chart(standings: Sequence[Standing], settings: Sequence[str]) -> Figure:
    """Plot error against time and distance. Methods on the front are filled, and `settings` sets the colours."""
    names = [contender_label(standing.series) for standing in standings]
    margins = Margins(right=room_for(names) + 0.75, top=0.15)
    figure, pair = panels(1, 2, (3.0, max(2.4, 0.185 * len(names))), margins)
    for axes, measure in zip(pair, ("time", "distance"), strict=True):
        for standing in standings:
            style = line_style(settings.index(standing.series.setting.id)) | {
                "markersize": 8,
                "ls": "",
                "fillstyle": "full" if standing.on_front else "none",
            }
            axes.plot(standing.levels[measure], standing.levels["error"], **style)
        axes.set(xlabel=f"mean {measure}", ylabel="mean error")
        axes.margins(0.1)
        axes.locator_params(nbins=5)
        axes.grid()
    pair[0].set_xscale("log")
    decade_ticks(pair[0].xaxis, duration)
    legend_beside(pair[1], names)
    return figure


def speedup_chart(bars: Sequence[SpeedupBar]) -> Figure:
    """Draw bars that start at 1 on a logarithmic axis, so that a slowdown points the other way."""
    names, ratios = [label(bar.name) for bar in bars], [bar.ratio for bar in bars]
    margins = Margins(left=room_for(names) + 0.25, top=0.1)
    figure, (axes,) = panels(1, 1, (5.2, 0.3 * len(bars) + 0.1), margins, xscale="log")
    colours = [BLUE if bar.against_original else GREY for bar in bars]
    drawn = axes.barh(range(len(bars)), [ratio - 1 for ratio in ratios], 0.68, left=1, color=colours)
    axes.bar_label(drawn, [f"{significant(ratio)}{BY}" for ratio in ratios], padding=3)
    axes.axvline(1, color=INK, linewidth=0.8)
    axes.set(xlim=(min(min(ratios) / 3, 0.8), max(3 * max(ratios), 100)), ylim=(len(bars) - 0.4, -0.6))
    axes.set_yticks(range(len(bars)), names)
    axes.set_xlabel("the tool's time over the native time, in the largest cell")
    axes.grid(axis="x")
    decade_ticks(axes.xaxis, lambda ratio: f"{significant(ratio)}{BY}")
    return figure
