"""Rebuilds the recorded outputs from the real tools: `make record`, or `make record METHODS="ID ..."`."""

import sys
from pathlib import Path

from fsparity.api import dispatch
from fsparity.core.catalogue import METHODS, find_method
from fsparity.core.errors import RefusedError
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Params
from fsparity.core.table import Table
from fsparity.parity.case import Case
from fsparity.parity.compare import Answer, ask
from fsparity.parity.gate import gate_examples
from fsparity.parity.generate.cases import distinct_cases
from fsparity.parity.recorded.archive import Recording, write_recording

_MOST_CELLS = 800  # keeps the package small


def record(method: Method) -> Recording:
    settings: list[tuple[Params, list[Answer]]] = [({}, [])]
    settings += [(dict(params), []) for params in method.recorded]
    tables: list[Table] = []
    cases = distinct_cases(method, 0, 200, fixed={})
    while len(tables) < gate_examples(method):
        table = next(cases).table
        if table.values.size > _MOST_CELLS:
            continue
        try:
            answers = [ask("original", Case(table, method, method.resolve(params))) for params, _ in settings]
        except RefusedError:
            continue
        tables.append(table)
        for (_, recorded), answer in zip(settings, answers, strict=True):
            recorded.append(answer)
    return Recording(dispatch.provenance(method, "original", {}), tables, settings)


if __name__ == "__main__":
    for each in map(find_method, sys.argv[2:] or METHODS):
        write_recording(record(each), each, Path(sys.argv[1]))
        print(f"Recorded {each.id}")
