"""Measure how well the choices of mRMR, JMI and CMIM predict under each rule for states: `make bench-states`."""

import argparse
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fsparity
from benchmarks.printing import print_table
from benchmarks.workloads import DATA, WEKA_SAMPLES
from fsparity import Table, read_table
from fsparity.api.doors import PLAIN, table_through

_RULES = {
    "whole numbers as levels": {"as_original": True},
    "sd": {"discretize": "sd"},
    "mdl": {"discretize": "mdl"},
    "supervised": {"discretize": "supervised"},
    "quantile": {"discretize": "quantile"},
}


def _tables(data_dir: Path) -> Iterator[tuple[str, Table, list[int]]]:
    colon = read_table(data_dir / "colon.csv.gz")
    yield "Madelon", read_table(data_dir / "madelon.mat"), [5, 10, 20]
    yield "Colon", colon, [5, 10, 20]
    yield "Colon, rounded", replace(colon, values=colon.values.round()), [5, 10, 20]
    yield "wine", table_through(PLAIN, *load_wine(return_X_y=True)), [2, 4, 6]
    yield "credit-g", read_table(WEKA_SAMPLES / "credit-g.arff"), [2, 4, 6]


def _score(table: Table, method: str, sizes: list[int], options: dict[str, object]) -> float:
    """Return the balanced accuracy on held-out rows, as a mean over the sizes and two models."""
    scores = []
    for train, test in RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0).split(
        table.values, table.labels
    ):
        selection = fsparity.select(table.take_rows(train), method=method, n_features_to_select=max(sizes), **options)
        for size, model in product(sizes, (KNeighborsClassifier(), LogisticRegression(class_weight="balanced"))):
            X = pd.get_dummies(table.take_columns(selection.ranking[:size]).X, dtype=float).to_numpy()
            predicted = make_pipeline(StandardScaler(), model).fit(X[train], table.labels[train]).predict(X[test])
            scores.append(balanced_accuracy_score(table.labels[test], predicted))
    return float(np.mean(scores))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, default=DATA, help="The folder with colon.csv.gz and madelon.mat.")
    data_dir = parser.parse_args().data_dir
    warnings.simplefilter("ignore", fsparity.InputWarning)
    tables, rows = list(_tables(data_dir)), []
    for method in ("mrmr", "jmi", "cmim"):
        for rule, options in _RULES.items():
            scores = [_score(table, method, sizes, options) for _, table, sizes in tables]
            rows.append([method, rule, *(f"{score:.3f}" for score in (*scores, np.mean(scores)))])
    print_table(["Method", "Rule", *(name for name, *_ in tables), "Mean"], rows)


if __name__ == "__main__":
    main()
