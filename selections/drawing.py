"""This module draws a selection."""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from fsparity.plumbing.atomic import replacing
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.fonts import add_fallback_fonts
from fsparity.plumbing.messages import label
from fsparity.selections.fields import SelectionFields
from fsparity.selections.listing import path_fields, title_of

_BLUE, _PALE_BLUE, _RED, _GREEN, _GREY = "#0072b2", "#a6cee9", "#d55e00", "#009e73", "#b0b0b0"

_Rows = Callable[[Sequence[str]], Any]
"""Such a function returns axes with a row for each label, from the top down."""


def draw(selection: SelectionFields, top: int, ax: Any = None, new_figure: Callable[..., Figure] | None = None) -> Any:
    def axes(n_rows: int) -> Any:
        if ax is not None:
            return ax
        if new_figure is None:
            from matplotlib.pyplot import figure
        made = (new_figure or figure)(figsize=(6.8, 1.3 + 0.25 * n_rows), layout="constrained").add_subplot()
        made.spines[["top", "right"]].set_visible(False)
        return made

    def rows(labels: Sequence[str]) -> Any:
        made = axes(len(labels))
        made.set_yticks(range(len(labels)), [label(text, 40) for text in labels], parse_math=False)
        made.set_ylim(len(labels) - 0.5, -0.5)
        add_fallback_fonts(made.figure)
        return made

    if selection.path:
        return _path_by_name(selection, rows) if len(selection.path) <= top else _path_by_number(selection, axes(11))
    if selection.criterion is not None:
        return _criterion(selection, top, rows)
    if selection.scores is None and selection.ranking is None:
        raise InputError("This selection has no scores and no path to draw. The native backend gives the path.")
    return _scores(selection, top, rows)


def write_picture(selection: SelectionFields, top: int, path: Path) -> None:
    with replacing(path) as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        draw(selection, top, new_figure=Figure).figure.savefig(scratch, dpi=150)


def _scores(selection: SelectionFields, top: int, rows: _Rows) -> Any:
    kept = selection.columns if selection.order is None else selection.order
    scores = selection.scores
    if scores is None:
        scores = selection.places(selection.header.n_features if selection.header else int(kept.max()) + 1)
    by_score = np.argsort(-scores, kind="stable")[: np.count_nonzero(~np.isnan(scores))]
    shown = np.concatenate((kept, by_score[~np.isin(by_score, kept)]))[:top]
    ax = rows(selection.names_of(shown.tolist()))
    ax.barh(range(len(shown)), scores[shown], color=np.where(np.arange(len(shown)) < len(kept), _BLUE, _GREY))
    measure = "place, counted from the worst" if selection.scores is None else "score"
    ax.set_xlabel(f"{title_of(selection)} {measure}" + " (grey: not kept)" * (len(shown) > len(kept)))
    return ax


def _criterion(selection: SelectionFields, top: int, rows: _Rows) -> Any:
    assert selection.criterion is not None
    criterion = selection.criterion[:top]
    ax = rows(selection.names[:top])
    ax.barh(range(len(criterion)), criterion, color=_PALE_BLUE, label="criterion")
    for name, values, style in (
        ("relevance", selection.relevance, {"color": _GREEN, "marker": "o"}),
        ("redundancy", selection.redundancy, {"color": _RED, "marker": "x"}),
    ):
        if values is not None:
            ax.plot(
                values[:top],
                range(len(criterion)),
                linestyle="",
                markersize=5,
                clip_on=False,
                label=f"{name}, bits",
                **style,
            )
    ax.axvline(0, color="black", linewidth=0.6)
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, frameon=False, borderaxespad=0, columnspacing=1)
    ax.set_xlabel(f"{title_of(selection)} criterion when the feature was chosen")
    return ax


def _path_by_name(selection: SelectionFields, rows: _Rows) -> Any:
    steps = path_fields(selection)
    ax = rows([f"start: {steps['change'][0]}", *steps["change"][1:]])
    ax.plot(steps["merit"], steps["step"], color=_BLUE, marker="o")
    ax.grid(axis="y", color="#e4e8ec")
    ax.set_xlabel(f"{title_of(selection)} merit after each step")
    return _with_last_word(selection, ax)


def _path_by_number(selection: SelectionFields, ax: Any) -> Any:
    steps = path_fields(selection)
    ax.plot(steps["step"], steps["merit"], color=_BLUE)
    ax.set_xlabel(f"Step, from {steps['size'][0]:,} features to {steps['size'][-1]:,}")
    ax.set_ylabel(f"{title_of(selection)} merit")
    return _with_last_word(selection, ax)


def _with_last_word(selection: SelectionFields, ax: Any) -> Any:
    if selection.merit != selection.search_merit and selection.merit == selection.merit:
        last = (values[-1:] for values in ax.lines[-1].get_data())
        ax.plot(*last, color=_RED, marker="s", linestyle="", label="locally predictive, added after the search")
        ax.legend(loc="lower right", bbox_to_anchor=(1, 1), frameon=False, borderaxespad=0)
    return ax
