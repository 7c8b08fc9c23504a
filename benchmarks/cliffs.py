"""Time the kinds of table on which a plain implementation is slow, each beside an easy twin: `make bench-cliffs`."""

import argparse
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

import fsparity
from benchmarks.printing import figure, print_machine, print_table
from benchmarks.workloads import DATA, Workload, dense, kdd
from fsparity.native.learners.nb import compiled_siblings
from fsparity.native.paths import PATHS, taking


class Ratio(NamedTuple):
    case: str
    seconds: float
    beside: str
    seconds_beside: float
    most: float


def _seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """Return the least processor time of some runs."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def _fit(workload: Workload, method: str) -> Callable[[], object]:
    return partial(fsparity.select, workload.X, workload.y, method, categorical=workload.categorical, as_original=True)


def many_levels(share: float, _: Path) -> list[Ratio]:
    rng, n_rows, ratios = np.random.default_rng(0), round(50_000 * share), []
    codes, numbers = rng.integers(300, size=(n_rows, 2)), rng.normal(size=(n_rows, 5))
    X, y = np.hstack((codes, numbers)), rng.normal(size=300)[codes].sum(axis=1) + numbers[:, 0]
    for path in PATHS:
        with taking(path):
            numeric, classes = (_seconds(_fit(Workload(X, each, [0, 1]), "cfs"), 3) for each in (y, y > 0))
        ratios.append(Ratio(f"CFS, numeric target, {n_rows:,} rows, {path}", numeric, "Classes", classes, 10))
    return ratios


def knn_model(share: float, _: Path) -> list[Ratio]:
    (X, y, _kinds), scores = dense(round(20_000 * share), 20), []

    def evaluate(model: object, n_rows: int = len(y)) -> None:
        scores.append(fsparity.evaluate(X[:n_rows], y[:n_rows], "infogain", model=model).score)

    with taking("compiled"):
        evaluate("knn", 100)
        ours, theirs = (_seconds(partial(evaluate, model)) for model in ("knn", KNeighborsClassifier()))
    if scores[1] != scores[2]:
        sys.exit("The model knn scores differently from scikit-learn's.")
    return [Ratio(f"evaluate with knn, {len(y):,} x 20", ours, "scikit-learn's search", theirs, 1 / 3)]


def repeated_rows(share: float, data_dir: Path) -> list[Ratio]:
    """A smaller table has some of the distinct rows, each with all its copies."""
    X, y, nominal = kdd(data_dir)
    cells = np.column_stack((X, y)).copy(order="C")
    _, firsts, patterns = np.unique(cells.view(f"V{cells[0].nbytes}").ravel(), return_index=True, return_inverse=True)
    is_kept = np.random.default_rng(0).random(len(firsts)) < share
    every, distinct = np.flatnonzero(is_kept[patterns]), np.sort(firsts[is_kept])
    with taking("compiled"):
        _fit(Workload(X[distinct[:3000]], np.arange(len(distinct[:3000])) % 2, nominal), "relieff")()
        whole, alone = (_seconds(_fit(Workload(X[rows], y[rows], nominal), "relieff")) for rows in (every, distinct))
    return [Ratio(f"ReliefF, {len(every):,} rows of KDD Cup", whole, f"The {len(distinct):,} distinct", alone, 2)]


def wide_bayes(share: float, _: Path) -> list[Ratio]:
    """A smaller table has fewer columns."""
    workload = dense(2000, max(10, round(500 * share)))
    with taking("compiled"):
        _fit(dense(600, 20), "wrapper-nb")()
        together = _seconds(_fit(workload, "wrapper-nb"))
        with patch.object(compiled_siblings, "apply_to", return_value=False):
            alone = _seconds(_fit(workload, "wrapper-nb"))
    case = f"The naive Bayes wrapper, 2,000 x {workload.X.shape[1]}"
    return [Ratio(case, together, "Each subset from scratch", alone, 1 / 5)]


_CASES = {"cfs": many_levels, "knn": knn_model, "relieff": repeated_rows, "nb": wide_bayes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", action="append", choices=_CASES, help="Run only this case. It may be repeated.")
    parser.add_argument("--share", type=float, default=1.0, help="Take this share of each table. Targets are for 1.")
    parser.add_argument("--data-dir", type=Path, default=DATA, help="The folder with kddcup.data_10_percent.gz.")
    options = parser.parse_args()
    warnings.simplefilter("ignore", fsparity.InputWarning)
    with threadpool_limits(1):
        ratios = [each for case in options.case or _CASES for each in _CASES[case](options.share, options.data_dir)]
    print_machine("scikit-learn")
    print_table(
        ("Case", "Seconds", "Beside", "Seconds", "Ratio", "Target, at most"),
        (
            [case, figure(seconds), beside, *map(figure, (other, seconds / other, most))]
            for case, seconds, beside, other, most in ratios
        ),
    )
    misses = [each.case for each in ratios if each.seconds > each.most * each.seconds_beside]
    sys.exit(f"Missed: {'; '.join(misses)}." if misses and options.share == 1 else 0)


if __name__ == "__main__":
    main()
