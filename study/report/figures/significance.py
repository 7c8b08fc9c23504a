"""This module draws Friedman's and Nemenyi's tests as bars and as critical-difference diagrams."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fsparity.plumbing.messages import label
from fsparity.reporting.canvas import BLUE, GREY, INK, RED, Margins, panels, room_for
from fsparity.study.measures import Friedman

_COLUMNS = 4


def rank_bars(names: Sequence[str], tests: Mapping[str, Friedman]) -> Figure:
    """Draw a panel for each scalar, with a bar for each method's mean rank."""
    margins = Margins(left=room_for(names) + 0.25, top=0.3, bottom=0.3, across=0.25, down=0.45)
    columns = min(_COLUMNS, len(tests))
    figure, grid = panels(-(-len(tests) // columns), columns, (1.9, 0.24 * len(names)), margins, xticks=[], yticks=[])
    for position, (axes, (scalar, test)) in enumerate(zip(grid, tests.items(), strict=False)):
        colours = [bar_colour(test, method) for method in range(len(names))]
        axes.bar_label(
            axes.barh(range(len(names)), test.mean_ranks, 0.72, color=colours), fmt="%.2f", padding=2, size=7.5
        )
        axes.set(xlim=(0, 1.22 * len(names)), ylim=(len(names) - 0.5, -0.5))
        axes.set_title(_title(scalar, test), loc="left")
        axes.spines["bottom"].set_visible(False)
        if position % columns == 0:
            axes.set_yticks(range(len(names)), map(label, names))
    for axes in grid[len(tests) :]:
        axes.remove()
    return figure


def bar_colour(test: Friedman, method: int) -> str:
    best = int(test.mean_ranks.argmin())
    if test.mean_ranks[method] == test.mean_ranks[best]:
        return BLUE
    return RED if test.differ(best, method) else GREY


def critical_differences(names: Sequence[str], tests: Mapping[str, Friedman]) -> Figure:
    """Stack Demšar's diagrams, which put methods on an axis of mean ranks and join those that do not differ."""
    side = room_for(names) + 0.85
    depth = (len(names) + 1) // 2 + 0.45 * max(len(cliques(test)) for test in tests.values()) + 0.3
    margins = Margins(left=side, right=side, top=0.75, bottom=0.1, down=0.8)
    figure, grid = panels(len(tests), 1, (4.2, 0.19 * depth), margins, yticks=[])
    for axes, (scalar, test) in zip(grid, tests.items(), strict=True):
        axes.set(xlim=(1, len(names)), ylim=(depth, 0), xticks=range(1, len(names) + 1))
        axes.xaxis.tick_top()
        axes.spines[["left", "bottom"]].set_visible(False)
        axes.spines["top"].set_visible(True)
        axes.set_title(f"{_title(scalar, test)}, critical difference {test.critical_difference:.2f}", pad=24)
        _draw_ranks(axes, names, test, depth)
    return figure


def cliques(test: Friedman) -> list[tuple[float, float]]:
    """Return the lowest and highest mean rank of each longest run of methods that the test cannot tell apart."""
    order = np.argsort(test.mean_ranks, kind="stable").tolist()
    runs, reached = [], 0
    for start, method in enumerate(order):
        end = max(place for place, other in enumerate(order) if not test.differ(method, other))
        if end > max(start, reached):
            runs.append((float(test.mean_ranks[method]), float(test.mean_ranks[order[end]])))
            reached = end
    return runs


def _draw_ranks(axes: Axes, names: Sequence[str], test: Friedman, depth: float) -> None:
    count, half = len(names), (len(names) + 1) // 2
    overhang = 0.03 * (count - 1)
    for place, method in enumerate(np.argsort(test.mean_ranks, kind="stable")):
        rank, left = test.mean_ranks[method], place < half
        height = depth - half + 0.5 + (place if left else count - 1 - place)
        edge = 1 - overhang if left else count + overhang
        axes.plot([rank, rank, edge], [0, height, height], color=INK, linewidth=0.7, clip_on=False)
        text = f"{label(names[method])}  {rank:.2f} " if left else f" {rank:.2f}  {label(names[method])}"
        axes.text(edge, height, text, ha="right" if left else "left", va="center")
    for level, run in enumerate(cliques(test), start=1):
        axes.plot(run, [0.45 * level] * 2, color=BLUE, linewidth=3.2, solid_capstyle="round", clip_on=False)


def _title(scalar: str, test: Friedman) -> str:
    return f"{scalar}, p = {test.p_value:.2g}" if test.p_value >= 0.001 else f"{scalar}, p < 0.001"
