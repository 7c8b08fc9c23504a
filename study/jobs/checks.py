"""Two jobs come before any timing: the survey of a worker, and the parity gate."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from fsparity.api import dispatch
from fsparity.fitting.provenance import Provenance
from fsparity.parity.results import MethodParity
from fsparity.plumbing.errors import BackendUnavailableError
from fsparity.processes.wire import Send
from fsparity.study.datasets.cells import Draw, Source, Tables
from fsparity.study.plan.backends import resolve
from fsparity.study.plan.selectors import is_selector, selector_version
from fsparity.study.records import MachineRecord, SettingRecord
from fsparity.study.workers.machine import this_machine
from fsparity.tabular.table import Table

# Columns that the original tools get through in a moment.
_MOST_GATE_COLUMNS = {"filter": 64, "embedded": 16, "wrapper": 8}


@dataclass(frozen=True)
class Surveyed:
    machine: MachineRecord
    tools: dict[tuple[str, str], Provenance]
    """The keys are a setting's id and a backend."""
    missing: dict[tuple[str, str], str]
    """This says why each pair that is not in `tools` cannot run."""


@dataclass(frozen=True)
class Survey:
    timed: ClassVar[bool] = False
    wanted: tuple[tuple[SettingRecord, str], ...]

    @property
    def table_keys(self) -> set[str]:
        return set()

    def run(self, tables: Tables, send: Send) -> Iterator[Surveyed]:
        found = Surveyed(this_machine(), {}, {})
        for setting, backend in self.wanted:
            try:
                found.tools[setting.id, backend] = _provenance(setting, backend)
            except BackendUnavailableError as error:
                found.missing[setting.id, backend] = str(error)
        yield found


def _provenance(setting: SettingRecord, backend: str) -> Provenance:
    if is_selector(setting):
        return Provenance(backend, selector_version(setting.method, setting.params), "none")
    method, params = resolve(setting)
    return dispatch.provenance(method, backend, params)


@dataclass(frozen=True)
class Gated:
    result: MethodParity
    folder: str = ""
    """The worker saved the mismatches in this folder, which the driver may be unable to see."""
    files: tuple[tuple[str, bytes], ...] = ()


@dataclass(frozen=True)
class Gate:
    timed: ClassVar[bool] = False
    setting: SettingRecord
    cells: tuple[tuple[Source, Draw], ...]
    backend: str
    allow_replay: bool

    @property
    def table_keys(self) -> set[str]:
        return {key for source, _ in self.cells for key in source.table_keys}

    def run(self, tables: Tables, send: Send) -> Iterator[Gated]:
        setting = self.setting
        if is_selector(setting):
            version = selector_version(setting.method, setting.params)
            yield Gated(MethodParity(setting.method, "native", version, "none", "unverified", setting.params))
            return
        from fsparity.parity.gate import run_gate

        cells = [self._narrowed(source.draw(draw, tables)[0]) for source, draw in self.cells]
        with tempfile.TemporaryDirectory() as folder:
            (result,) = run_gate(
                [resolve(setting)], cells, allow_replay=self.allow_replay, save_to=Path(folder), backend=self.backend
            )
            files = tuple((path.name, path.read_bytes()) for path in Path(folder).iterdir())
        yield Gated(result, folder, files)

    def _narrowed(self, table: Table) -> Table:
        return table.take_columns(np.arange(min(table.n_features, _MOST_GATE_COLUMNS[self.setting.family])))
