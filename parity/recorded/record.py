"""This script rebuilds the recorded outputs from the real tools: `make record`, or `make record METHODS="ID ..."`.

With `--apart` among the ids, it rebuilds only the settings that are recorded apart.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from fsparity.api import dispatch
from fsparity.catalogue import METHODS, find_method
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.parity.case import fitted_to
from fsparity.parity.compare import Answer, ask
from fsparity.parity.gate import gate_examples
from fsparity.parity.generate.cases import Wanted, distinct_cases
from fsparity.parity.recorded.archive import Recording, write_recording, write_recordings_apart
from fsparity.plumbing.errors import RefusedError
from fsparity.tabular.table import Table

_MOST_CELLS, _MOST_CELLS_APART = 800, 300  # keeps the package small
_TABLES_APART = 10


def _is_small(table: Table) -> bool:
    return table.values.size <= _MOST_CELLS


def _is_small_but_telling(table: Table) -> bool:
    """Return whether the table is small, yet varied enough to tell settings apart, as only a few are recorded."""
    n_different = len(np.unique(np.nan_to_num(table.values), axis=0))
    varied = n_different >= 8 and table.n_features >= 3 and len(np.unique(table.labels)) > 1
    return varied and table.values.size <= _MOST_CELLS_APART


def record(
    method: Method, settings: list[Params], wanted: Wanted, n_tables: int, suits: Callable[[Table], bool]
) -> Recording:
    answered: list[tuple[Table, list[Answer]]] = []
    cases = distinct_cases(method, 0, 200, wanted)
    while len(answered) < n_tables:
        if suits(table := next(cases).table):
            with suppress(RefusedError):
                answered.append(
                    (table, [ask("original", fitted_to(table, method, method.resolve(each))) for each in settings])
                )
    by_setting = [(each, [answers[place] for _, answers in answered]) for place, each in enumerate(settings)]
    return Recording(dispatch.provenance(method, "original", {}), [table for table, _ in answered], by_setting)


def record_all(method: Method, folder: Path, only_apart: bool) -> None:
    if not only_apart:
        settings = [{}, *map(dict, method.recorded)]
        write_recording(record(method, settings, Wanted(vary=False), gate_examples(method), _is_small), method, folder)
    if apart := [Wanted.of_setting(setting, vary=False) for setting in method.recorded_apart]:
        write_recordings_apart(
            [record(method, [one.fixed], one, _TABLES_APART, _is_small_but_telling) for one in apart], method, folder
        )


if __name__ == "__main__":
    out, *words = sys.argv[1:]
    for each in map(find_method, [word for word in words if word != "--apart"] or METHODS):
        record_all(each, Path(out), "--apart" in words)
        print(f"Recorded {each.id}")
