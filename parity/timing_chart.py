"""Draws the times of native code beside those of the original tools."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fsparity.parity.timing import MethodTiming
from fsparity.plumbing.atomic import replacing
from fsparity.reporting.canvas import BLUE, INK, RED, decade_ticks, line_style, render


def write_chart(timings: Sequence[MethodTiming], path: Path) -> None:
    """Write the chart as PNG or PDF, by the path's ending."""
    content = render(partial(_chart, [each for each in timings if each.native_seconds]))[path.suffix[1:].lower()]
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def _chart(timings: Sequence[MethodTiming]) -> Figure:
    height, has_growth = 1.3 + 0.28 * len(timings), any(each.growth for each in timings)
    figure = Figure((7.2, height + 3.2 * has_growth), layout="constrained")
    parts = figure.subfigures(1 + has_growth, squeeze=False, height_ratios=[height, 3.2][: 1 + has_growth])[:, 0]
    _times(parts[0].add_subplot(), timings)
    parts[0].legend(loc="outside upper center", ncols=3)
    if has_growth:
        by_rows, by_columns = parts[1].subplots(1, 2, sharey=True)
        for index, timing in enumerate(timings):
            half = len(timing.growth) // 2
            _growth(by_rows, [*timing.growth[:half], timing], "n_samples", index)
            _growth(by_columns, [*timing.growth[half:], timing], "n_features", index)
        by_rows.set(xlabel="Rows", ylabel="Seconds of one fit")
        by_columns.set(xlabel="Features")
        decade_ticks(by_rows.yaxis, "{:g}".format)
        by_rows.plot([], [], color=INK, label="native")
        by_rows.plot([], [], color=INK, linestyle="--", label="original")
        parts[1].legend(*by_rows.get_legend_handles_labels(), loc="outside right upper")
    return figure


def _times(axes: Axes, timings: Sequence[MethodTiming]) -> None:
    for side, colour in (("native", BLUE), ("original", RED)):
        found = [(row, each) for row, each in enumerate(timings) if getattr(each, f"{side}_range")]
        rows, ranges = [row for row, _ in found], [getattr(each, f"{side}_range") for _, each in found]
        axes.hlines(rows, [low for low, _ in ranges], [high for _, high in ranges], color=colour)
        medians = [getattr(each, f"{side}_seconds") for _, each in found]
        axes.plot(medians, rows, "o", color=colour, label=f"{side}: median and range")
    if stopped := [(each.original_seconds, row) for row, each in enumerate(timings) if each.stopped]:
        axes.plot(*zip(*stopped, strict=True), ">", color=RED, fillstyle="none", label="original was stopped")
    axes.set_yticks(range(len(timings)), [each.method + " (differs)" * (each.same is False) for each in timings])
    axes.set(xscale="log", xlabel="Seconds of one fit", ylim=(len(timings) - 0.5, -0.5))
    decade_ticks(axes.xaxis, "{:g}".format)
    axes.grid(axis="y")


def _growth(axes: Axes, timings: Sequence[MethodTiming], size: str, index: int) -> None:
    for side, dashes, name in (("native", "-", timings[0].method), ("original", "--", None)):
        found = [each for each in timings if getattr(each, f"{side}_range")]
        sizes, seconds = [getattr(each, size) for each in found], [getattr(each, f"{side}_seconds") for each in found]
        axes.semilogy(sizes, seconds, linestyle=dashes, label=name, **line_style(index))
