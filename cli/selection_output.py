"""This module prints the result of `select`, and writes its scores."""

import csv
from pathlib import Path
from typing import Any

import numpy as np

from fsparity.api.folds import FoldSelections
from fsparity.cli.console import out, print_fields
from fsparity.files.formulas import spreadsheet_text
from fsparity.plumbing.atomic import replacing
from fsparity.selections.listing import fields_of, headline, path_fields
from fsparity.selections.saved import as_json, plain
from fsparity.selections.selection import Selection


def selection_json(selection: Selection, folds: FoldSelections | None, cv_seed: int) -> dict[str, Any]:
    printed = as_json(selection)
    if folds is not None:
        names = ("mean_rank", "sd_rank", "mean_score", "sd_score") if folds.counts is None else ("counts",)
        figures = {name: plain(getattr(folds, name)) for name in names}
        printed["cross_validation"] = {"folds": len(folds.selections), "seed": cv_seed, **figures}
    return printed


def print_selection(selection: Selection, most: int | None) -> None:
    out.print(headline(selection))
    print_fields(fields_of(selection, most), most, len(selection.columns))


def print_path(selection: Selection, most: int | None) -> None:
    out.print("\nThe search's best subset, step by step:")
    print_fields(path_fields(selection), most)


def print_folds(folds: FoldSelections, most: int | None) -> None:
    if folds.counts is not None:
        columns = [column for column in np.argsort(-folds.counts, kind="stable").tolist() if folds.counts[column]]
        fields = {"folds": folds.counts[columns].tolist()}
    else:
        assert folds.mean_rank is not None
        columns = [at for at in np.argsort(folds.mean_rank, kind="stable").tolist() if folds.mean_rank[at] > 0]
        pairs = {"mean rank": (folds.mean_rank, folds.sd_rank), "mean score": (folds.mean_score, folds.sd_score)}
        fields = {
            name: [f"{means[column]:.4g} +- {sds[column]:.2g}" for column in columns]
            for name, (means, sds) in pairs.items()
            if means is not None and sds is not None
        }
    out.print(f"\nIn {len(folds.selections)} folds:")
    print_fields({"index": columns, "feature": folds.selections[0].names_of(columns), **fields}, most)


def write_scores(selection: Selection, path: Path) -> None:
    """Write every feature's score: first the chosen features in their order, and then the others, best first."""
    assert selection.header is not None
    fields, scores = fields_of(selection), selection.scores
    others = np.delete(np.arange(selection.header.n_features), selection.columns)
    others = others if scores is None else others[np.argsort(-scores[others], kind="stable")]
    rest: dict[str, list[Any]] = {"index": others.tolist(), "feature": selection.names_of(others.tolist())}
    rest |= {} if scores is None else {"score": scores[others].tolist()}
    columns = {name: [*values, *rest.get(name, [None] * len(others))] for name, values in fields.items()}
    columns["feature"] = [*map(spreadsheet_text, columns["feature"])]
    columns["selected"] = [1] * len(selection.columns) + [0] * len(others)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*map(plain, columns.values()), strict=True)])
