"""No worker times a fit until it has been surveyed and its environment has passed the gate."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from fsparity.fitting.provenance import Provenance
from fsparity.parity.results import MethodParity, Mismatch
from fsparity.plumbing import progress
from fsparity.plumbing.atomic import replacing
from fsparity.plumbing.errors import BackendUnavailableError
from fsparity.study.datasets.cells import Draw, Source
from fsparity.study.jobs.checks import Gate, Gated, Survey, Surveyed
from fsparity.study.plan.backends import counterpart
from fsparity.study.plan.planner import Plan, Series
from fsparity.study.store.encoding import setting_key, to_json
from fsparity.study.store.writer import GateKey, Store
from fsparity.study.workers.machine import environment_key, machine_key, this_machine
from fsparity.study.workers.messages import Ended
from fsparity.study.workers.pool import Pool, as_error

MISMATCH_FOLDER = "mismatches"

_GATE_ROWS = {"filter": (16, 64), "embedded": (32,), "wrapper": (32,), "other": ()}


class GateFailed(Exception):
    """This exception ends the timing. The study's result says why the gate failed."""


class Admission:
    def __init__(self, plan: Plan, pool: Pool, *, skip_parity: bool) -> None:
        """Survey the workers. Optional series whose tool is missing leave the plan; any other missing tool raises."""
        self.parity: dict[GateKey, MethodParity] = {}
        self.skips_parity = skip_parity
        self._plan = plan
        self._pool = pool
        self._waiting: dict[str, Surveyed] = {}
        while not self._waiting:
            self._waiting = self._survey()
        self._drop_optional()
        self._first = next(iter(self._waiting.values()))
        self._check_tools()

    def provenance(self, series: Series) -> Provenance:
        return self._first.tools[series.setting.id, series.backend]

    def admit(self, store: Store) -> None:
        """Gate and admit the workers that have come since the last call."""
        if not self._waiting:
            self._waiting = self._survey()
            self._check_tools()
        environments = defaultdict(list)
        for worker, found in self._waiting.items():
            store.add_machine(machine_key(found.machine), found.machine)
            environments[self._environment(found)].append(worker)
        store.commit()
        for workers in environments.values():
            if self.skips_parity or self._gate(store, workers):
                self._pool.admit(workers)
        self._waiting = {}

    def _survey(self) -> dict[str, Surveyed]:
        wanted = {(one.setting.id, one.backend): one.setting for one in self._plan.series}
        for its_series in () if self.skips_parity else self._by_setting().values():
            wanted[its_series[0].setting.id, _gate_backend(its_series)] = its_series[0].setting
        job = Survey(tuple((setting, backend) for (_, backend), setting in wanted.items()))
        workers = self._pool.newcomers()
        answers = dict(zip(workers, self._pool.gather([(job, w) for w in workers], "Starting workers"), strict=True))
        for worker, answer in answers.items():
            if isinstance(answer, Ended) and worker in self._pool.newcomers():
                raise as_error(answer, "Starting a worker")
        return {worker: answer for worker, answer in answers.items() if isinstance(answer, Surveyed)}

    def _drop_optional(self) -> None:
        missing = {key: why for found in self._waiting.values() for key, why in found.missing.items()}
        dropped = [one for one in self._plan.series if one.optional and (one.setting.id, one.backend) in missing]
        self._plan.series = [one for one in self._plan.series if one not in dropped]
        natively = all(one.backend == "native" for one in self._plan.series)
        for backend, why in {one.backend: missing[one.setting.id, one.backend] for one in dropped}.items():
            outcome = "the study ran natively only" if natively else "it was left out"
            self._plan.notes.append(f"{backend.capitalize()} is not available, so {outcome}. {why}")
            progress.note(self._plan.notes[-1])

    def _check_tools(self) -> None:
        ours = this_machine().versions["fsparity"]
        for found in self._waiting.values():
            versions = {(f"fsparity {ours}", f"fsparity {found.machine.versions['fsparity']}")}
            versions.add((f"the {self._first.machine.native_path} path", f"the {found.machine.native_path} path"))
            for series in self._plan.series:
                if why := found.missing.get(key := (series.setting.id, series.backend)):
                    raise BackendUnavailableError(why)
                versions.add((self.provenance(series).version, found.tools[key].version))
            for expected, theirs in versions:
                if theirs != expected:
                    raise BackendUnavailableError(
                        f"A worker on {found.machine.host} has {theirs} where the study uses {expected}, "
                        "and their times cannot be pooled. Install the same version everywhere."
                    )

    @staticmethod
    def _environment(found: Surveyed) -> tuple[str, str]:
        return environment_key(found.machine), repr(sorted(found.tools.items()))

    def _gate(self, store: Store, workers: Sequence[str]) -> bool:
        """Gate these workers, and return whether it is complete. It is not if a worker left in the middle."""
        gates = dict(self._gates(self._waiting[workers[0]]))
        self.parity |= {key: result for key in gates if (result := store.passed_gate(key))}
        due = {
            key: (job, worker) for (key, job), worker in zip(gates.items(), cycle(workers)) if key not in self.parity
        }
        answers = dict(zip(due, self._pool.gather(list(due.values()), "Checking parity"), strict=True))
        for key, answer in answers.items():
            if isinstance(answer, Gated):
                self.parity[key] = _bring_home(answer, store.folder / MISMATCH_FOLDER)
                store.add_gate(key, self.parity[key])
        store.commit()
        if not all(result.passed for result in self.parity.values()):
            raise GateFailed
        for key, answer in answers.items():
            if isinstance(answer, Ended) and due[key][1] in self._pool.newcomers():
                raise as_error(answer, f"The parity gate for {gates[key].setting.id}")
        return gates.keys() <= self.parity.keys()

    def _by_setting(self) -> dict[str, list[Series]]:
        by_setting = defaultdict(list)
        for series in self._plan.series:
            by_setting[setting_key(series.setting)].append(series)
        return by_setting

    def _gates(self, found: Surveyed) -> Iterator[tuple[GateKey, Gate]]:
        for key, its_series in self._by_setting().items():
            setting, backend = its_series[0].setting, _gate_backend(its_series)
            tool = next(filter(None, (found.tools.get((one.setting.id, backend)) for one in its_series)), None)
            cells = {_data_key(one.source): list(_small_cells(one)) for one in its_series}
            job = Gate(
                setting,
                tuple(cell for own in cells.values() for cell in own if backend != "native"),
                backend,
                allow_replay=all(one.backend == "native" for one in its_series),
            )
            yield GateKey(environment_key(found.machine), key, tool.version if tool else "", frozenset(cells)), job


def _gate_backend(series: Sequence[Series]) -> str:
    """Return the tool that one setting's series use, or else the setting's original, or else "native"."""
    tools = [one.backend for one in series if one.backend != "native"]
    return tools[0] if tools else counterpart(series[0].setting) or "native"


def _data_key(source: Source) -> str:
    return to_json(
        [source.dataset.id if source.dataset.source == "file" else source.dataset.source, source.dataset.options]
    )


def _small_cells(series: Series) -> Iterator[tuple[Source, Draw]]:
    for n_samples in sorted({min(n, series.n_samples[-1]) for n in _GATE_ROWS[series.setting.family]}):
        yield series.source, Draw(series.n_features[0], n_samples, 0)


def _bring_home(gated: Gated, folder: Path) -> MethodParity:
    """Save the worker's mismatch files beside the store, and make the result point to them."""
    for name, content in gated.files:
        folder.mkdir(exist_ok=True)
        with replacing(folder / name) as scratch:
            scratch.write_bytes(content)
    mismatches = [
        Mismatch(one.detail, *(text and text.replace(gated.folder, str(folder)) for text in (one.file, one.command)))
        for one in gated.result.mismatches
    ]
    return replace(gated.result, mismatches=mismatches)
