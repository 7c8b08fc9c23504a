"""Record what praznik and Tribuo rank on tables without ties, and compare native with both: `make witnesses`."""

import json
import sys
from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path

import numpy as np

import fsparity
from benchmarks import praznik
from benchmarks.workloads import Workload
from fsparity.api import dispatch
from fsparity.catalogue import METHODS

_RECORD = Path(__file__).parents[1] / "tests" / "recorded" / "witnesses.json"
_N_TABLES, _N_RECORDED = 100, 12
_METHODS = ("mrmr", "jmi", "cmim")
_LEAST_GAP = 1e-9

_select = partial(fsparity.select, as_original=True)


def _is_without_ties(X: np.ndarray, y: np.ndarray, method: str) -> bool:
    """Return whether no step has a tie, so that leaving out its winner always lowers the criterion."""
    whole = _select(X, y, method)
    for step, winner in enumerate(whole.ranking[:-1]):
        if whole.criterion[step] - _select(np.delete(X, winner, 1), y, method).criterion[step] < _LEAST_GAP:
            return False
    return bool(whole.criterion[-1])


def _tables() -> Iterator[Workload]:
    for seed in count():
        rng = np.random.default_rng(seed)
        n_samples, n_features, n_classes = rng.integers((60, 5, 2), (200, 16, 5))
        y, X = rng.integers(n_classes, size=n_samples), np.empty((n_samples, n_features), np.int64)
        for column in range(n_features):
            source, n_states = X[:, rng.integers(column)] if column > 2 else y, rng.integers(2, 7)
            X[:, column] = np.where(rng.random(n_samples) < rng.random(), source, rng.integers(60, size=n_samples))
            X[:, column] %= n_states
        if all(_is_without_ties(X, y, method) for method in _METHODS):
            yield Workload(X, y)


def main() -> None:
    if not (version := praznik.version()):
        sys.exit("This needs Rscript with praznik, as in conda-forge's r-praznik.")
    entries, differences = [], 0
    for table in islice(_tables(), _N_TABLES):
        entry = {"columns": ["".join(map(str, column)) for column in table.X.T], "y": "".join(map(str, table.y))}
        for method in _METHODS:
            entry[method] = {
                "praznik": praznik.run(method, table, table.X.shape[1], 1).columns,
                "tribuo": _select(table.X, table.y, method, backend="tribuo").ranking.tolist(),
            }
            native = _select(table.X, table.y, method).ranking.tolist()
            differences += sum(ranking != native for ranking in entry[method].values())
        entries.append(entry)
    witnesses = f"praznik {version} and {dispatch.provenance(METHODS['jmi'], 'tribuo', {}).version}"
    _RECORD.write_text(json.dumps({"witnesses": witnesses, "tables": entries[:_N_RECORDED]}) + "\n")
    print(f"{', '.join(_METHODS)} on {_N_TABLES} tables without ties: {differences} differences from {witnesses}.")
    sys.exit(bool(differences))


if __name__ == "__main__":
    main()
