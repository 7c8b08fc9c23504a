"""Writes an evaluation as one offline page, with its figures and tables beside it."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from fsparity.evaluation import figures, summary, tables
from fsparity.evaluation.fields import EvaluationFields, MethodEvaluation
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import some_of
from fsparity.reporting.document import (
    NO_VALUE,
    Block,
    Cell,
    Finding,
    Findings,
    Picture,
    Section,
    Sheet,
    Tabs,
    Text,
    file_name,
)
from fsparity.reporting.files import figures_and_tables
from fsparity.reporting.folder import STUDY_STORE, check_writable, publish
from fsparity.reporting.page import Title, page_html
from fsparity.selections.listing import Fields, spelled
from fsparity.selections.saved import json_text

_MOST_ROWS = 100
_MOST_PRINTED_ROWS = 25


def check_folder(folder: Path) -> None:
    """Raise now, before any long work, if the report should not go there."""
    if (folder / STUDY_STORE).exists():
        raise InputError(f"{folder} holds a study, whose report this would replace. Choose another folder.")
    check_writable(folder)


def write_report(evaluation: EvaluationFields, folder: Path) -> Path:
    check_folder(folder)
    sections = [
        Section("result", "Result", list(_result(evaluation))),
        Section("size", "How many features", list(_sizes(evaluation))),
        Section("features", "Which features", _by_method(evaluation, _features)),
        *([Section("agreement", "Where the methods agree", _agreement(evaluation))] * (len(evaluation.methods) > 1)),
    ]
    files, header = figures_and_tables(sections), evaluation.selection.header
    target = header.target if header else "the target"
    title = Title(
        f"Features that predict {target}", "Evaluation", f"{summary.setting(evaluation)} · seed {evaluation.seed}"
    )
    files["report.html"] = page_html(title, sections, files).encode()
    files["evaluation.json"] = json_text(tables.as_json(evaluation)).encode()
    publish(folder, files)
    return folder / "report.html"


def _result(evaluation: EvaluationFields) -> Iterator[Block]:
    best, caution = evaluation.best, summary.caution(evaluation)
    if caution:
        yield Text(caution, "caution")
    score, value = summary.with_error(evaluation.score, evaluation.standard_error), best.stability.value
    keep = [f"By {best.name}: {some_of(evaluation.selected) or 'none'}.", *filter(None, [summary.size_range(best)])]
    expect = [
        f"{tables.scoring_name(evaluation)} {summary.tested_on(evaluation)}, with its standard error.",
        summary.baselines(evaluation),
    ]
    steady = [f"Nogueira's index is {summary.stability(best)}. 1 is the same features in every fold, and 0 is chance."]
    yield Findings(
        [
            Finding("Recommendation", summary.keeping(evaluation), keep, "features"),
            Finding("Score to report", score, expect, "size", "caution" if caution else "good"),
            Finding("Stability", NO_VALUE if math.isnan(value) else f"{value:.2f}", steady, "features"),
        ]
    )
    yield Text(
        "The features, their number and the method were all chosen without the rows that this score is taken on. "
        "The scores below helped to choose, so they are flattered. "
        "To reduce a test file: fsparity apply evaluation.json FILE --output OUT"
    )
    yield from (Text(str(mend)) for mend in evaluation.selection.mended)
    yield from map(Text, summary.copies(evaluation))
    caption = (
        f"Each method's {tables.scoring_name(evaluation)} on the same folds, had it been the only one, "
        "and its stability with a 95% interval from low to high."
    )
    yield _sheet("methods", caption, tables.method_fields(evaluation))


def _sizes(evaluation: EvaluationFields) -> Iterator[Block]:
    caption = (
        "The score on held-out rows, with one standard error on either side. A ring marks the fewest features within "
        "one standard error of a curve's best. A curve's highest point is flattered by being the highest."
    )
    yield Picture("curve", caption, partial(figures.curves, evaluation))
    yield from _by_method(evaluation, partial(_curve, tables.scoring_name(evaluation)))


def _by_method(evaluation: EvaluationFields, blocks: Any) -> list[Block]:
    panes = {method.name: own for method in evaluation.methods if (own := blocks(method))}
    return [Tabs(panes)] if len(panes) > 1 else next(iter(panes.values()), [])


def _curve(measure: str, method: MethodEvaluation) -> list[Block]:
    caption = (
        f"The {measure} of {method.name} by the number of features. The highest is flattered by being the highest."
    )
    sheet = _sheet(file_name("curve", method.name), caption, tables.curve_fields(method, measure))
    return [sheet] if len(method.sizes) else []


def _features(method: MethodEvaluation) -> list[Block]:
    name, consensus = file_name("features", method.name), method.consensus
    more = f" and {len(consensus) - _MOST_ROWS:,} more" * (len(consensus) > _MOST_ROWS)
    return [
        Text(f"Consensus, kept by more than half of the folds: {', '.join(consensus[:_MOST_ROWS]) or 'none'}{more}."),
        Picture(name, f"How often {method.name} kept each feature.", partial(figures.frequencies, method)),
        _sheet(
            name,
            f"Whether {method.name} keeps each feature on all rows, and the share of folds in which it did.",
            tables.feature_fields(method),
        ),
    ]


def _agreement(evaluation: EvaluationFields) -> list[Block]:
    fused = "The geometric mean of a feature's rank over methods and folds, and how often each method kept it."
    return [
        _sheet("overlap", "How many kept features each pair of methods shares.", tables.overlap_fields(evaluation)),
        Picture(
            "fused", "The top of the fused ranking, and how often each was kept.", partial(figures.fused, evaluation)
        ),
        _sheet("fused-ranking", fused, tables.fused_fields(evaluation)),
    ]


def _sheet(name: str, caption: str, fields: Fields) -> Sheet:
    def cell(value: Any) -> Cell:
        if isinstance(value, str | bool):
            return Cell(value if isinstance(value, str) else spelled(value, 0))
        return Cell(NO_VALUE if math.isnan(value) else spelled(value, 3), value)

    rows = [[*map(cell, row)] for row in zip(*fields.values(), strict=True)]
    return Sheet(name, caption, list(fields), rows, most_shown=_MOST_ROWS, most_printed=_MOST_PRINTED_ROWS)
