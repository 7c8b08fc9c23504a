"""Draws the pictures of an evaluation. They are narrow enough to be read on a phone."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import NullLocator, PercentFormatter

from fsparity.evaluation.fields import EvaluationFields, MethodEvaluation
from fsparity.evaluation.tables import feature_fields, fused_fields, scoring_name
from fsparity.plumbing.messages import label
from fsparity.reporting.canvas import BLUE, GREY, INK, line_style, size_label

_WIDTH = 5.6
_MOST_FEATURES = 25
_LONGEST_NAME = 26
_MOST_NUMBERED = 10
_TICKS = (1, 2, 5, 10, 20, 50, 100, 200, 500)


def _axes(height: float) -> tuple[Figure, Axes]:
    figure = Figure((_WIDTH, height), layout="constrained")
    return figure, figure.add_subplot()


def _rows(names: list[str], extra_height: float) -> tuple[Figure, Axes]:
    figure, axes = _axes(extra_height + 0.2 * len(names))
    axes.set_yticks(range(len(names)), [label(name, _LONGEST_NAME) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    return figure, axes


def curves(evaluation: EvaluationFields) -> Figure:
    """Draw each method's score against its number of features. A method that chooses its own size is one point."""
    figure, axes = _axes(4.0 + 0.1 * len(evaluation.methods))
    for index, method in enumerate(evaluation.methods):
        style, name = line_style(index), label(method.name, _LONGEST_NAME)
        if len(method.sizes) > 1:
            spread = method.curve - method.curve_error, method.curve + method.curve_error
            axes.fill_between(method.sizes, *spread, color=style["color"], alpha=0.13, linewidth=0)
            axes.plot(method.sizes, method.curve, label=name, **style)
            chosen = method.sizes == len(method.selection.columns)
            axes.plot(method.sizes[chosen], method.curve[chosen], "o", ms=12, mfc="none", mec=style["color"], mew=1.5)
        else:
            at = max(method.mean_size, 1)
            axes.errorbar(at, method.score, method.standard_error, ms=7, capsize=3, ls="", label=name, **style)
    axes.axhline(evaluation.all_features, color=INK, linestyle="--", linewidth=1, label="all features")
    axes.axhline(evaluation.chance, color=INK, linestyle=":", linewidth=1, label="chance")
    if any(len(method.sizes) > 1 for method in evaluation.methods):
        axes.plot([], [], "o", ms=10, mfc="none", mec=INK, mew=1.5, label="recommended size")
        axes.fill_between([], [], color=INK, alpha=0.13, linewidth=0, label="standard error")
    if any(len(method.sizes) <= 1 for method in evaluation.methods):
        axes.errorbar([], [], [], color=INK, capsize=3, ls="", label="standard error of one size")
    most = max(2, *(max(method.mean_size, *method.sizes.tolist(), 1) for method in evaluation.methods))
    powers = (10**power for power in range(3, 10))
    ticks = [tick for tick in (*_TICKS, *powers) if tick < most / 1.7 and (most < 3000 or str(tick)[0] == "1")]
    axes.set_xscale("log")
    axes.set_xticks([*ticks, round(most)], map(size_label, [*ticks, round(most)]))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set(xlabel="Features kept", ylabel=label(scoring_name(evaluation)))
    axes.grid(axis="y")
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def frequencies(method: MethodEvaluation) -> Figure:
    fields = feature_fields(method)
    shown = [at for at in range(len(fields["kept"]))[:_MOST_FEATURES] if fields["kept"][at] or fields["frequency"][at]]
    figure, axes = _rows([fields["feature"][at] for at in shown] or ["none"], 1.1)
    colours = [BLUE if fields["kept"][at] else GREY for at in shown]
    axes.barh(range(len(shown)), [fields["frequency"][at] for at in shown], color=colours)
    half = axes.axvline(0.5, color=INK, linestyle=":", linewidth=1, label="half of the folds")
    keys = [Patch(color=BLUE, label="kept on all rows"), Patch(color=GREY, label="not kept"), half]
    figure.legend(handles=keys, loc="outside upper center", ncols=3)
    axes.set(xlim=(0, 1), xlabel="Folds that kept it")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def fused(evaluation: EvaluationFields) -> Figure:
    fields, names = fused_fields(evaluation), [method.name for method in evaluation.methods]
    shares = np.array([fields[name][:_MOST_FEATURES] for name in names]).T
    figure, axes = _rows(list(fields["feature"][:_MOST_FEATURES]), 1.3)
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    figure.colorbar(image, label="Folds that kept it", format=PercentFormatter(1), aspect=30)
    for (row, column), share in np.ndenumerate(shares):
        colour = "white" if share > 0.6 else INK
        axes.text(
            column,
            row,
            f"{share:.0%}" * bool(share and len(names) <= _MOST_NUMBERED),
            ha="center",
            va="center",
            color=colour,
            size=7,
        )
    axes.set_xticks(
        range(len(names)),
        [label(name, _LONGEST_NAME) for name in names],
        rotation=45,
        ha="right",
        rotation_mode="anchor",
    )
    axes.spines[:].set_visible(False)
    return figure
