"""This module styles figures, lays them out in inches and renders them. pyplot and layout engines are too slow."""

import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from fsparity.plumbing.fonts import add_fallback_fonts
from fsparity.plumbing.messages import label

DOTS_PER_INCH = 150
# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
BLUE, RED, GREY, INK = "#0072B2", "#D55E00", "#B4BAC1", "#1C2530"
_COLOURS = (BLUE, RED, "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000")
_MARKERS = "os^DvPX<>*"

_INCHES_PER_LETTER = 0.072
_STYLE = {
    "font.size": 9,
    "text.parse_math": False,  # a dollar sign in a user's name is a dollar sign
    "axes.titlesize": 9.5,
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "grid.color": "#E4E8EC",
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "legend.frameon": False,
    "legend.fontsize": 8.5,
}


class Margins(NamedTuple):
    """Margins are in inches, round a grid of panels and between the panels."""

    left: float = 0.8
    right: float = 0.2
    top: float = 0.35
    bottom: float = 0.55
    across: float = 0.8
    down: float = 0.7


def render(draw: Callable[[], Figure]) -> dict[str, bytes]:
    """Render the figure as PNG and as PDF, whatever the user's own Matplotlib settings are."""
    png, pdf = io.BytesIO(), io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # `add_fallback_fonts` says it once
        add_fallback_fonts(figure := draw())
        figure.savefig(png, format="png", dpi=DOTS_PER_INCH)
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return {"png": png.getvalue(), "pdf": pdf.getvalue()}


def panels(
    rows: int, columns: int, size: tuple[float, float], margins: Margins, **options: Any
) -> tuple[Figure, list[Any]]:
    """Return a figure with a grid of panels of `size` inches each, and those panels row by row."""
    width = margins.left + columns * (size[0] + margins.across) - margins.across + margins.right
    height = margins.top + rows * (size[1] + margins.down) - margins.down + margins.bottom
    figure = Figure((width, height))
    corners = [
        (margins.left + column * (size[0] + margins.across), margins.bottom + row * (size[1] + margins.down))
        for row in reversed(range(rows))
        for column in range(columns)
    ]
    boxes = [(x / width, y / height, size[0] / width, size[1] / height) for x, y in corners]
    return figure, [figure.add_axes(box, **options) for box in boxes]


def room_for(labels: Sequence[str]) -> float:
    """Return the inches that the longest label needs."""
    return _INCHES_PER_LETTER * max((len(label(text)) for text in labels), default=0)


def line_style(index: int) -> dict[str, Any]:
    """Return a line's colour and marker. Both vary, so that no line depends on colour alone."""
    return {"color": _COLOURS[index % len(_COLOURS)], "marker": _MARKERS[index % len(_MARKERS)]}


def legend_beside(axes: Axes, names: Sequence[str]) -> None:
    """Add a legend that names the lines in the order in which they were drawn."""
    texts = [f" {label(name)}" for name in names]  # Matplotlib hides a label that starts with an underscore
    axes.legend(axes.lines, texts, loc="upper left", bbox_to_anchor=(1.02, 1.03), labelspacing=0.35, handletextpad=0.3)


def decade_ticks(axis: Axis, text: Callable[[float], str]) -> None:
    """Put plainly written ticks at powers of ten, and widen the logarithmic axis to hold at least two."""
    low, high = axis.get_view_interval()
    if high / low < 100:
        stretch = (100 * low / high) ** 0.5
        axis.set_view_interval(low / stretch, high * stretch)
    axis.set_major_locator(LogLocator(numticks=9))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: text(value)))


def size_label(size: float) -> str:
    return f"{size:,.0f}"


def thinned(count: int, most: int) -> range:
    """Return at most `most` evenly spaced positions out of `count`, including the last."""
    step = -(-count // most)
    return range((count - 1) % step, count, step)


def size_axis(axes: Axes, sizes: Sequence[int], title: str) -> None:
    """Make the horizontal axis logarithmic, with ticks at the grid's own sizes."""
    ticks = [sizes[position] for position in thinned(len(sizes), 6)]
    axes.set_xscale("log")
    axes.set_xticks(ticks, map(size_label, ticks))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel(title)
