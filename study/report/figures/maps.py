"""This module draws the surfaces as colour maps, with a row for each measure and a column for each method."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure

from fsparity.plumbing.arrays import Floats
from fsparity.plumbing.messages import label
from fsparity.reporting.canvas import INK, Margins, decade_ticks, panels, size_label, thinned
from fsparity.study.analysis.experiments import grouped, one_backend_each
from fsparity.study.analysis.series import SeriesResult
from fsparity.study.report.wording import NO_PARITY_CLAIM, duration, has_parity_claim

_PANEL = (1.85, 1.15)
_MARGINS = Margins(left=1.0, right=0.95, top=0.45, bottom=0.55, across=0.22, down=0.26)

Cells = dict[tuple[float, float], float]
"""`Cells` maps each planned (up, across) point to its value, or to NaN if it is unfinished."""


class _Panel(NamedTuple):
    cells: Cells
    note: str = ""


class _Row(NamedTuple):
    title: str
    scale: Normalize
    panels: list[_Panel]


@dataclass(frozen=True)
class Scales:
    """All maps of one experiment share these colour scales."""

    error: float
    distance: float
    time: tuple[float, float]

    @classmethod
    def of(cls, results: Sequence[SeriesResult]) -> "Scales":
        error, distance, time = (_values(results, measure) for measure in ("error", "distance", "time"))
        decades = np.log10(time[time > 0]) if (time > 0).any() else np.zeros(1)
        lowest = math.floor(decades.min())
        return cls(
            math.ceil(10 * error.max(initial=0.1)) / 10,
            math.ceil(10 * distance.max(initial=1.0)) / 10,
            (10.0**lowest, 10.0 ** max(math.ceil(decades.max()), lowest + 2)),
        )


def surface_maps(results: Sequence[SeriesResult], scales: Scales) -> Figure:
    """Map error, distance and time over m and n for one data set. Each backend has its own row of times."""
    columns = one_backend_each(results)
    rows = [
        _Row(measure.capitalize(), Normalize(0, top), [_Panel(_cells(result, measure)) for result in columns])
        for measure, top in (("error", scales.error), ("distance", scales.distance))
    ]
    for backend, timed in grouped(results, lambda result: result.series.backend).items():
        found = {result.setting: _Panel(_cells(result, "time"), _tool_note(result)) for result in timed}
        row = [found.get(column.setting, _Panel({})) for column in columns]
        rows.append(_Row(f"Time, {backend}", LogNorm(*scales.time), row))
    return _draw(rows, list(map(_column_title, columns)), "features, m")


def redundancy_maps(results: Sequence[SeriesResult], scales: Scales) -> Figure:
    """Map each distance over the redundancy rho and n, at the largest m."""
    columns = list(grouped(one_backend_each(results), lambda result: result.setting).values())
    measures = {"spearman": "Spearman", "kendall": "Kendall"}
    if any(result.series.setting.output == "subset" for result in results):
        measures = {"distance": "Jaccard = Tanimoto"}
    rows = [
        _Row(title, Normalize(0, scales.distance), [_Panel(_cells_by_rho(column, measure)) for column in columns])
        for measure, title in measures.items()
    ]
    return _draw(rows, [_column_title(column[0]) for column in columns], "redundancy", with_values=True)


def _values(results: Iterable[SeriesResult], measure: str) -> Floats:
    values = np.concatenate([result.surfaces[measure].ravel() for result in results])
    return np.asarray(values[np.isfinite(values)])


def _cells(result: SeriesResult, measure: str) -> Cells:
    n_features, n_samples = result.grid
    return {(n_features[i], n_samples[j]): value for (i, j), value in np.ndenumerate(result.surfaces[measure])}


def _cells_by_rho(results: Sequence[SeriesResult], measure: str) -> Cells:
    return {
        (result.series.dataset.options.get("rho", 0), n_samples): value
        for result in results
        for n_samples, value in zip(result.grid[1], result.surfaces[measure][-1], strict=True)
    }


def _column_title(result: SeriesResult) -> str:
    lines = textwrap.wrap(label(result.setting), 20) or [""]
    return "\n".join(lines if has_parity_claim(result.series.setting) else [label(result.setting, 20), NO_PARITY_CLAIM])


def _tool_note(result: SeriesResult) -> str:
    series = result.series
    return "" if series.backend == "native" else f"{label(series.version, 20)}, {series.evidence}"


def _draw(rows: Sequence[_Row], titles: Sequence[str], up_title: str, *, with_values: bool = False) -> Figure:
    points = [point for row in rows for panel in row.panels for point in panel.cells]
    up, across = (sorted({point[axis] for point in points}) for axis in range(2))
    figure, flat = panels(len(rows), len(titles), _PANEL, _MARGINS, xticks=[], yticks=[], frame_on=False)
    grid = [flat[start : start + len(titles)] for start in range(0, len(flat), len(titles))]
    for row, line in zip(rows, grid, strict=True):
        for panel, axes in zip(row.panels, line, strict=True):
            _paint(axes, panel, up, across, row.scale)
            if with_values:
                _write_values(axes, panel, up, across, row.scale)
        shown = thinned(len(up), 7)
        line[0].set_yticks([i + 0.5 for i in shown], [f"{up[i]:,.10g}" for i in shown])
        line[0].set_ylabel(up_title, size=8)
        line[0].text(
            -0.46, 0.5, row.title, transform=line[0].transAxes, rotation=90, va="center", ha="center", weight="bold"
        )
        _colour_bar(figure, line[-1], row.scale)
    for title, top, bottom in zip(titles, grid[0], grid[-1], strict=True):
        top.set_title(title, weight="bold", pad=4)
        shown = thinned(len(across), 4)
        bottom.set_xticks([i + 0.5 for i in shown], [size_label(across[i]) for i in shown])
        bottom.set_xlabel("rows, n", size=8)
    return figure


def _paint(axes: Axes, panel: _Panel, up: Sequence[float], across: Sequence[float], scale: Normalize) -> None:
    values = np.array([[panel.cells.get((y, x), np.nan) for x in across] for y in up])
    axes.pcolormesh(values, norm=scale, cmap=_palette(scale))
    holes = [(across.index(x) + 0.5, up.index(y) + 0.5) for (y, x), value in panel.cells.items() if math.isnan(value)]
    if holes:
        axes.plot(*zip(*holes, strict=True), "x", color=INK, markeredgewidth=0.7, scalex=False, scaley=False)
    if not panel.cells:
        axes.text(0.5, 0.5, "not run here", transform=axes.transAxes, ha="center", va="center", color="grey")
    if panel.note:
        axes.set_title(panel.note, size=7.5, pad=3)


def _write_values(axes: Axes, panel: _Panel, up: Sequence[float], across: Sequence[float], scale: Normalize) -> None:
    for (y, x), value in panel.cells.items():
        if not math.isnan(value):
            place, colour = (across.index(x) + 0.5, up.index(y) + 0.5), INK if scale(value) > 0.6 else "white"
            axes.text(*place, f"{value:.2f}", color=colour, size=7.5, ha="center", va="center")


def _palette(scale: Normalize) -> str:
    return "magma" if isinstance(scale, LogNorm) else "viridis"


def _colour_bar(figure: Figure, beside: Axes, scale: Normalize) -> None:
    colours = ScalarMappable(scale, _palette(scale))
    box, inch = beside.get_position(), 1 / figure.get_figwidth()
    bar = figure.colorbar(colours, figure.add_axes((box.x1 + 0.14 * inch, box.y0, 0.11 * inch, box.height)))
    bar.outline.set_visible(False)
    if isinstance(scale, LogNorm):
        decade_ticks(bar.ax.yaxis, duration)
    else:
        top = scale.vmax or 1
        bar.set_ticks([0, top / 2, top], labels=["0", f"{top / 2:g}", f"{top:g}"])
